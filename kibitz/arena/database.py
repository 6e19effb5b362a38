"""A tournament's record, in SQLite. A work unit's results and its log go in together, or not at all."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

import polars as pl

from cardtable.runtime.errors import UsageError
from kibitz.arena.logs import log_opening
from kibitz.arena.plan import Plan
from kibitz.arena.sqlite_errors import naming_database
from kibitz.arena.work_units import Fixture, Result, WorkUnit

FILE = "tournament.sqlite"
VERSION = 1

_APPLICATION = int.from_bytes(b"kbtz")
_SCHEMA = f"""
BEGIN;
CREATE TABLE terms (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE entrants (
    name TEXT PRIMARY KEY, bot TEXT NOT NULL, home TEXT NOT NULL, active INTEGER NOT NULL, digest TEXT NOT NULL
);
CREATE TABLE fixtures (
    fixture INTEGER PRIMARY KEY, round INTEGER NOT NULL, players TEXT NOT NULL, void INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE legs (
    fixture INTEGER NOT NULL, first_game INTEGER NOT NULL, log BLOB NOT NULL, PRIMARY KEY (fixture, first_game)
);
CREATE TABLE results (
    fixture INTEGER NOT NULL, game INTEGER NOT NULL, seat INTEGER NOT NULL, player TEXT NOT NULL,
    score REAL NOT NULL, wins REAL NOT NULL, fault TEXT, reason TEXT, PRIMARY KEY (fixture, game, seat)
) WITHOUT ROWID;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
COMMIT;
"""
# A record of this version may lack it, so it is added whenever one is opened to be played.
_TRACEBACKS = """
CREATE TABLE IF NOT EXISTS tracebacks (
    fixture INTEGER NOT NULL, player TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (fixture, player)
)
"""
_RESULTS = pl.Schema(
    {
        "fixture": pl.Int64(),
        "game": pl.Int64(),
        "seat": pl.Int64(),
        "player": pl.String(),
        "score": pl.Float64(),
        "wins": pl.Float64(),
        "fault": pl.String(),
        "reason": pl.String(),
    }
)


class NotBegunError(UsageError):
    """The folder has no record yet."""


class Entry(NamedTuple):
    """An entrant in the record.

    `home` is the folder from which `bot` names its files. `digest` stands for their code, where that is known.
    """

    bot: str
    home: str
    active: bool = True
    digest: str = ""


class Changes(NamedTuple):
    """Changes to the record, which are made all at once.

    A fixture that is `void` loses its results and keeps its log. Each that is `drawn` is a round and its players.
    """

    entries: Mapping[str, Entry] = {}
    withdrawn: Sequence[str] = ()
    void: Sequence[int] = ()
    drawn: Sequence[tuple[int, tuple[str, ...]]] = ()
    terms: Mapping[str, object] = {}


class Database:
    """A tournament's record. Several processes may have it open, and several threads may share one of these."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.path, self._lock = folder / FILE, RLock()
        if not create and not self.path.is_file():
            raise NotBegunError(f"{folder} holds no tournament")
        with self._explained():
            self._connection = sqlite3.connect(self.path, timeout=60, check_same_thread=False)
        try:
            if self._is_blank() and create:
                self._rows("PRAGMA journal_mode = WAL")
                with self._explained():
                    self._connection.executescript(_SCHEMA)
            if create:
                self._rows(_TRACEBACKS)
            if not create and (self._is_blank() or not self.terms()):
                raise NotBegunError(f"the tournament in {folder} has not begun")
            self._rows("PRAGMA synchronous = NORMAL")
        except BaseException:
            self.close()
            raise

    def _is_blank(self) -> bool:
        """Whether the database is empty. Raises if it holds something that is not ours to change."""
        application, version = (self._rows(f"PRAGMA {name}")[0][0] for name in ("application_id", "user_version"))
        blank = not self._rows("SELECT 1 FROM sqlite_master")
        if not blank and application != _APPLICATION:
            raise UsageError(f"{self.path} is not a tournament's record")
        if version > VERSION:
            raise UsageError(f"{self.path} is version {version}, and this kibitz reads up to {VERSION}: upgrade kibitz")
        return blank

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with naming_database(self.path), self._lock:
            yield

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(query, values).fetchall()

    def _write(self, *changes: tuple[str, Iterable[Sequence[object]]]) -> None:
        with self._explained(), self._connection:
            for statement, rows in changes:
                self._connection.executemany(statement, rows)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Make all that is read within the block show one moment, though the tournament is running."""
        with self._explained():
            self._connection.execute("SAVEPOINT reading")
            try:
                yield
            finally:
                self._connection.execute("RELEASE reading")

    def terms(self) -> dict[str, Any]:
        return {key: json.loads(value) for key, value in self._rows("SELECT key, value FROM terms")}

    def plan(self) -> Plan:
        """The plan, as far as the terms hold it."""
        terms = self.terms()
        return Plan(**{one.name: terms[one.name] for one in fields(Plan) if one.name in terms})

    def entrants(self) -> dict[str, Entry]:
        """The entrants, in the order of entry."""
        rows = self._rows("SELECT * FROM entrants ORDER BY rowid")
        return {name: Entry(bot, home, bool(active), digest) for name, bot, home, active, digest in rows}

    def change(self, changes: Changes) -> None:
        entries = [(*entry, name) for name, entry in changes.entries.items()]
        void = [(fixture,) for fixture in changes.void]
        drawn = [(its_round, json.dumps(players, ensure_ascii=False)) for its_round, players in changes.drawn]
        self._write(
            # Old SQLite has no upsert, and REPLACE would move an entrant to the end of the order.
            ("UPDATE entrants SET bot = ?, home = ?, active = ?, digest = ? WHERE name = ?", entries),
            ("INSERT OR IGNORE INTO entrants (bot, home, active, digest, name) VALUES (?, ?, ?, ?, ?)", entries),
            ("DELETE FROM entrants WHERE name = ?", [(name,) for name in changes.withdrawn]),
            ("UPDATE fixtures SET void = 1 WHERE fixture = ?", void),
            ("DELETE FROM results WHERE fixture = ?", void),
            ("INSERT INTO fixtures (round, players) VALUES (?, ?)", drawn),
            ("REPLACE INTO terms VALUES (?, ?)", [(key, json.dumps(value)) for key, value in changes.terms.items()]),
        )

    def fixtures(self, after: int = 0, void: bool = False) -> list[Fixture]:
        rows = self._rows("SELECT * FROM fixtures WHERE fixture > ? AND void = ? ORDER BY fixture", after, void)
        return [Fixture(number, its_round, tuple(json.loads(players))) for number, its_round, players, _ in rows]

    def units(self) -> set[tuple[int, int]]:
        """The keys of the work units that have been played."""
        return set(self._rows("SELECT fixture, first_game FROM legs"))

    def add_result(self, unit: WorkUnit, result: Result) -> None:
        self._write(
            ("INSERT INTO legs VALUES (?, ?, ?)", [(*unit.key, zlib.compress(result.log.encode()))]),
            (
                "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [(unit.fixture.number, *row) for row in result.rows],
            ),
            (
                "INSERT OR IGNORE INTO tracebacks VALUES (?, ?, ?)",
                [(unit.fixture.number, *one) for one in result.tracebacks.items()],
            ),
        )

    def tracebacks(self, player: str) -> dict[str, int]:
        """What a player wrote to standard error as it crashed, each with the first fixture in which it did."""
        if not self._rows("SELECT 1 FROM sqlite_master WHERE name = 'tracebacks'"):
            return {}
        own = "tracebacks JOIN fixtures USING (fixture) WHERE player = ? AND NOT void"
        return dict(self._rows(f"SELECT text, MIN(fixture) FROM {own} GROUP BY text ORDER BY 2", player))

    def log(self, fixture: Fixture) -> str:
        rows = self._rows("SELECT log FROM legs WHERE fixture = ? ORDER BY first_game", fixture.number)
        note = f"Generated by `kibitz tournament`: fixture {fixture.number}, in round {fixture.round}."
        return log_opening(note) + "".join(zlib.decompress(log).decode() for (log,) in rows)

    def results(self, after: int = 0) -> pl.DataFrame:
        """The results of the fixtures after a given one, in the order of the schedule."""
        rows = self._rows("SELECT * FROM results WHERE fixture > ? ORDER BY fixture, game, seat", after)
        return pl.DataFrame(rows, _RESULTS, orient="row")
