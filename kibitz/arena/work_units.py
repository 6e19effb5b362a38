"""The unit of work: the games of a fixture that share their cards."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cardtable.matches.engine import ENGINES
from cardtable.matches.forfeits import tallies_at
from cardtable.matches.match import Match
from cardtable.matches.seating import entrant_at
from cardtable.players.entrants import Entrant
from cardtable.rules.game import Table
from cardtable.rules.rule_sets import RuleSet
from kibitz.arena.logs import log_of


class Fixture(NamedTuple):
    """A set of entrants who are drawn to play each other."""

    number: int  # from 1, in the order drawn
    round: int
    players: tuple[str, ...]

    @property
    def log_name(self) -> str:
        return f"{self.number:07}.kibitz"


def last_round(fixtures: Iterable[Fixture]) -> int:
    return max((one.round for one in fixtures), default=0)


class Row(NamedTuple):
    """One seat's result in one game."""

    game: int
    seat: int
    player: str
    score: float
    wins: float
    fault: str | None
    reason: str | None


class Result(NamedTuple):
    rows: list[Row]
    log: str
    tracebacks: Mapping[str, str] = {}  # by player


@dataclass(frozen=True, slots=True)
class WorkUnit:
    """One deal from every seat; where bots remember, a block of deals. `games` are indices within the fixture."""

    game: str
    rules: RuleSet
    fixture: Fixture
    seed: int
    games: range

    @property
    def key(self) -> tuple[int, int]:
        return self.fixture.number, self.games.start

    @property
    def players(self) -> tuple[str, ...]:
        return self.fixture.players

    @property
    def game_series(self) -> list[range]:
        """The series of games that each need a fresh set of bots."""
        return [self.games[first :: len(self.players)] for first in range(len(self.players))]

    def seated(self, index: int) -> list[str]:
        seats = len(self.players)
        return [self.players[entrant_at(seat, index, seats)] for seat in range(seats)]

    def play(self, entrants: Mapping[str, Entrant]) -> Result:
        match = Match(self.game, self.rules, tuple(entrants[name] for name in self.players), self.seed)
        return self.result(table for series in self.game_series for table in match.play_series(series))

    def result(self, tables: Iterable[Table]) -> Result:
        """The unit's result, from the tables of its finished games."""
        ended = sorted(tables, key=lambda table: table.game_id)
        if [table.game_id for table in ended if table.over] != list(self.games):
            raise ValueError(f"a result needs one finished table for each game in {self.games}")
        log = log_of(table.events for table in ended)
        tracebacks = {table.players[seat]: text for table in reversed(ended) for seat, text in table.stderr.items()}
        return Result([row for table in ended for row in self._rows(table)], log, tracebacks)

    def _rows(self, table: Table) -> Iterable[Row]:
        penalties = {one.seat: (str(one.fault), one.reason) for one in table.penalties}
        for seat, counts in enumerate(tallies_at(self.game, table).tolist()):
            tally = dict(zip(ENGINES[self.game].tallies, counts, strict=True))
            fault, reason = penalties.get(seat, (None, None))
            yield Row(table.game_id, seat, table.players[seat], tally["score"], tally["wins"], fault, reason)
