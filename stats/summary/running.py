"""Totals as they grow over a player's hands. Each batch keeps sums over stretches of hands, which later join up."""

from collections.abc import Iterable, Sequence

import polars as pl

from stats.estimation.estimates import Observations

MOST_POINTS = 120
_SHORTEST_COARSE = 50  # hands in a stretch, where there are too many for memory to hold each

_STRETCHES = pl.Schema(
    {"player": pl.String(), "measure": pl.String(), "time": pl.Int64(), "hands": pl.Int64(), "total": pl.Float64()}
)
_LINE = ["player", "measure"]


def stretches_of(observations: Sequence[Observations], coarse: bool) -> pl.DataFrame:
    """Each player's sums over stretches of hands, in the order of time. Hands with no time come first."""
    found = [_STRETCHES.to_frame()]
    for observed in (one for one in observations if one.running):
        length = (pl.len() / MOST_POINTS).ceil().clip(_SHORTEST_COARSE if coarse else 1)
        rows = observed.rows.select("player", "time", "hand_id", *observed.running).sort("time", "hand_id")
        rows = rows.with_columns(stretch=(pl.int_range(pl.len()) // length).over("player"))
        sums = rows.group_by("player", "stretch", maintain_order=True).agg(
            pl.col("time").last(), pl.col(observed.running).sum(), hands=pl.len()
        )
        long = sums.unpivot(
            observed.running, index=["player", "time", "hands"], variable_name="measure", value_name="total"
        )
        found.append(long.select(_STRETCHES.names()).cast(_STRETCHES))
    return pl.concat(found)


def progress_of(stretches: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """A row for each player and measure, with lists of `hands` so far, the `time` then and the `total`."""
    rows = pl.concat(stretches).sort("time", maintain_order=True)
    rows = rows.with_columns(pl.col("hands", "total").cum_sum().over(_LINE))
    point = (pl.col("hands") * MOST_POINTS / pl.col("hands").max().over(_LINE)).ceil()
    rows = rows.with_columns(point=point).unique([*_LINE, "point"], keep="last", maintain_order=True)
    return rows.group_by(_LINE, maintain_order=True).agg("hands", "time", pl.col("total").round(2))
