"""How a tournament stands."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.matches.engine import ENGINES
from cardtable.matches.forfeits import ForfeitTotal, summed
from cardtable.runtime.wording import counted
from kibitz.arena import knockout
from kibitz.arena.database import Database, Entry
from kibitz.arena.knockout import Bracket
from kibitz.arena.plan import HOUSE, Plan
from kibitz.arena.work_units import Fixture, last_round
from stats.ratings.contests import FORFEITED, RESULTS, Contests
from stats.ratings.elo import START
from stats.ratings.rating import Rating, explanation, rate

_TERMS = ("game", "rules", "format", "table_size")


@dataclass(frozen=True)
class Standing:
    """One entrant's results. `active` is false for one who has left a ladder."""

    rating: Rating
    active: bool
    games: int = 0
    wins: float = 0.0
    score: float = 0.0
    forfeits: int = 0

    @property
    def name(self) -> str:
        return self.rating.player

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
    """How a tournament stands. The `players` are in the order of their ratings. Nothing here tells the seed.

    `left_out` has the submissions that could not play.
    Only the reasons there and in `penalties` are not for everyone to see.
    """

    game: str
    rules: str
    format: str
    table_size: int
    games: int
    rounds: int
    finished: bool
    players: list[Standing]
    penalties: list[ForfeitTotal]
    bracket: Bracket | None
    left_out: Mapping[str, str]

    @classmethod
    def of(cls, database: Database) -> "Standings":
        """Work out the standings from the record alone, which may be in use."""
        with database.snapshot():
            terms, entrants = database.terms(), database.entrants()
            plan, fixtures, results = database.plan(), database.fixtures(), database.results()
        games, rounds = len(results) // plan.seats, last_round(fixtures)
        return cls(
            **{key: terms[key] for key in _TERMS},
            games=games,
            rounds=rounds,
            finished=rounds >= plan.last_round and games == len(fixtures) * plan.fixture_games,
            players=_players(plan, results, entrants),
            penalties=summed(results.drop_nulls("fault").select("game", "player", "fault", "reason").rows()),
            bracket=bracket_of(plan, results, fixtures) if plan.format == "knockout" else None,
            left_out=plan.left_out,
        )

    @property
    def title(self) -> str:
        played = f"{counted(self.games, 'game')} in {counted(self.rounds, 'round')}{'' if self.finished else ' so far'}"
        return f"{GAMES[self.game].title} ({self.rules}), {self.format}: {played}"

    @property
    def explanation(self) -> str:
        return explanation([one.rating for one in self.players], ENGINES[self.game].block)

    @property
    def placed(self) -> list[tuple[int, Standing]]:
        """Each player with a place. Equal ratings share one, as in 1, 2, 2, 4."""
        first: dict[tuple[float | None, ...], int] = {}
        return [(first.setdefault(one.rating.rank_key, place), one) for place, one in enumerate(self.players, 1)]

    @property
    def winner(self) -> str | None:
        if self.bracket:
            return self.bracket[-1][0].winner
        ratings = [one.rating.rating for one in self.players[:2]]
        return self.players[0].name if self.finished and len(set(ratings)) == 2 else None

    def as_json(self) -> dict[str, Any]:
        return {
            **{key: getattr(self, key) for key in _TERMS},
            "games": self.games,
            "rounds": self.rounds,
            "finished": self.finished,
            "winner": self.winner,
            "players": [one.as_json() for one in self.players],
            "penalties": self.penalties,
            "left_out": list(self.left_out),
            **({"bracket": [list(map(asdict, matchups)) for matchups in self.bracket]} if self.bracket else {}),
        }


def contests_in(plan: Plan, results: pl.DataFrame) -> pl.DataFrame:
    """The results as ratings take them, with each contest's `fixture`. They are the contests that the logs give."""
    # Two players race to a target, and one that ends short of it is drawn whatever the score.
    merit = pl.col("wins" if plan.seats == 2 and plan.block == 1 else "score")
    first = pl.col("fixture") * plan.fixture_games
    rows = results.filter(~pl.col("player").str.starts_with(HOUSE)).with_columns(
        contest=first + pl.col("game") // plan.block,
        cluster=first + pl.col("game") // (plan.block * plan.seats),
        score=pl.when(pl.col("fault").is_not_null()).then(FORFEITED).otherwise(merit),
    )
    rows = rows.group_by("contest", "player").agg(pl.col("score").sum(), pl.col("cluster", "fixture").first())
    return rows.sort("contest", "player").select(*RESULTS, "fixture")


def bracket_of(plan: Plan, results: pl.DataFrame, fixtures: Sequence[Fixture]) -> Bracket:
    numbers = {(one.round, name): one.number for one in fixtures for name in one.players}
    by_fixture = results.partition_by("fixture", as_dict=True)

    def scores_at(its_round: int, players: Sequence[str]) -> dict[str, tuple[float, float]] | None:
        rows = by_fixture.get((numbers.get((its_round, players[0])),))
        if rows is None or len(rows) < plan.fixture_games * plan.seats:
            return None
        contests, scores = (
            Contests.of(contests_in(plan, rows)),
            dict(rows.group_by("player").agg(pl.sum("score")).rows()),
        )
        points = zip(contests.names, contests.points().round(6).tolist(), strict=True)
        return {name: (earned, scores[name]) for name, earned in points}

    return knockout.bracket(plan, scores_at, numbers.keys())


def _players(plan: Plan, results: pl.DataFrame, entrants: dict[str, Entry]) -> list[Standing]:
    sums = results.group_by("player").agg(pl.len(), pl.col("wins", "score").sum(), pl.col("fault").count())
    totals = {name: rest for name, *rest in sums.rows()}
    ratings = {one.player: one for one in rate(contests_in(plan, results))}
    ratings |= {name: Rating(name, 0, 0.0, START) for name in entrants if name not in ratings}
    return [Standing(rating, entrants[name].active, *totals.get(name, ())) for name, rating in ratings.items()]
