"""What the server keeps on disk: its secret, every finished hand, and the tournaments that it hosts."""

import os
import secrets
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson

from cardtable.matches.protocol.codec import Json
from cardtable.runtime.errors import UsageError
from cardtable.runtime.writing import write_text
from kibitz.arena.logs import log_opening
from kibitz.arena.sqlite_errors import naming_database

VERSION = 1
PAGE = 30

_SCHEMA = f"""
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS secret (value BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS tables (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, tournament TEXT, summary BLOB NOT NULL, picture BLOB
);
CREATE INDEX IF NOT EXISTS by_tournament ON tables (tournament, number);
CREATE TABLE IF NOT EXISTS games (table_id TEXT, number INTEGER, log TEXT NOT NULL, PRIMARY KEY (table_id, number));
CREATE TABLE IF NOT EXISTS tournaments (id TEXT PRIMARY KEY, settings BLOB NOT NULL, stopped INTEGER DEFAULT 0);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Archive:
    """The server's database and logs, for one thread at a time. A tournament's logs are in its own folder."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.logs = folder, folder / "logs"
        self._path = path = folder / "tables.sqlite"
        folder.mkdir(parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))  # the secret in it is the organiser's alone
        self._db = sqlite3.connect(path, timeout=1, check_same_thread=False)
        try:
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            if (version := self._db.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
                raise sqlite3.DatabaseError(
                    f"it is version {version}, and this kibitz reads up to {VERSION}: upgrade kibitz"
                )
            self._db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; {_SCHEMA}")
        except sqlite3.DatabaseError as error:
            self._db.close()
            cause = "another server is using it: give this one its own --data" if "locked" in str(error) else error
            raise UsageError(f"{path}: {cause}") from None
        self.logs.mkdir(exist_ok=True)
        for (table,) in self._rows("SELECT id FROM tables WHERE picture IS NULL AND tournament IS NULL"):
            self._write_log(table)  # the server stopped with this table open, perhaps before the file was written

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with naming_database(self._path), self._db:
            yield

    def _rows(self, statement: str, *values: object) -> list[sqlite3.Row]:
        with self._transaction():
            return self._db.execute(statement, values).fetchall()

    def secret(self) -> bytes:
        self._rows("INSERT INTO secret SELECT ? WHERE NOT EXISTS (SELECT * FROM secret)", secrets.token_bytes())
        return bytes(self._rows("SELECT value FROM secret")[0][0])

    def keep_hands(self, summary: Json, game: int, log: str) -> None:
        """Store the log of all the finished hands of a table's game, in place of that game's shorter log."""
        with self._transaction():
            self._db.execute("REPLACE INTO games VALUES (?, ?, ?)", [summary["id"], game, log])
            self._put(summary, None)
        if not summary["tournament"]:
            self._write_log(summary["id"])

    def keep_table(self, summary: Json, picture: Json) -> None:
        with self._transaction():
            self._put(summary, orjson.dumps(picture))

    def _put(self, summary: Json, picture: bytes | None) -> None:
        status = "over" if summary["games"] == summary["games_planned"] else "stopped"
        row = [orjson.dumps(summary | {"status": status}), picture, summary["tournament"], summary["id"]]
        # Old SQLite has no upsert, and REPLACE would give the table a new number.
        self._db.execute("UPDATE tables SET summary = ?, picture = ?, tournament = ? WHERE id = ?", row)
        self._db.execute("INSERT OR IGNORE INTO tables (summary, picture, tournament, id) VALUES (?, ?, ?, ?)", row)

    def _write_log(self, table: str) -> None:
        write_text(self.logs / f"{table}.kibitz", self.log(table))

    def log(self, table: str) -> str:
        games = self._rows("SELECT log FROM games WHERE table_id = ? ORDER BY number", table)
        return log_opening() + "".join(log for (log,) in games)

    def table(self, table: str) -> Json | None:
        """A past table's summary, with what spectators saw last if it was closed in good order."""
        for picture, summary in self._rows("SELECT picture, summary FROM tables WHERE id = ?", table):
            return {**orjson.loads(picture or "{}"), **orjson.loads(summary)}
        return None

    def past(self, tournament: str | None, before: int, but: Collection[str]) -> list[Json]:
        """A page of summaries, the latest first, each with the `number` to go on from."""
        query = "SELECT id, number, summary FROM tables WHERE tournament IS ? AND number < ? ORDER BY number DESC"
        rows = self._rows(f"{query} LIMIT ?", tournament, before, PAGE + len(but))
        return [orjson.loads(summary) | {"number": number} for key, number, summary in rows if key not in but][:PAGE]

    def keep_tournament(self, key: str, settings: Json) -> None:
        self._rows("INSERT INTO tournaments VALUES (?, ?, 0)", key, orjson.dumps(settings))

    def stop_tournament(self, key: str) -> None:
        self._rows("UPDATE tournaments SET stopped = 1 WHERE id = ?", key)

    def tournaments(self) -> list[tuple[str, Json, bool]]:
        """Each hosted tournament's id and settings, and whether the organiser stopped it."""
        rows = self._rows("SELECT id, settings, stopped FROM tournaments ORDER BY rowid")
        return [(key, orjson.loads(settings), bool(stopped)) for key, settings, stopped in rows]
