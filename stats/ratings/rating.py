"""The table of ratings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log, sqrt
from statistics import NormalDist

import numpy as np
import polars as pl

from stats.ratings import likelihood
from stats.ratings.contests import Contests
from stats.ratings.elo import START, elo

MOST_FITTED = 500  # the fit is cubic in the players. Those with fewer contests get an Elo alone.

_POINTS = 400 / log(10)  # Elo's scale, for each unit of log odds
_SPREAD = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Rating:
    """One player's ratings.

    `points` sums the shares of opponents beaten in the `contests`. `rating` is on Elo's scale, with a mean of 1200 in
    each `pool`; ratings of different pools cannot be compared.

    Its 95% interval has no `high` for a player who won everything, and no `low` for one who lost everything.
    """

    player: str
    contests: int
    points: float
    elo: float
    rating: float | None = None
    low: float | None = None
    high: float | None = None
    better_than_next: float | None = None
    pool: int | None = None

    @property
    def rank_key(self) -> tuple[float | None, ...]:
        """What the players are ordered by: the rating, or without one the Elo. Those with equal keys are tied."""
        return (self.rating,) if self.rating is not None else (None, self.elo if self.contests else None)

    def cells(self) -> list[str]:
        """The rating as text, a cell for each of `HEADINGS`."""
        chance = self.better_than_next
        return [
            f"{self.contests:,}",
            f"{self.points / self.contests:.1%}" if self.contests else "-",
            f"{self.elo:.0f}",
            "-" if self.rating is None else f"{self.rating:.0f}",
            self._interval(),
            "-" if chance is None else ">99.9%" if chance > 0.999 else f"{chance:.1%}",
        ]

    def _interval(self) -> str:
        if self.low is None:
            return "-" if self.high is None else f"under {self.high:.0f}"
        return f"over {self.low:.0f}" if self.high is None else f"{self.low:.0f} to {self.high:.0f}"


HEADINGS = ("Contests", "Beat", "Elo", "Rating", "95% interval", "Better than next")


def rate(results: pl.DataFrame) -> list[Rating]:
    """The ratings from a frame of `contests.RESULTS`. The largest pool comes first, and the best in each."""
    contests = Contests.of(results)
    if not contests.names:
        return []
    elos = elo(contests)
    plain = {
        name: Rating(name, int(played), round(points, 6), round(elos[name], 2))
        for name, played, points in zip(contests.names, contests.by_player(), contests.points().tolist(), strict=True)
    }
    if len(plain) > MOST_FITTED:
        busiest = sorted(plain, key=lambda name: -plain[name].contests)[:MOST_FITTED]
        contests = Contests.of(results.filter(pl.col("player").is_in(busiest)))
    pools = sorted(likelihood.fit(contests), key=lambda pool: -len(pool.players)) if contests.names else []
    fitted = [one for number, pool in enumerate(pools, 1) for one in _rated(pool, number, contests.names, plain)]
    rest = plain.keys() - {one.player for one in fitted}
    return fitted + sorted((plain[name] for name in rest), key=lambda one: (-one.elo, one.player))


def _rated(pool: likelihood.Pool, number: int, names: list[str], plain: dict[str, Rating]) -> Iterator[Rating]:
    strengths, covariance = pool.strengths, pool.covariance
    order: list[int] = np.argsort(-strengths.round(5), kind="stable").tolist()
    for place, following in zip(order, [*order[1:], None], strict=True):
        one, chance = plain[names[pool.players[place]]], None
        rating, margin = START + _POINTS * float(strengths[place]), _SPREAD * _POINTS * sqrt(covariance[place, place])
        if following is not None:
            variance = covariance[place, place] + covariance[following, following] - 2 * covariance[place, following]
            chance = round(NormalDist(0, sqrt(variance)).cdf(strengths[place] - strengths[following]), 4)
        low = round(rating - margin, 2) if one.points > 0 else None
        high = round(rating + margin, 2) if one.points < one.contests else None
        yield replace(one, rating=round(rating, 2), low=low, high=high, better_than_next=chance, pool=number)


def explanation(ratings: list[Rating], block: int) -> str:
    """What a reader of the table needs to be told. A contest is `block` games."""
    pools = len({one.pool for one in ratings} - {None})
    return (
        f"A contest is {f'a run of up to {block} hands' if block > 1 else 'a game'}, and a forfeit loses it. "
        "Beat is the share of opponents outscored. Elo follows the order of play; Rating fits all contests at once."
        + f" No contest links the {pools} pools, so compare ratings only within one."
        * (pools > 1)
    )
