"""Observations reduced to a few sums over clusters. Sums from separate batches of games simply add up.

The adding is numpy's. polars adds in an order that changes from run to run, and the last digits with it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cardtable.runtime.records import Bools, Floats, Ints

# With fewer games than this their spread says too little, and that of the hands is used where it is wider.
ENOUGH_GAMES = 5

KEYS = ["player", "measure", "by", "level"]
MOMENTS = ("clusters", "yy", "yw", "ww")
_SUMS = ("n", "y", "w", *MOMENTS)
_EVERYONE = -1


class Term(NamedTuple):
    """One sum to take.

    `y` sums the column, and `w` its `weight` or else its cases. `n` is `w`, unless it `counts_rows`.
    """

    column: str
    weight: str | None
    counts_rows: bool


def sums_of(rows: pl.DataFrame, by: Mapping[str, Sequence[Term]]) -> pl.DataFrame:
    """The cluster sums of some rows.

    A row for each of `KEYS` and kind of `cluster`: games and, for players with few of those, hands too.
    """
    names = rows["player"].unique().cast(pl.String).sort()
    players = rows["player"].cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int64)
    games = _Groups(rows["game_id"].to_numpy())
    few = np.bincount(players[_Groups(players, games.of_row).first])[players] < ENOUGH_GAMES
    blocks = list(_blocks(rows, players, "game_id", by, pooled=True))
    if few.any():
        blocks += _blocks(rows.filter(few), players[few], "hand_id", by, pooled=len(games.first) < ENOUGH_GAMES)
    labels, keys, sums = zip(*blocks, strict=True)
    block = np.repeat(np.arange(len(blocks)), [one.shape[1] for one in keys])
    player, level = np.concatenate(keys, axis=1)
    found = pl.DataFrame(labels, ["measure", "by", "cluster"], orient="row")[block].with_columns(
        player=names.append(pl.Series([None], dtype=pl.String)).gather(player),
        level=level.astype(np.int32),
        **dict(zip(_SUMS, np.concatenate(sums, axis=1), strict=True)),
    )
    return found.filter(pl.col("n") > 0)


def merged(sums: Iterable[pl.DataFrame]) -> pl.DataFrame:
    rows, keys = pl.concat(sums), [*KEYS, "cluster"]
    groups = _Groups(rows.with_row_index().select(pl.col("index").min().over(keys)).to_series().to_numpy())
    return rows.select(keys)[groups.first].with_columns(**{name: groups.add(rows[name].to_numpy()) for name in _SUMS})


class _Groups:
    """The distinct values of some whole numbers, in order. `first` has a row of each."""

    def __init__(self, *columns: NDArray[np.integer]) -> None:
        keys = np.zeros(len(columns[0]), np.int64)
        for column in columns if len(keys) else ():
            keys = keys * (int(column.max()) - int(column.min()) + 1) + (column - column.min()).astype(np.int64)
        if keys.max(initial=0) < 8 * len(keys):  # counting is quicker than sorting
            self.of_row = (np.cumsum(np.bincount(keys) > 0) - 1)[keys]
        else:
            self.of_row = np.unique(keys, return_inverse=True)[1]
        self.first = np.empty(self.of_row.max(initial=-1) + 1, np.int64)
        self.first[self.of_row[::-1]] = np.arange(len(keys))[::-1]

    def add(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.of_row, values, len(self.first)).astype(np.float64, copy=False)


def _blocks(
    rows: pl.DataFrame, players: Ints, cluster: str, by: Mapping[str, Sequence[Term]], pooled: bool
) -> Iterator[tuple[tuple[str, str, str], Ints, Floats]]:
    """For each term and breakdown: its labels, the players and levels, and their `_SUMS`."""
    clusters = _Groups(rows[cluster].to_numpy()).of_row
    seatings = _Groups(players, clusters).of_row
    cases = {term: _cases(rows, term) for term in set[Term]().union(*by.values())}
    for breakdown, terms in by.items():
        levels = rows[breakdown].cast(pl.Int32) if breakdown else pl.zeros(len(rows), pl.Int32, eager=True)
        kept = np.flatnonzero(levels.is_not_null()) if levels.has_nulls() else slice(None)
        level = levels.drop_nulls().to_numpy()
        cells = _Groups(seatings[kept], level)
        who, where, level = players[kept][cells.first], clusters[kept][cells.first], level[cells.first]
        pools = _Groups(where, level)
        if pooled:
            who, level = np.append(who, np.full(len(pools.first), _EVERYONE)), np.append(level, level[pools.first])
        lines = _Groups(who, level)
        for term in terms:
            totals = [cells.add(values[kept]) for values in cases[term]]
            y, *rest = (np.append(own, pools.add(own)) for own in totals) if pooled else totals
            w, n = rest[0], rest[-1]
            sums = [lines.add(values) for values in (n, y, w, n > 0, y * y, y * w, w * w)]
            yield (term.column, breakdown, cluster), np.stack([who, level])[:, lines.first], np.stack(sums)


def _cases(rows: pl.DataFrame, term: Term) -> list[Floats]:
    """Each row's `y` and `w`, and its `n` if that is another."""
    known = rows[term.column].is_not_null()
    columns = [rows[term.column], *([rows[term.weight], *[known] * term.counts_rows] if term.weight else [known])]
    return [column.cast(pl.Float64).fill_null(0).to_numpy() for column in columns]
