"""`Notation`: a game's lines in the `kibitz` format."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import polars as pl

from cardtable.games.registry import PerGame
from cardtable.rules.events import Event
from logparse.formats.interface import LINE, Transcript
from logparse.formats.tokens import CARD
from logparse.grammar import Grammar, Lines, integer, literal
from logparse.pipeline.problems import Diagnostics

T = TypeVar("T")

HAND_LINE = pl.col("text").str.contains(r"(?i)^\s*hand\s")  # every game's hands start so
CARDS = CARD.sep_by(" ", 1)
TWO_PLAYERS = {f"player_{seat}": pl.col("players").list.get(seat) for seat in range(2)}
TIME = (" time " >> integer("a time in seconds")).optional()


@dataclass(frozen=True)
class Notation:
    """A game's lines in the `kibitz` format.

    `transcribe` gets the lines of the hands, each with its `game`, and those games' `rules` and `players`.

    `room_rules` name what logs may hold though our table does not play it, with any number of players. `version` gives
    the earliest version of the format that can hold a game.
    """

    lines: Lines[object]
    transcribe: Callable[[pl.DataFrame, pl.DataFrame, Diagnostics], Transcript]
    write: Callable[[Sequence[Event]], Iterable[object]]
    room_rules: Sequence[str] = ()
    version: Callable[[Sequence[Event]], int] = lambda _: 1


def or_unknown(grammar: Grammar[T]) -> Grammar[T | None]:
    return grammar | literal("?")


def hands_in(lines: pl.DataFrame, records: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """The first line of each hand in the outline `records`, with the facts of its game."""
    starts = lines.join(records.filter(pl.col("line") == pl.col("hand")), on=LINE, maintain_order="left")
    return starts.join(games, on=["source", "game"], maintain_order="left")


NOTATIONS = PerGame[Notation](lambda parts: parts.notation, Notation, "lines in the kibitz format")
