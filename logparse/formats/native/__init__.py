"""`kibitz`: our own format, for every game. docs/formats.md defines it."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import polars as pl

from cardtable.games.errors import UsageError
from cardtable.games.events import Event, HandStart, Seat
from cardtable.games.registry import GAMES, PerGame, game_named
from logparse import names, segments
from logparse.files.decoding import LogText, lines_of
from logparse.format import Format, Naming, Transcript, Writer, each, hands_of
from logparse.formats.native import penalties
from logparse.formats.native.notation import HAND_LINE, Notation
from logparse.grammar import REST, Lines, chars_except, integer, record
from logparse.problems import Cause, Findings, grammar_cause

VERSION = 1
NOTATIONS = PerGame[Notation](__name__, "NOTATION")


class Version(NamedTuple):
    version: int


class GameHeading(NamedTuple):
    name: str
    rules: str


class Player(NamedTuple):
    seat: int
    player: str


HEADINGS = Lines[Any](
    record(Version, "kibitz {!}{version}", version=integer("the format's version")),
    record(
        GameHeading,
        "game {!}{name} {rules}",
        name=chars_except(" ", "a game"),
        rules=chars_except(" ", "a rule set"),
    ),
    record(Player, "seat {!}{seat} {player}", seat=integer("a seat", most_digits=1), player=REST),
    resume=r"\S",
)

_ANY_VERSION = r"^[ \t]*kibitz ([0-9]{1,9})(?:[ \t]|$)"  # a later one may say more on this line
_GAME = ["source", "game"]


def transcribe(logs: Sequence[LogText], findings: Findings) -> Mapping[str, Transcript]:
    lines = _of_known_versions(logs, findings).filter(~pl.col("text").str.contains(r"^\s*(#|```)"))
    headings = HEADINGS.read(lines)
    games, body = _games(headings.records, headings.rejected, findings)
    lost = body.join(games, on=_GAME, how="anti")
    findings.count("broken", lost.filter(HAND_LINE))
    return {
        name: penalties.transcribe(
            notation, body.join(its_games, on=_GAME, how="semi", maintain_order="left"), its_games, findings
        )
        for name, notation in NOTATIONS.items()
        if len(its_games := games.filter(name=name))
    }


def _of_known_versions(logs: Sequence[LogText], findings: Findings) -> pl.DataFrame:
    """The logs' lines. A version holds until the next is stated, since logs may have been joined with `cat`."""
    lines = lines_of([log for log in logs if log.first_line == 1 or _first_version(log.head) <= VERSION])
    version = pl.col("text").str.extract(_ANY_VERSION).cast(pl.Int32)
    newer = lines.filter(pl.col("text").str.contains("kibitz ", literal=True)).filter(version > VERSION)
    for source, line, found in newer.select("source", "line", version).rows():
        message = f"this log is version {found}, and this kibitz reads up to {VERSION}: upgrade kibitz"
        findings.add(source, line, "error", Cause(message, len("kibitz v")))
    return lines.filter(version.forward_fill().over("source").fill_null(VERSION) <= VERSION) if len(newer) else lines


def _first_version(head: str) -> int:
    stated = re.search(_ANY_VERSION, head, re.MULTILINE)
    return int(stated[1]) if stated else VERSION


def _games(
    headings: Mapping[Any, pl.DataFrame], others: pl.DataFrame, findings: Findings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The games whose headings are sound, with their `players`; and the hands' lines, each with its `game`."""
    findings.report("error", others.filter("committed"), grammar_cause(HEADINGS))
    parts = [headings[GameHeading], headings[Player], others.filter(~pl.col("committed")).drop("committed")]
    lines = pl.concat(parts, how="diagonal").sort("source", "line")
    # Seats that follow a hand belong to a new game, even if its first line is damaged.
    opens = (
        segments.new_source() | pl.col("name").is_not_null() | (pl.col("seat") == 0) & pl.col("name").shift().is_null()
    )
    lines = lines.with_columns(game=segments.line_of_last(opens.fill_null(False)))
    stated = lines.group_by(_GAME, maintain_order=True).agg(
        pl.col("name", "rules").first(),
        pl.col("seat", "player").drop_nulls(),
        pl.col("line").filter(pl.col("seat").is_not_null()),
        is_title=pl.col("text").is_not_null().all() & ~HAND_LINE.any(),
    )
    findings.count("stray", lines.join(stated.filter("is_title"), on=_GAME, how="semi"))
    sound = []
    for source, game, name, rules, seats, players, seat_lines, _ in stated.filter(~pl.col("is_title")).rows():
        line, decoded = game, []
        try:
            rules = _checked(name, rules, tuple(seats))
            for line, player in zip(seat_lines, players, strict=True):  # noqa: B007
                decoded.append(_unquoted(player))
            sound.append((source, game, name, rules, decoded))
        except UsageError as error:
            findings.add(source, line, "error", Cause(f"{error}; this game's hands cannot be read"))
    schema: dict[str, Any] = {
        "source": pl.Int32,
        "game": pl.Int32,
        "name": pl.String,
        "rules": pl.String,
        "players": pl.List(pl.String),
    }
    return pl.DataFrame(sound, schema, orient="row"), lines.drop_nulls("text").select(*_GAME, "line", "text")


@lru_cache(maxsize=256)
def _checked(name: str | None, rules: str, seats: tuple[int, ...]) -> str:
    if name is None:
        raise UsageError("expected a line such as `game gin eaai` before this")
    game, players = game_named(name), max(len(seats), 1)
    if rules not in NOTATIONS[name].room_rules:
        rule_set = game.rules(rules)
        rules, players = game.describe(rule_set), rule_set.players
    if seats != tuple(range(players)):
        raise UsageError(f"expected `seat` lines for 0 to {players - 1}, in order")
    return rules


def _unquoted(player: str) -> str:
    try:
        name: str = json.loads(player) if player.startswith('"') else player
        return name.encode().decode()  # an escape can spell half a character
    except ValueError:
        raise UsageError("a name in quotes must be a JSON string") from None


def write_game(events: Sequence[Event], naming: Naming) -> Mapping[str, str]:
    start = each(HandStart, events)[0]
    name = next(name for name, game in GAMES.items() if type(start) is game.event_tables["deals"])
    lines, seated = [], None
    for hand in hands_of(events):
        players = [seat.player for seat in sorted(each(Seat, hand), key=lambda seat: seat.seat)]
        if players != seated:
            lines += ["", HEADINGS.show(GameHeading(name, start.rules))]
            lines += [HEADINGS.show(Player(seat, _quoted(player))) for seat, player in enumerate(players)]
            seated = players
        lines += ["", *penalties.write(NOTATIONS[name], hand)]
    return {f"{names.file_stem(naming.stem)}.kibitz": "\n".join(lines) + "\n"}


def _quoted(name: str) -> str:
    """Escaped where the name has a character that reading a log would tidy away."""
    return json.dumps(name, ensure_ascii=not name.isprintable())


def _opening(naming: Naming) -> str:
    return "".join([f"{HEADINGS.show(Version(VERSION))}\n", *(f"# {line}\n" for line in naming.note.splitlines())])


FORMAT = Format(
    name="kibitz",
    description="Our own: versioned, readable, for every game and rule set",
    games=dict.fromkeys(NOTATIONS),
    transcribe=transcribe,
    writer=Writer(write_game, _opening),
    grammars=lambda _: [HEADINGS, penalties.LINES, *(notation.lines for notation in NOTATIONS.values())],
    cuts=(re.compile(rb"\n(?=game )"),),
)
