"""Logs read whole into memory."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.rules.events import Event
from logparse.pipeline.corpus import Answer, Options, Paths, scan
from logparse.pipeline.ledger import FileAccount, Ledger
from logparse.pipeline.problems import Problem
from logparse.tables import EventTables, events_of


@dataclass(frozen=True)
class Reading:
    """Logs that have been read into memory.

    `tables[game][name]` is a polars table of one kind of event. A game with no hands is absent.
    """

    tables: Mapping[str, EventTables]
    ledger: Ledger

    @property
    def problems(self) -> Sequence[Problem]:
        return self.ledger.problems

    @property
    def files(self) -> Sequence[FileAccount]:
        return self.ledger.files

    @property
    def totals(self) -> dict[str, int]:
        return self.ledger.totals()

    @property
    def inputs(self) -> list[Path]:
        """The logs, which no output may replace."""
        return [Path(file.file) for file in self.files if file.format]

    def hands(self, game: str) -> int:
        return len(self.tables[game]["deals"]) if game in self.tables else 0

    def replay(
        self, consume: Callable[[str, EventTables], Answer], keep: Callable[[Answer], None] | None = None
    ) -> tuple[dict[str, list[Answer]], Ledger]:
        """As `Corpus.replay` does, with each game's tables as one batch."""
        answers = {game: [consume(game, tables)] for game, tables in self.tables.items()}
        if keep:
            for (answer,) in answers.values():
                keep(answer)
        return answers, self.ledger

    def events(self, game: str | None = None) -> Iterator[Event]:
        """The events of one game or of each in turn, in order, made as they are asked for."""
        games = [GAMES[name] for name in ([game] if game else self.tables)]
        return chain.from_iterable(events_of(one, self.tables[one.name]) for one in games if one.name in self.tables)


def read(paths: Paths, options: Options | None = None) -> Reading:
    with scan(paths, options) as corpus:
        batches, ledger = corpus.replay(keep_all)
    return Reading({game: joined(tables) for game, tables in batches.items()}, ledger)


def keep_all(_game: str, tables: EventTables) -> EventTables:
    return dict(tables)


def joined(batches: Sequence[EventTables]) -> EventTables:
    return {name: pl.concat([tables[name] for tables in batches], rechunk=True) for name in batches[0]}
