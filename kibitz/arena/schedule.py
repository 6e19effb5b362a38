"""Who plays next, in each format."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import TypeAlias

from kibitz.arena import pairings
from kibitz.arena.database import Database
from kibitz.arena.plan import Plan
from kibitz.arena.standings import bracket_of, contests_in
from kibitz.arena.work_units import Fixture, last_round
from stats.ratings.contests import Contests
from stats.ratings.elo import START, elo

Drawn: TypeAlias = Iterator[tuple[int, tuple[str, ...]]]  # each fixture's round and players


class Schedule:
    def __init__(self, plan: Plan, database: Database) -> None:
        self._plan, self._database = plan, database
        self._elos: dict[str, float] = {}
        self._rated = 0  # the last fixture that those include

    def after(self, played: Sequence[Fixture]) -> Drawn:
        """Draw all the rounds that do not depend on results still to come."""
        plan, first = self._plan, last_round(played) + 1
        if plan.format == "knockout":
            for matchups in bracket_of(plan, self._database.results(), played)[first - 1 : first]:
                tables = (
                    [*filter(None, matchup.players), *plan.house][: plan.seats]
                    for matchup in matchups
                    if not matchup.winner
                )
                yield from ((first, tuple(table)) for table in tables)
            return
        last = plan.last_round
        if plan.format == "ladder":
            self._elos = elo(Contests.of(contests_in(plan, self._database.results(after=self._rated))), self._elos)
            self._rated, last = len(played), min(first, last)
        names = [name for name, entry in self._database.entrants().items() if entry.active]
        yield from self.completing(names, range(first, last + 1))

    def completing(self, names: Sequence[str], rounds: range, standing: Sequence[Fixture] = ()) -> Drawn:
        """Draw the fixtures that those rounds need besides the `standing` ones."""
        places = {name: place for place, name in enumerate(names)}
        for number in rounds:
            chance = Random(self._plan.seed_for("round", number))
            met = [tuple(places[name] for name in one.players) for one in standing if one.round == number]
            drawn = set(map(frozenset, met))
            for table in self._tables(names, number, chance, met):
                if frozenset(table) not in drawn:
                    yield number, tuple(names[one] for one in pairings.shuffled(table, chance))

    def _tables(
        self, names: Sequence[str], number: int, chance: Random, met: Sequence[tuple[int, ...]]
    ) -> list[tuple[int, ...]]:
        plan = self._plan
        if plan.format == "round-robin":
            return pairings.round_robin(len(names), plan.seats, chance, met)
        if plan.format == "gauntlet":
            return pairings.gauntlet(len(names), plan.seats, plan.challengers)
        return pairings.ladder([self._elos.get(name, START) for name in names], plan.seats, number, chance)
