"""A tournament in its folder: what is due, and the keeping of what was played. It runs no bot."""

import sqlite3
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Self

from cardtable.runtime.errors import UsageError
from cardtable.runtime.ownership import OutputFolder
from cardtable.runtime.writing import refuse_misplaced, remove, write_text
from kibitz.arena import knockout, ladder
from kibitz.arena.database import FILE, Changes, Database, Entry, NotBegunError
from kibitz.arena.plan import Plan
from kibitz.arena.resume import record_plan
from kibitz.arena.schedule import Schedule
from kibitz.arena.sqlite_errors import naming_database
from kibitz.arena.standings import Standings, bracket_of
from kibitz.arena.work_units import Fixture, Result, WorkUnit, last_round


class Tournament:
    """The plan's tournament in `folder`, begun or resumed. Only one process may have a folder.

    `digests` stand for the entrants' code. Other entrants or code than the record has are refused, unless `amend`.
    """

    def __init__(self, folder: Path, plan: Plan, digests: Mapping[str, str] | None = None, amend: bool = False) -> None:
        self.folder, self.logs = folder, folder / "logs"
        refuse_misplaced(folder / FILE)
        with suppress(NotBegunError):  # another's file, or a newer version's, is refused with nothing touched
            Database(folder).close()
        self.logs.mkdir(parents=True, exist_ok=True)
        with ExitStack() as opened:
            opened.enter_context(closing(_claim(folder)))
            self._database = opened.enter_context(closing(Database(folder, create=True)))
            self.plan = record_plan(self._database, plan, digests or {}, amend)
            self._schedule, self._fixtures = Schedule(self.plan, self._database), self._database.fixtures()
            self._pending: dict[tuple[int, int], WorkUnit] = {}
            self._units_left = Counter[int]()
            self._expect(self._fixtures, self._database.units())
            self._restore_logs()
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def due(self) -> list[WorkUnit]:
        """The work units that can be played now. Once all that were drawn have been kept, this draws the next."""
        if not self._pending:
            self._database.change(Changes(drawn=list(self._schedule.after(self._fixtures))))
            drawn = self._database.fixtures(after=self._fixtures[-1].number if self._fixtures else 0)
            self._fixtures += drawn
            self._expect(drawn, set())
            self._save_bracket()
        return list(self._pending.values())

    def keep(self, unit: WorkUnit, result: Result) -> None:
        """Record a work unit's result, unless it has been recorded already."""
        if unit.key not in self._pending:
            return
        self._database.add_result(unit, result)
        del self._pending[unit.key]
        self._units_left[unit.fixture.number] -= 1
        if not self._units_left[unit.fixture.number]:
            self._save_log(unit.fixture)

    @property
    def rounds_played(self) -> int:
        return min((unit.fixture.round - 1 for unit in self._pending.values()), default=last_round(self._fixtures))

    @property
    def finished(self) -> bool:
        return not self._pending and last_round(self._fixtures) >= self.plan.last_round

    @property
    def games_drawn(self) -> int:
        return len(self._fixtures) * self.plan.fixture_games

    def standings(self) -> Standings:
        return Standings.of(self._database)

    def entrants(self) -> dict[str, Entry]:
        """The entrants, with those who have left and the bots that fill a short table."""
        return self._database.entrants() | dict.fromkeys(self.plan.house, Entry("baseline", ".", active=False))

    def join(self, name: str, bot: str = "") -> None:
        ladder.join(self._database, {name: bot}, self.plan.home)

    def leave(self, name: str) -> None:
        ladder.leave(self._database, [name])

    def _expect(self, fixtures: list[Fixture], played: set[tuple[int, int]]) -> None:
        plan, span, games = self.plan, self.plan.block * self.plan.seats, range(self.plan.fixture_games)
        for fixture in fixtures:
            seed = plan.seed_for("cards", fixture.number)
            for first in (first for first in games[::span] if (fixture.number, first) not in played):
                unit = WorkUnit(plan.game, plan.rule_set, fixture, seed, games[first : first + span])
                self._pending[unit.key] = unit
                self._units_left[fixture.number] += 1

    def _restore_logs(self) -> None:
        """Leave one log for each finished fixture that counts, whenever the last run was killed."""
        for fixture in self._database.fixtures(void=True):
            remove(self.logs / fixture.log_name, partial(self._is_log_of, fixture))
        for fixture in self._fixtures:
            if not self._units_left[fixture.number] and not (self.logs / fixture.log_name).exists():
                self._save_log(fixture)

    def _is_log_of(self, fixture: Fixture, path: Path) -> bool:
        return path.read_bytes() == self._database.log(fixture).encode()

    def _save_log(self, fixture: Fixture) -> None:
        write_text(self.logs / fixture.log_name, self._database.log(fixture))

    def _save_bracket(self) -> None:
        if self.plan.format == "knockout":
            drawn = knockout.picture(bracket_of(self.plan, self._database.results(), self._fixtures))
            OutputFolder(self.folder).write_text(self.folder / "bracket.txt", drawn + "\n")


def _claim(folder: Path) -> sqlite3.Connection:
    """Lock the folder. It uses SQLite's lock, which is the same on every system and ends with its process."""
    with naming_database(path := folder / ".lock"):
        lock = sqlite3.connect(path, timeout=2, check_same_thread=False)
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            lock.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise UsageError(f"the tournament in {folder} is already running") from None
            raise
    return lock
