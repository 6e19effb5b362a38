"""`Format`, which reads and writes one kind of log, and `GameLog`, which checks a game's logs against its rules."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import inf
from pathlib import PurePath
from typing import TypeAlias, TypeVar

import polars as pl

from cardtable.games.registry import PerGame
from cardtable.rules.cards import CARD_NAMES
from cardtable.rules.events import Event
from cardtable.runtime.errors import UsageError
from logparse.files.log_text import LogText
from logparse.games import penalties
from logparse.grammar import Lines
from logparse.pipeline.problems import Diagnostics
from logparse.tables import EventTables

# What a log says, in columns, before the rules have checked it. Every frame has a `source` and a `hand`,
# which is the line that the hand starts on. Each game's `transcript` module gives the frames' schemas.
Transcript: TypeAlias = Mapping[str, pl.DataFrame]

PLACE, LINE = ["source", "hand"], ["source", "line"]

Kind = TypeVar("Kind", bound=Event)


@dataclass(frozen=True)
class Naming:
    """What a writer may name its files after. `time` is for formats that need one where the game has none."""

    stem: str
    players: tuple[str, ...]
    time: int
    note: str = ""


@dataclass(frozen=True)
class Writer:
    """How a format writes games. `game` gives the text that one game adds to each file. `opening` starts a new file."""

    game: Callable[[Sequence[Event], Naming], Mapping[str, str]]
    opening: Callable[[Naming], str] = lambda _: ""


@dataclass(frozen=True)
class Format:
    """How one kind of log is read and written.

    `games` maps each game that it holds to the one rule set that it can hold, or to None for any. `transcribe` is given
    many files at once and returns a transcript for each game. `companion` names the other file of a pair, in a format
    that has pairs. A store reads a file again when the format's `edition` has changed.

    A long file is read in blocks, each ending where the first of `cuts` that is found ends: between games, or failing
    that between hands. A wordy format may have several `blocks_at_once`.

    For `kibitz formats`, `grammars` gives those that a file with this start is read by. A format that does not go line
    by line gives `readings` instead: what is made of a text, by line number.
    """

    name: str
    description: str
    games: Mapping[str, str | None]
    transcribe: Callable[[Sequence[LogText], Diagnostics], Mapping[str, Transcript]]
    writer: Writer | None = None
    spell: Callable[[int], str] = CARD_NAMES.__getitem__
    companion: Callable[[PurePath], PurePath] | None = None
    grammars: Callable[[str], Sequence[Lines[object]]] = lambda _: ()
    cuts: Sequence[re.Pattern[bytes]] = ()
    readings: Callable[[str], Mapping[int, str]] | None = None
    edition: str = ""
    blocks_at_once: int = 1
    long_lines: bool = False  # a line may be of any length, as in XML or JSON
    names_from_path: bool = False  # the players are named after the file, so a copy of it has other names


@dataclass(frozen=True)
class GameLog:
    """How a game's transcripts become event tables.

    `replay` checks a transcript against the rules, and makes the event tables of the hands that pass.

    `identity` is equal for the views of one hand, in a game whose hands can have one. `usual_names` is for a game in
    which a player may go by several names. From the `hands` and `seats` of all transcripts, it maps them to one.
    From the same, `namesakes` finds the names that stand for several players, whom `told_apart` then renames.
    `under_rules` gives the rules that the user names to the hands whose log states none.
    `seconds_a_hand` is about what its kernels, and those of the statistics, take as plain Python.
    `counts` says how many values, from 0, a column of any frame can have. Kernels index arrays by them.
    """

    frames: Mapping[str, pl.Schema]
    replay: Callable[[Transcript, pl.Series, Diagnostics], EventTables]
    identity: pl.Expr | None = None
    usual_names: Callable[[Sequence[tuple[pl.LazyFrame, pl.LazyFrame]]], Mapping[str, str]] | None = None
    namesakes: Callable[[Sequence[tuple[pl.LazyFrame, pl.LazyFrame]]], set[str]] = lambda _: set()
    told_apart: Callable[[Transcript, Collection[str]], Transcript] = lambda transcript, _: transcript
    under_rules: Callable[[Transcript, str], Transcript] = lambda transcript, _: transcript
    seconds_a_hand: float = inf
    counts: Mapping[str, int] = field(default_factory=dict)

    @property
    def stored_frames(self) -> Mapping[str, pl.Schema]:
        """The transcript's frames with the penalties, which a format need not give."""
        return {**self.frames, "penalties": penalties.FRAME}


def conform(rows: pl.DataFrame, schema: pl.Schema, **constants: object) -> pl.DataFrame:
    """The schema's columns, from `rows` or `constants`. Those in neither are null."""
    given = {name: pl.col(name) for name in rows.columns} | {
        name: value if isinstance(value, pl.Expr) else pl.lit(value) for name, value in constants.items()
    }
    columns = (given.get(name, pl.lit(None)).cast(dtype).alias(name) for name, dtype in schema.items())
    return rows.with_columns(columns).select(schema.names())


class HandRefusedError(UsageError):
    """A writer cannot hold one hand for the way that it was played, though it can hold others of its kind."""


def cannot_hold(name: str, what: str, event: Event) -> UsageError:
    """The error that a writer raises rather than drop or make up a fact."""
    place = f"{event.file}:{event.line}: " if event.file else ""
    return UsageError(f"{place}the {name} format cannot hold {what}; the kibitz format can")


def hands_of(events: Sequence[Event]) -> Iterator[list[Event]]:
    return (list(hand) for _, hand in groupby(events, key=lambda event: event.hand_id))


def each(kind: type[Kind], events: Sequence[Event]) -> list[Kind]:
    """The events of one kind."""
    return [event for event in events if isinstance(event, kind)]


GAME_LOGS = PerGame[GameLog](lambda parts: parts.replay, GameLog, "logs")
