"""A tournament in its folder: what is due, and the keeping of what was played. It runs no bot."""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import fields, replace
from pathlib import Path
from random import Random
from typing import Any, Self

from cardtable.games.errors import UsageError, unknown
from kibitz.arena import knockout, pairings
from kibitz.arena.database import FILE, Database, Entry
from kibitz.arena.legs import Fixture, Leg, Result
from kibitz.arena.plan import HOUSE, Plan, check_name
from kibitz.arena.standings import Standings, bracket_of, contests_in
from logparse.files.writing import refuse_misplaced, write_text
from logparse.format import Naming
from logparse.formats.native import FORMAT
from stats.ratings.contests import Contests
from stats.ratings.elo import START, elo


class Tournament:
    """Begins the plan's tournament in `folder`, or takes it up where it stopped. Only one may have a folder."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder, self.logs = folder, folder / "logs"
        refuse_misplaced(folder / FILE)
        self.logs.mkdir(parents=True, exist_ok=True)
        with ExitStack() as opened:
            opened.enter_context(closing(_claim(folder)))
            self._database = opened.enter_context(closing(Database(folder, create=True)))
            self.plan = self._agree(plan)
            self.fixtures = self._database.fixtures()
            self._pending: dict[tuple[int, int], Leg] = {}
            self._legs_left = Counter[int]()
            self._elos: dict[str, float] = {}
            self._rated = 0  # the last fixture that those include
            self._resume()
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def due(self) -> list[Leg]:
        """The legs that can be played now. Once all that were drawn have been kept, this draws the next."""
        if not self._pending:
            drawn = [Fixture(number, *one) for number, one in enumerate(self._draw(), len(self.fixtures) + 1)]
            self._database.add_fixtures(drawn)
            self.fixtures += drawn
            self._expect(drawn, set())
            self._save_bracket()
        return list(self._pending.values())

    def keep(self, leg: Leg, result: Result) -> None:
        """A leg that has been kept already is left as it was."""
        if leg.key not in self._pending:
            return
        self._database.add_result(leg, result)
        del self._pending[leg.key]
        self._legs_left[leg.fixture.number] -= 1
        if not self._legs_left[leg.fixture.number]:
            self._save_log(leg.fixture)

    @property
    def finished(self) -> bool:
        return not self._pending and self._round >= self.plan.last_round

    @property
    def games_drawn(self) -> int:
        return len(self.fixtures) * self.plan.fixture_games

    def standings(self) -> Standings:
        return Standings.of(self.plan, self._database, self.fixtures)

    def entrants(self) -> dict[str, Entry]:
        """With those who have left, and the bots that fill a short table."""
        house = {f"{HOUSE} {number})": Entry("baseline", ".", False) for number in range(1, self.plan.seats)}
        return self._database.entrants() | (house if self.plan.format == "knockout" else {})

    def join(self, name: str, bot: str = "") -> None:
        join(self._database, {name: bot}, self.plan.home)

    def leave(self, name: str) -> None:
        leave(self._database, [name])

    def log_of(self, fixture: Fixture) -> Path:
        """It is there once the fixture is over."""
        return self.logs / f"{fixture.number:07}.kibitz"

    @property
    def _round(self) -> int:
        return self.fixtures[-1].round if self.fixtures else 0

    def _agree(self, plan: Plan) -> Plan:
        """Hold the plan to the record's terms. A ladder's entrants follow the changes in the plan's list."""
        agreed = self._database.terms()
        if plan.seed is None:
            plan = replace(plan, seed=agreed.get("seed", secrets.randbits(63)))
        for key, value in plan.terms().items():
            if agreed and (change := _change(key, agreed.get(key), value)):
                raise UsageError(f"{self.folder} holds another tournament: {change}. Give a new folder for this one")
        listed, known, home = agreed.get("entrants", {}), self._database.entrants(), str(plan.home.absolute())
        entries = {name: known[name]._replace(active=False) for name in listed if name not in plan.entrants}
        for name, bot in plan.entrants.items():
            if listed.get(name) != bot:
                entries[name] = Entry(bot, home)
            elif known[name].bot == bot:
                entries[name] = known[name]._replace(home=home)
        self._database.amend(entries, plan.terms() | {"entrants": dict(plan.entrants), "rounds": plan.rounds})
        return plan

    def _resume(self) -> None:
        self._expect(self.fixtures, self._database.legs())
        for folder in (self.folder, self.logs):
            for draft in folder.glob(".kibitz-draft-*"):
                draft.unlink()
        for fixture in self.fixtures:
            if not self._legs_left[fixture.number] and not self.log_of(fixture).exists():
                self._save_log(fixture)

    def _expect(self, fixtures: list[Fixture], played: set[tuple[int, int]]) -> None:
        plan, span, games = self.plan, self.plan.block * self.plan.seats, range(self.plan.fixture_games)
        for fixture in fixtures:
            seed = plan.seed_for("cards", fixture.number)
            for first in (first for first in games[::span] if (fixture.number, first) not in played):
                leg = Leg(plan.game, plan.rule_set, fixture, seed, games[first : first + span])
                self._pending[leg.key] = leg
                self._legs_left[fixture.number] += 1

    def _draw(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """The round and the players of each fixture that follows those played."""
        plan, first = self.plan, self._round + 1
        if plan.format == "knockout":
            house = [name for name in self.entrants() if name.startswith(HOUSE)]
            for ties in bracket_of(plan, self._database.results(), self.fixtures)[self._round : first]:
                tables = ([*filter(None, tie.players), *house][: plan.seats] for tie in ties if not tie.winner)
                yield from ((first, tuple(table)) for table in tables)
            return
        names = [name for name, entry in self.entrants().items() if entry.active]
        for number in range(first, min(first if plan.format == "ladder" else plan.last_round, plan.last_round) + 1):
            chance = Random(plan.seed_for("round", number))
            for table in self._tables(names, number, chance):
                yield number, tuple(names[one] for one in pairings.shuffled(table, chance))

    def _tables(self, names: list[str], number: int, chance: Random) -> list[tuple[int, ...]]:
        plan = self.plan
        if plan.format == "round-robin":
            return pairings.round_robin(len(names), plan.seats, chance)
        if plan.format == "gauntlet":
            return pairings.gauntlet(len(names), plan.seats, plan.challengers)
        self._elos = elo(Contests.of(contests_in(plan, self._database.results(after=self._rated))), self._elos)
        self._rated = len(self.fixtures)
        return pairings.ladder([self._elos.get(name, START) for name in names], plan.seats, number, chance)

    def _save_log(self, fixture: Fixture) -> None:
        assert FORMAT.writer
        note = f"Generated by `kibitz tournament`: fixture {fixture.number}, in round {fixture.round}."
        opening = FORMAT.writer.opening(Naming("", fixture.players, 0, note))
        write_text(self.log_of(fixture), opening + self._database.log(fixture.number))

    def _save_bracket(self) -> None:
        if self.plan.format == "knockout":
            drawn = knockout.picture(bracket_of(self.plan, self._database.results(), self.fixtures))
            write_text(self.folder / "bracket.txt", drawn + "\n")


def standings_in(folder: Path) -> Standings:
    """From the record alone, which may be in use."""
    with closing(Database(folder)) as database:
        terms = database.terms()
        plan = Plan(**{one.name: terms[one.name] for one in fields(Plan) if one.name in terms})
        return Standings.of(plan, database, database.fixtures())


def join(database: Database, bots: Mapping[str, str], home: Path) -> None:
    """From the next round. A name that has played before keeps its rating, whatever its bot."""
    _require_ladder(database)
    for name in bots:
        check_name(name)
    database.amend({name: Entry(bot, str(home.absolute())) for name, bot in bots.items()})


def leave(database: Database, names: list[str]) -> None:
    """After the round that has been drawn."""
    _require_ladder(database)
    known = database.entrants()
    for name in names:
        if name not in known:
            raise unknown("entrant", name, known)
    database.amend({name: known[name]._replace(active=False) for name in names})


def _require_ladder(database: Database) -> None:
    if (kind := database.terms().get("format")) != "ladder":
        raise UsageError(f"only a ladder's entrants may come and go, and {database.path.parent} holds a {kind}")


def _claim(folder: Path) -> sqlite3.Connection:
    """SQLite's lock, because it is the same on every system and ends with its process."""
    lock = sqlite3.connect(folder / ".lock", timeout=2, check_same_thread=False)
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError:
        lock.close()
        raise UsageError(f"the tournament in {folder} is already running") from None
    return lock


def _change(key: str, old: Any, new: Any) -> str:
    if key == "entrants":
        differing = [name for name in old | new if old.get(name) != new.get(name)]
        if differing:
            name = differing[0]
            return f"its entrant {name} is {old[name]}" if name in old else f"it has no entrant {name}"
        return "" if list(old) == list(new) else "its entrants are in another order"
    if old == new:
        return ""
    return "it has another seed" if key == "seed" else f"it has {key} = {old}, not {new}"
