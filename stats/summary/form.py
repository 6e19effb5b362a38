"""Form: a game's leading measure over equal stretches of each player's hands.

Each batch keeps the sums of short spells, and the periods are made of whole spells.
"""

from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple

import polars as pl

from cardtable.runtime.wording import date_of
from stats.estimation.estimates import Estimate, Observations, cluster_sums, estimates
from stats.estimation.sums import ENOUGH_GAMES, merged
from stats.summary.analysis import Analysis

MOST_PERIODS = 10
_MOST_SPELLS, _FEWEST_HANDS = 40, 20  # of a player in a batch; in a period
_SPELL = ["player", "level"]


class Period(NamedTuple):
    """One stretch of a player's hands.

    Its `label` is its last date or, where dates do not tell the periods apart, the count of hands so far.
    """

    label: str
    estimate: Estimate


def spells_of(observations: Sequence[Observations], deals: pl.DataFrame, analysis: Analysis) -> pl.DataFrame:
    name = analysis.headline[0]
    rows = next(one.rows for one in observations if name in one.by.get("", ())).drop_nulls(name)
    rows = rows.select("player", "game_id", "hand_id", name, *filter(None, [analysis.measures[name].weight]))
    rows = rows.join(deals.select("hand_id", "time"), on="hand_id").sort("time", "hand_id")
    length = (pl.len() / _MOST_SPELLS).ceil().clip(_FEWEST_HANDS // 4)
    rows = rows.with_columns(level=(pl.int_range(pl.len()) // length).cast(pl.Int32).over("player"))
    rows = rows.with_columns(pl.col("level").first().over("player", "game_id"))  # a game is never cut in two
    ends = rows.group_by(_SPELL).agg(pl.col("time", "hand_id").last(), hands=pl.len()).cast({"player": pl.String})
    return cluster_sums(Observations(rows, {"level": [name]}), analysis.measures).join(ends, on=_SPELL)


def periods_of(spells: Sequence[pl.DataFrame], analysis: Analysis) -> pl.DataFrame:
    """The estimates by player and `level`, each with its last `time` and the hands `so_far`."""
    rows = pl.concat(spells).sort("time", "hand_id", "cluster")
    so_far = (pl.col("hands") * (pl.col("cluster") == "game_id")).cum_sum().over("player")
    # Where games are the clusters, a period of two or three would have an interval too wide to draw.
    games = (pl.col("clusters") * (pl.col("cluster") == "game_id")).sum()
    most = pl.when(games < ENOUGH_GAMES).then(MOST_PERIODS).otherwise(games // ENOUGH_GAMES).clip(1, MOST_PERIODS)
    periods = pl.min_horizontal(pl.col("so_far").max() // _FEWEST_HANDS, most).clip(1)
    level = (pl.col("so_far") * periods / pl.col("so_far").max()).ceil().over("player")
    rows = rows.with_columns(so_far=so_far).with_columns(level=level.cast(pl.Int32))
    ends = rows.group_by(_SPELL).agg(pl.col("time", "so_far").max())
    sums = merged([rows.drop("time", "hand_id", "hands", "so_far")])
    return estimates(sums, analysis.measures).join(ends, on=_SPELL).sort(_SPELL)


def form_of(periods: pl.DataFrame, player: str) -> list[Period]:
    own = periods.filter(player=player)
    labels = [date_of(time) for time in own["time"]]
    if not all(labels) or len(set(labels)) < len(labels):
        labels = [f"{hands:,}" for hands in own["so_far"]]
    return list(map(Period, labels, starmap(Estimate, own.select("n", "value", "low", "high").rows())))
