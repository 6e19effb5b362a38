"""The `game` and `seat` lines of the `kibitz` format, and what can be made of them when they are damaged."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from itertools import groupby
from typing import NamedTuple, TypeAlias

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.runtime.errors import UsageError
from logparse.formats import segments
from logparse.formats.interface import LINE
from logparse.grammar import REST, GrammarError, Lines, chars_except, integer, record
from logparse.native import penalties
from logparse.native.notation import HAND_LINE, NOTATIONS
from logparse.pipeline.names import composed
from logparse.pipeline.problems import Cause, Diagnostics


class GameLine(NamedTuple):
    name: str
    rules: str


class SeatLine(NamedTuple):
    seat: int
    player: str


LINES = Lines[object](
    record(GameLine, "game {!}{name} {rules}", name=chars_except(" ", "a game"), rules=chars_except(" ", "a rule set")),
    record(SeatLine, "seat {!}{seat} {player}", seat=integer("a seat", most_digits=2), player=REST),
)
_GAMES = pl.Schema(
    {"source": pl.Int32(), "game": pl.Int32(), "name": pl.String(), "rules": pl.String(), "players": pl.List(pl.String)}
)

_Warn: TypeAlias = Callable[[int, str], None]  # given a line's number and a message

# Its group is the player's name, if that is left.
_DAMAGED_SEAT = re.compile(r"(?i)\s*(?:\S{2,5}?\s*\d+\s*|seat\s+\S+\s+)([^\s\d].*)|\s*seat\b")


class _Line(NamedTuple):
    """A line of a heading. With a `name` it is a `GameLine`, with a `seat` a `SeatLine`, and with neither damaged."""

    line: int
    text: str
    name: str | None
    rules: str
    seat: int | None
    player: str


class _Rules(NamedTuple):
    game: str
    text: str
    players: int | None  # None where any number may play


class _Heading(NamedTuple):
    source: int
    game: _Line | None
    seats: list[_Line]

    @property
    def line(self) -> int:
        return (self.game or self.seats[0]).line


def read_games(
    lines: pl.DataFrame, stems: Mapping[int, str], diagnostics: Diagnostics
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The games whose hands can be read, as `_GAMES`, and the lines that are in no heading, each with its `game`.

    `stems` has the name of each file, after which a seat is called if its player's name is lost.
    """
    headings = list(_headings(_candidates(lines)))
    usual: dict[int, set[_Rules | None]] = defaultdict(set)
    for heading in headings:
        usual[heading.source].add(_stated_rules(heading.game))
    games, taken = [], []
    for heading in headings:
        warn = partial(_warn, diagnostics, heading.source)
        try:
            rules = _stated_rules(heading.game) or _recovered_rules(heading, usual[heading.source], warn)
            players = _players(heading, rules.players, stems[heading.source], warn)
            games.append((heading.source, heading.line, rules.game, rules.text, players))
        except UsageError as error:
            diagnostics.add(heading.source, heading.line, "error", Cause(f"{error}; this game's hands cannot be read"))
        taken += [(heading.source, one.line, heading.line) for one in (heading.game, *heading.seats) if one]
    own = pl.DataFrame(taken, dict.fromkeys([*LINE, "heading"], pl.Int32), orient="row")
    lines = lines.join(own, on=LINE, how="left", maintain_order="left")
    opens = segments.new_source() | pl.col("heading").eq_missing(pl.col("line"))
    body = lines.with_columns(game=segments.line_of_last(opens)).filter(pl.col("heading").is_null())
    return pl.DataFrame(games, _GAMES, orient="row"), body.select("source", "game", "line", "text")


def _warn(diagnostics: Diagnostics, source: int, line: int, message: str) -> None:
    diagnostics.add(source, line, "warning", Cause(message))


def _candidates(lines: pl.DataFrame) -> pl.DataFrame:
    """The lines that start like a heading's or stand where one's would, with the number of `hands` before each."""
    text, game, seat, hand = pl.col("text"), pl.col("game"), pl.col("seat"), pl.col("hand")
    starts = {word: text.str.contains(rf"(?i)^\s*{word}\s") for word in ("game", "seat")}
    lines = lines.with_columns(**starts, hand=HAND_LINE).with_columns(hands=hand.cum_sum())
    lines = lines.filter(~hand, game | seat | (game | seat).shift(1) | seat.shift(-1))
    as_game = text.str.to_lowercase().str.replace_all(r"\s*([,=])\s*", "$1").str.replace_all(r"\s+", " ")
    as_seat = text.str.replace(r"(?i)^\s*seat\s+(\S+)\s+", "seat $1 ")
    parsed = LINES.read(lines.select(*LINE, pl.when(game).then(as_game.str.strip_chars()).otherwise(as_seat)))
    read = pl.concat(parsed.records.values(), how="diagonal")
    lines = lines.drop("seat").join(read, on=LINE, how="left", maintain_order="left")
    return lines.select("source", "hands", pl.col("name").is_not_null().cum_sum().alias("games"), *_Line._fields)


def _headings(candidates: pl.DataFrame) -> Iterator[_Heading]:
    """The candidates grouped into headings. A title, or a `seat` line astray, makes none."""
    for (source, *_), rows in groupby(candidates.iter_rows(), key=lambda row: row[:3]):
        game, seats = None, []
        for line in (_Line(*row[3:]) for row in rows):
            if line.seat is None and line.name is None and _is_of_a_hand(line.text):
                continue
            if line.seat is not None or _DAMAGED_SEAT.match(line.text):
                seats.append(line)
            elif not seats and not _stated_rules(game):
                game = line
        if (game and game.name in NOTATIONS) or sum(line.seat is not None for line in seats) > 1:
            yield _Heading(source, game, seats)


def _is_of_a_hand(text: str) -> bool:
    for lines in (penalties.LINES, *(notation.lines for notation in NOTATIONS.values())):
        with suppress(GrammarError):
            lines.parse(text)
            return True
    return False


def _stated_rules(line: _Line | None) -> _Rules | None:
    with suppress(UsageError):
        return _rules(line.name, line.rules) if line and line.name else None
    return None


@lru_cache(maxsize=256)
def _rules(name: str, text: str) -> _Rules:
    game = GAMES[name]
    if text in NOTATIONS[name].room_rules:
        return _Rules(name, text, None)
    rule_set = game.rules(text)
    return _Rules(name, game.describe(rule_set), rule_set.players)


def _recovered_rules(heading: _Heading, usual: Collection[_Rules | None], warn: _Warn) -> _Rules:
    """The rules that a damaged `game` line still ends with, or else the only ones that the file's other games have."""
    words = heading.game.text.lower().split() if heading.game else []
    fault = "expected a line such as `game gin eaai` " + ("here" if words else "before this")
    if heading.game and heading.game.name:
        try:
            _rules(heading.game.name, heading.game.rules)
        except UsageError as error:
            fault = str(error)
    names = [name for name in NOTATIONS if any(word.endswith(name) for word in words)] or list(NOTATIONS)
    possible = set()
    for name in names if words else ():
        with suppress(UsageError):
            possible.add(_rules(name, words[-1]))
    # A line with options, or of a game that is unknown, is not like the others.
    if not possible and (len(names) == 1 or len(words) < 2) and not any("=" in word for word in words):
        possible = {rules for rules in usual if rules and rules.game in names}
    seated = {rules for rules in possible if rules.players in (None, len(heading.seats))}
    if len(seated) != 1:
        raise UsageError(fault)
    (rules,) = seated
    warn(heading.line, f"{fault}; this game is read as `game {rules.game} {rules.text}`")
    return rules


def _players(heading: _Heading, count: int | None, stem: str, warn: _Warn) -> list[str]:
    """The players by seat. Damaged lines stand, in order, for the seats that have no sound line."""
    lines = list({line.text.strip(): line for line in heading.seats}.values())
    numbers = [line.seat for line in lines]
    count = count or max(len(lines) + (len(lines) in numbers), 2)
    if len(numbers) - numbers.count(None) > count:
        raise UsageError(f"expected `seat` lines for 0 to {count - 1}")
    sound = {line.seat: line for line in lines if line.seat in range(count) and numbers.count(line.seat) == 1}
    damaged = iter(line for line in lines if sound.get(line.seat) is not line)
    players = []
    for seat in range(count):
        line = sound.get(seat) or next(damaged, None)
        try:
            if seat not in sound:
                raise ValueError(f"expected a line such as `seat {seat} Ann`")
            players.append(_unquoted(sound[seat].player))
        except ValueError as error:
            rest = _DAMAGED_SEAT.match(line.text) if line else None
            players.append((rest[1] or "" if rest else "").strip('"') or f"{stem}/{seat}")
            warn(line.line if line else heading.line, f"{error}; this seat's player is taken to be {players[-1]}")
    for line in damaged:
        warn(line.line, f"this game has only {count} seats")
    return players


def _unquoted(player: str) -> str:
    try:
        name: str = json.loads(player) if player.startswith('"') else player
        return composed(name.encode().decode())  # an escape can spell half a character
    except ValueError:
        raise ValueError("a name in quotes must be a JSON string") from None
