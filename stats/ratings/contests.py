"""Results as ratings take them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from cardtable.runtime.records import Floats, Ints

FORFEITED = -np.inf  # a score that loses to every other

# A row for each player in each contest, in the order of play. A contest is a game; in hold'em, a run of hands.
# Contests that share their cards share a cluster.
RESULTS = pl.Schema({"contest": pl.Int64(), "cluster": pl.Int64(), "player": pl.String(), "score": pl.Float64()})


class Pairs(NamedTuple):
    """Two rows of one contest. `won` is the first's share of the win. A row's `weight`s add up to 1."""

    first: Ints
    second: Ints
    won: Floats
    weight: Floats


@dataclass(frozen=True)
class Contests:
    """The rows of the contests that have two players or more, with each player as a place in `names`."""

    names: list[str]
    players: Ints
    scores: Floats
    clusters: Ints
    sizes: Ints  # of each row's contest
    places: Ints  # of each row within its contest

    @classmethod
    def of(cls, results: pl.DataFrame) -> "Contests":
        rows = results.with_columns(size=pl.len().over("contest"), place=pl.int_range(pl.len()).over("contest"))
        rows = rows.filter(pl.col("size") > 1).with_columns(number=pl.col("player").rank("dense") - 1)
        players, clusters, sizes, places = (
            np.array(rows[name].to_numpy(), np.int64) for name in ("number", "cluster", "size", "place")
        )
        names = rows["player"].unique().sort().to_list()
        return cls(names, players, np.array(rows["score"].to_numpy(), np.float64), clusters, sizes, places)

    def pairs(self) -> Iterator[Pairs]:
        """Every pair in every contest, once: first the neighbouring rows, then those two apart, and so on."""
        for gap in range(1, self.sizes.max(initial=0)):
            first = np.flatnonzero(self.places + gap < self.sizes)
            mine, theirs = self.scores[first], self.scores[first + gap]
            yield Pairs(first, first + gap, (mine > theirs) + (mine == theirs) / 2, 1 / (self.sizes[first] - 1))

    def by_player(self, values: Floats | None = None) -> Floats:
        """Each player's sum of the rows' values, or else number of contests."""
        return np.bincount(self.players, values, len(self.names)).astype(np.float64)

    def points(self) -> Floats:
        """Each player's sum of the shares of opponents beaten. One who forfeits beats nobody, not even another such."""
        shares = np.zeros(len(self.players))
        for first, second, won, weight in self.pairs():
            shares[first] += weight * won
            shares[second] += weight * (1 - won)
        return self.by_player(np.where(self.scores == FORFEITED, 0.0, shares))
