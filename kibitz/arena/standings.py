"""How a tournament stands."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl

from cardtable.matches.forfeits import summed
from kibitz.arena import knockout
from kibitz.arena.database import Database, Entry
from kibitz.arena.knockout import Bracket
from kibitz.arena.legs import Fixture
from kibitz.arena.plan import HOUSE, Plan
from stats.ratings.contests import FORFEITED, RESULTS, Contests
from stats.ratings.elo import START
from stats.ratings.table import Rating, rate


@dataclass(frozen=True)
class Standing:
    """`active` is false for one who has left a ladder."""

    rating: Rating
    active: bool
    games: int = 0
    wins: float = 0.0
    score: float = 0.0
    forfeits: int = 0

    def as_json(self) -> dict[str, Any]:
        rating = asdict(self.rating)
        return {
            "name": rating.pop("player"),
            "games": self.games,
            "win_rate": round(self.wins / self.games, 9) if self.games else None,
            "mean_score": round(self.score / self.games, 9) if self.games else None,
            "forfeits": self.forfeits,
            "active": self.active,
        } | rating


@dataclass(frozen=True)
class Standings:
    """The `players` are in the order of their ratings. Nothing here tells the seed, so it may be shown to anyone."""

    terms: dict[str, Any]
    games: int
    rounds: int
    finished: bool
    players: list[Standing]
    penalties: list[dict[str, Any]]
    bracket: Bracket | None

    @classmethod
    def of(cls, plan: Plan, database: Database, fixtures: Sequence[Fixture]) -> "Standings":
        results = database.results()
        games, rounds = len(results) // plan.seats, fixtures[-1].round if fixtures else 0
        return cls(
            {key: plan.terms()[key] for key in ("game", "rules", "format", "table")},
            games,
            rounds,
            rounds >= plan.last_round and games == len(fixtures) * plan.fixture_games,
            _players(plan, results, database.entrants()),
            summed(database.forfeits()),
            bracket_of(plan, results, fixtures) if plan.format == "knockout" else None,
        )

    @property
    def winner(self) -> str | None:
        if self.bracket:
            return self.bracket[-1][0].winner
        ratings = [one.rating.rating for one in self.players[:2]]
        return self.players[0].rating.player if self.finished and len(set(ratings)) == 2 else None

    def as_json(self) -> dict[str, Any]:
        return self.terms | {
            "games": self.games,
            "rounds": self.rounds,
            "finished": self.finished,
            "winner": self.winner,
            "players": [one.as_json() for one in self.players],
            "penalties": self.penalties,
            **({"bracket": [list(map(asdict, ties)) for ties in self.bracket]} if self.bracket else {}),
        }


def contests_in(plan: Plan, results: pl.DataFrame) -> pl.DataFrame:
    """The results as ratings take them, with each contest's `fixture`. They are the contests that the logs give."""
    # Two players race to a target, and one that ends short of it is drawn whatever the score.
    merit = pl.col("wins" if plan.seats == 2 and plan.block == 1 else "score")
    first = pl.col("fixture") * plan.fixture_games
    rows = results.filter(~pl.col("player").str.starts_with(HOUSE)).with_columns(
        contest=first + pl.col("game") // plan.block,
        cluster=first + pl.col("game") // (plan.block * plan.seats),
        score=pl.when(pl.col("forfeited") > 0).then(FORFEITED).otherwise(merit),
    )
    rows = rows.group_by("contest", "player").agg(pl.col("score").sum(), pl.col("cluster", "fixture").first())
    return rows.sort("contest", "player").select(*RESULTS, "fixture")


def bracket_of(plan: Plan, results: pl.DataFrame, fixtures: Sequence[Fixture]) -> Bracket:
    numbers = {(one.round, name): one.number for one in fixtures for name in one.players}
    by_fixture = results.partition_by("fixture", as_dict=True)

    def marks(its_round: int, players: Sequence[str]) -> dict[str, tuple[float, float]] | None:
        rows = by_fixture.get((numbers.get((its_round, players[0])),))
        if rows is None or len(rows) < plan.fixture_games * plan.seats:
            return None
        contests, scores = (
            Contests.of(contests_in(plan, rows)),
            dict(rows.group_by("player").agg(pl.sum("score")).rows()),
        )
        points = zip(contests.names, contests.points().round(6).tolist(), strict=True)
        return {name: (earned, scores[name]) for name, earned in points}

    return knockout.bracket(plan, marks)


def _players(plan: Plan, results: pl.DataFrame, entrants: dict[str, Entry]) -> list[Standing]:
    sums = results.group_by("player").agg(pl.len(), pl.col("wins", "score", "forfeited").sum())
    totals = {name: rest for name, *rest in sums.rows()}
    ratings = {one.player: one for one in rate(contests_in(plan, results))}
    ratings |= {name: Rating(name, 0, 0.0, START) for name in entrants if name not in ratings}
    return [Standing(rating, entrants[name].active, *totals.get(name, ())) for name, rating in ratings.items()]
