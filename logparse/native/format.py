"""Reading and writing the `kibitz` format."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.rules.events import Event, HandStart, Seat
from logparse.files.log_text import LogText, lines_of
from logparse.formats.interface import Format, Naming, Transcript, Writer, each, hands_of
from logparse.grammar import Lines, integer, record
from logparse.native import headings, penalties
from logparse.native.headings import GameLine, SeatLine
from logparse.native.notation import HAND_LINE, NOTATIONS
from logparse.pipeline import names
from logparse.pipeline.problems import Cause, Diagnostics

VERSION = 2
_FIRST_VERSION = 1  # which a log states wherever it can, so that every release reads it


class Version(NamedTuple):
    version: int


_VERSION_LINE = Lines(record(Version, "kibitz {version}", version=integer("the format's version")), respell=True)
_ANY_VERSION = r"(?i)^[ \t]*kibitz[ \t]+([0-9]{1,9})(?:[ \t]|$)"  # a later one may say more on this line
_GAME = ["source", "game"]


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    lines = _of_known_versions(logs, diagnostics)
    lines = lines.filter(~pl.col("text").str.contains(rf"^\s*(#|```)|{_ANY_VERSION}"))
    games, body = headings.read_games(lines, {log.source: names.stem(log.path) for log in logs}, diagnostics)
    _account_for_lost(body.join(games, on=_GAME, how="anti", maintain_order="left"), diagnostics)
    return {
        name: penalties.transcribe(
            notation, body.join(its_games, on=_GAME, how="semi", maintain_order="left"), its_games, diagnostics
        )
        for name, notation in NOTATIONS.items()
        if len(its_games := games.filter(name=name))
    }


def _account_for_lost(lines: pl.DataFrame, diagnostics: Diagnostics) -> None:
    """Count the lines that are in no readable game: a title, or hands under a damaged or missing heading."""
    diagnostics.stray(lines.filter(~HAND_LINE.any().over(_GAME)))
    hands = lines.filter(HAND_LINE)
    diagnostics.count("broken", hands)
    headless = lines.filter(HAND_LINE.any().over(_GAME), pl.col("line") == pl.col("game"))
    missing = "expected a line such as `game gin eaai` before this; this game's hands cannot be read"
    diagnostics.report("error", headless, lambda _: Cause(missing))


def _of_known_versions(logs: Sequence[LogText], diagnostics: Diagnostics) -> pl.DataFrame:
    """The logs' lines. A version holds until the next is stated, since logs may have been joined with `cat`."""
    lines = lines_of([log for log in logs if log.first_line == 1 or _first_version(log.head) <= VERSION])
    version = pl.col("text").str.extract(_ANY_VERSION).cast(pl.Int32)
    newer = lines.filter(pl.col("text").str.contains(_ANY_VERSION)).filter(version > VERSION)
    for source, line, found in newer.select("source", "line", version).rows():
        message = f"this log is version {found}, and this kibitz reads up to {VERSION}: upgrade kibitz"
        diagnostics.add(source, line, "error", Cause(message, len("kibitz v")))
    return lines.filter(version.forward_fill().over("source").fill_null(VERSION) <= VERSION) if len(newer) else lines


def _first_version(head: str) -> int:
    stated = re.search(_ANY_VERSION, head, re.MULTILINE)
    return int(stated[1]) if stated else VERSION


def write_game(events: Sequence[Event], naming: Naming) -> Mapping[str, str]:
    start = each(HandStart, events)[0]
    name = next(name for name, game in GAMES.items() if type(start) is game.event_tables["deals"])
    lines, seated = [], None
    for hand in hands_of(events):
        players = [seat.player for seat in sorted(each(Seat, hand), key=lambda seat: seat.seat)]
        if players != seated:
            lines += ["", headings.LINES.show(GameLine(name, each(HandStart, hand)[0].rules))]
            lines += [headings.LINES.show(SeatLine(seat, _quoted(player))) for seat, player in enumerate(players)]
            seated = players
        lines += ["", *penalties.write(NOTATIONS[name], hand)]
    if (version := NOTATIONS[name].version(events)) > _FIRST_VERSION:
        lines = ["", _VERSION_LINE.show(Version(version)), *lines, "", _VERSION_LINE.show(Version(_FIRST_VERSION))]
    return {f"{names.file_stem(naming.stem)}.kibitz": "\n".join(lines) + "\n"}


def _quoted(name: str) -> str:
    """A name as a JSON string, escaped where reading a log would tidy a character away."""
    return json.dumps(name, ensure_ascii=not name.isprintable())


def _opening(naming: Naming) -> str:
    return "".join(
        [f"{_VERSION_LINE.show(Version(_FIRST_VERSION))}\n", *(f"# {line}\n" for line in naming.note.splitlines())]
    )


FORMAT = Format(
    name="kibitz",
    description="Our own: versioned, readable, for every game and rule set",
    games=dict.fromkeys(NOTATIONS),
    transcribe=transcribe,
    writer=Writer(write_game, _opening),
    grammars=lambda _: [
        _VERSION_LINE,
        headings.LINES,
        penalties.LINES,
        *(notation.lines for notation in NOTATIONS.values()),
    ],
    cuts=(re.compile(rb"(?i)\n(?=[ \t]*game[ \t]+\S+[ \t]+\S+\s+seat[ \t])"),),
)
