"""Means and rates with 95% intervals that allow for the hands of one game being alike.

Observations are reduced to a few sums over clusters. Sums from separate batches of games simply add up.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, starmap
from typing import Any, Literal

import numpy as np
import polars as pl

# With fewer games than this their spread says too little, and that of the hands is used where it is wider.
ENOUGH_GAMES = 5

KEYS = ["player", "measure", "by", "level"]
_MOMENTS = ("clusters", "yy", "yw", "ww")


@dataclass(frozen=True, slots=True)
class Estimate:
    """`low` and `high` are None when a single hand or deal gives no spread to judge by."""

    n: int
    value: float
    low: float | None
    high: float | None

    def above(self, other: "Estimate | float") -> bool:
        """Whether the whole interval lies above the other one, or above the number."""
        ceiling = other.high if isinstance(other, Estimate) else other
        return self.low is not None and ceiling is not None and self.low > ceiling

    def below(self, floor: float) -> bool:
        return self.high is not None and self.high < floor


@dataclass(frozen=True)
class Measure:
    """The sum of a column over the sum of its `weight`, or over its rows. Rows where it is null do not count.

    A `rate` is a share of cases, a `root` is the square root of a mean, and a `ratio` has its rows for its n.
    """

    title: str
    meaning: str
    kind: Literal["rate", "mean", "root", "ratio"] = "rate"
    weight: str | None = None
    digits: int = 2

    def show(self, value: float) -> str:
        return f"{value:z.{1 if self.kind == 'rate' else self.digits}{'%' if self.kind == 'rate' else 'f'}}"

    def interval(self, estimate: Estimate) -> str:
        if estimate.low is None or estimate.high is None:
            return "no interval"
        return f"{self.show(estimate.low)} to {self.show(estimate.high)}"

    def quote(self, estimate: Estimate) -> str:
        return f"{self.show(estimate.value)} ({self.interval(estimate)}, n = {estimate.n:,})"


@dataclass(frozen=True)
class Breakdown:
    """A column of small whole numbers to split measures by."""

    title: str
    label: Callable[[int], str] = str


@dataclass(frozen=True)
class Observations:
    """Rows with a `player`, `game_id` and `hand_id`. `by` maps each breakdown, or "" for none, to its measures.

    The `running` columns are also added up in the order of a `time` column, for a chart of each player's progress.
    """

    rows: pl.DataFrame
    by: Mapping[str, Sequence[str]]
    running: Sequence[str] = ()


def cluster_sums(observed: Observations, measures: Mapping[str, Measure]) -> pl.DataFrame:
    """The sums for each player, and for everyone together under a null player."""
    rows = observed.rows.lazy().with_columns(pl.col("player").cast(pl.Categorical))
    games = observed.rows.group_by("player").agg(pl.col("game_id").n_unique())
    few = games.filter(pl.col("game_id") < ENOUGH_GAMES)["player"].cast(pl.String).to_list()
    plans = []
    for by, names in observed.by.items():
        wanted = {name: measures[name] for name in names}
        plans.append(_sums(rows, wanted, by, "game_id", pooled=True))
        if few:
            pooled = observed.rows["game_id"].n_unique() < ENOUGH_GAMES
            plans.append(_sums(rows.filter(pl.col("player").is_in(few)), wanted, by, "hand_id", pooled))
    return pl.concat(pl.collect_all(plans, engine="in-memory"))


@lru_cache(maxsize=256)
def _aggregates(name: str, measure: Measure) -> tuple[list[pl.Expr], pl.Expr]:
    """A measure's totals within a cluster, and their moments over the clusters."""
    counted = pl.col(name).count()
    weight = pl.col(measure.weight).sum() if measure.weight else counted
    totals = {"y": pl.col(name).sum(), "w": weight, "n": counted if measure.kind == "ratio" else weight}
    y, w, n = (pl.col(f"{name}.{part}") for part in totals)
    sums = {"n": n, "y": y, "w": w, "clusters": (n > 0).cast(pl.Float64), "yy": y * y, "yw": y * w, "ww": w * w}
    return (
        [total.cast(pl.Float64).alias(f"{name}.{part}") for part, total in totals.items()],
        pl.struct(one.sum().alias(key) for key, one in sums.items()).alias(name),
    )


def _sums(rows: pl.LazyFrame, measures: Mapping[str, Measure], by: str, cluster: str, pooled: bool) -> pl.LazyFrame:
    totals, moments = zip(*starmap(_aggregates, measures.items()), strict=True)
    levels = rows.with_columns(level=(pl.col(by) if by else pl.lit(0)).cast(pl.Int32)).drop_nulls("level")
    clusters = levels.group_by("player", "level", cluster).agg(chain(*totals))
    if pooled:
        everyone = clusters.group_by("level", cluster).agg(pl.exclude("player").sum())
        clusters = pl.concat([clusters, everyone], how="diagonal")
    return (
        clusters.group_by("player", "level")
        .agg(moments)
        .unpivot(index=["player", "level"], variable_name="measure")
        .unnest("value")
        .filter(pl.col("n") > 0)
        .with_columns(pl.col("player").cast(pl.String), by=pl.lit(by), cluster=pl.lit(cluster))
    )


def merged(sums: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(sums).group_by(*KEYS, "cluster").agg(pl.all().sum())


def estimates(sums: pl.DataFrame, measures: Mapping[str, Measure]) -> pl.DataFrame:
    """A row for each of `KEYS`, with its `n`, `value`, `low` and `high`."""
    hands = sums.filter(cluster="hand_id").select(
        *KEYS, *(pl.col(name).alias(f"hand_{name}") for name in ("n", *_MOMENTS))
    )
    rows = sums.filter(pl.col("w") > 0, cluster="game_id").join(hands, on=KEYS, how="left", nulls_equal=True)
    mean = pl.col("y") / pl.col("w")

    def variance(prefix: str) -> pl.Expr:
        clusters, yy, yw, ww = (pl.col(prefix + name) for name in _MOMENTS)
        spread = (yy - 2 * mean * yw + mean**2 * ww).clip(0)
        return pl.when(clusters > 1).then(clusters / (clusters - 1) * spread / pl.col("w") ** 2)

    by_hand = (pl.col("clusters") < ENOUGH_GAMES) & (pl.col("hand_n") == pl.col("n")).fill_null(False)
    rows = rows.with_columns(
        value=mean,
        variance=pl.when(by_hand).then(pl.max_horizontal(variance(""), variance("hand_"))).otherwise(variance("")),
        freedom=pl.when(by_hand).then("hand_clusters").otherwise("clusters") - 1,
        kind=pl.col("measure").replace_strict(
            {name: one.kind for name, one in measures.items()}, return_dtype=pl.String
        ),
    )
    return _with_intervals(rows).select(*KEYS, pl.col("n").round().cast(pl.Int64), "value", "low", "high").sort(KEYS)


def _with_intervals(rows: pl.DataFrame) -> pl.DataFrame:
    value, variance, t, n = pl.col("value"), pl.col("variance"), pl.col("t"), pl.col("n")
    rows = rows.with_columns(t=pl.Series(t_quantile(rows["freedom"].to_numpy()), nan_to_null=True))
    # Wilson's interval, on the number of independent cases that would give this spread.
    cases = pl.when(variance > 1e-15).then(pl.min_horizontal(n, value * (1 - value) / variance)).otherwise(n)
    centre = (value + t**2 / (2 * cases)) / (1 + t**2 / cases)
    reach = t * ((value * (1 - value)).clip(0) / cases + t**2 / (4 * cases**2)).sqrt() / (1 + t**2 / cases)
    rate, root = pl.col("kind") == "rate", pl.col("kind") == "root"
    rows = rows.with_columns(
        low=pl.when(rate).then((centre - reach).clip(0, value)).otherwise(value - t * variance.sqrt()),
        high=pl.when(rate).then((centre + reach).clip(value, 1)).otherwise(value + t * variance.sqrt()),
    )
    figures = pl.col("value", "low", "high")
    return rows.with_columns(pl.when(root).then(figures.clip(0).sqrt()).otherwise(figures).name.keep())


def t_quantile(freedom: Any) -> Any:
    """How many standard errors a 95% interval reaches. NaN for no degree of freedom."""
    from scipy.special import stdtrit  # slow to import, and most workers never need it

    return stdtrit(np.where(freedom > 0, freedom, np.nan), 0.975)


def estimate(values: Any, games: Any, *, hands: Any = None, weights: Any = None, kind: Any = "mean") -> Estimate:
    """One estimate from arrays: `games` says which values belong together."""
    measures = {"y": Measure("", "", kind, None if weights is None else "w")}
    columns = {"y": values, "game_id": games, "hand_id": games if hands is None else hands}
    rows = pl.DataFrame(columns | ({} if weights is None else {"w": weights})).with_columns(player=pl.lit(""))
    row = estimates(cluster_sums(Observations(rows, {"": ["y"]}), measures), measures).row(0, named=True)
    return Estimate(row["n"], row["value"], row["low"], row["high"])


def area_under_curve(scores: Any, outcomes: Any, games: Any) -> Estimate | None:
    """The chance that a case that happened scores above one that did not, with DeLong's interval by game."""
    hits = int(outcomes.sum())
    if not 0 < hits < len(outcomes):
        return None
    rows = pl.DataFrame({"score": scores, "hit": outcomes.astype(bool), "game": games})
    others_below = pl.col("score").rank() - pl.col("score").rank().over("hit")
    misses = len(rows) - hits
    rows = rows.with_columns(share=pl.when("hit").then(others_below / misses).otherwise(1 - others_below / hits))
    area = float(rows.filter("hit")["share"].to_numpy().mean())
    influence = (pl.col("share") - area) / pl.when("hit").then(hits).otherwise(misses)
    by_game = rows.group_by("game").agg(influence.sum())["share"].to_numpy()
    if len(by_game) < ENOUGH_GAMES:
        by_game = rows.select(influence).to_series().to_numpy()
    reach = float(t_quantile(len(by_game) - 1) * np.sqrt((by_game**2).sum() * len(by_game) / (len(by_game) - 1)))
    return Estimate(len(rows), area, max(area - reach, 0), min(area + reach, 1))
