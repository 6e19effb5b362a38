"""Means and rates with 95% intervals that allow for the hands of one game being alike."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from cardtable.runtime.records import Floats
from stats.estimation.student import t_quantile
from stats.estimation.sums import ENOUGH_GAMES, KEYS, MOMENTS, Term, sums_of

WHO = ["player", "game_id", "hand_id"]  # the columns that every observation has
MeasureKind: TypeAlias = Literal["rate", "mean", "root", "ratio"]
_FEWEST_ALIKE = 30  # equal values that show that there is no spread
_ROUNDING = 1e-13
_POWER = 0.84 / 1.96  # in half-widths of an interval: so far past its end, a difference is found four times in five


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure from `n` cases, with its 95% interval.

    `low` and `high` are None when there is no spread to judge by: a single hand or deal, or a few equal values.
    """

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
    """A figure that is estimated for each player.

    The sum of a column over the sum of its `weight`, or over its rows. Rows where it is null do not count.

    A `rate` is a share of cases, a `root` is the square root of a mean, and a `ratio` has its rows for its n.
    """

    title: str
    meaning: str
    kind: MeasureKind = "rate"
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
    """A column of small whole numbers to split measures by. If it `parts_kinds`, no level has hands of two kinds."""

    title: str
    label: Callable[[int], str] = str
    parts_kinds: bool = False


@dataclass(frozen=True)
class Observations:
    """The cases that measures are taken over.

    Rows with a `player`, `game_id` and `hand_id`. `by` maps each breakdown, or "" for none, to its measures.

    The `running` columns are also added up in the order of a `time` column, for a chart of each player's progress.
    """

    rows: pl.DataFrame
    by: Mapping[str, Sequence[str]]
    running: Sequence[str] = ()


def more_needed(difference: Estimate, games: int, strictness: float = 1.0) -> int | None:
    """About how many games, on top of the `games` that it rests on, would show a difference that is truly this large.

    Four times in five they would, in an interval `strictness` times as wide. None if it is zero or has no interval.
    """
    if difference.high is None or abs(difference.value) < _ROUNDING:
        return None
    widths = (difference.high - difference.value) / abs(difference.value)
    return 0 if strictness * widths < 1 else int(float(f"{games * (((strictness + _POWER) * widths) ** 2 - 1):.2g}"))


def cluster_sums(observed: Observations, measures: Mapping[str, Measure]) -> pl.DataFrame:
    """The sums for each player, and for everyone together under a null player."""
    weights = {name: measures[name].weight for names in observed.by.values() for name in names}
    terms = {name: Term(name, weight, measures[name].kind == "ratio") for name, weight in weights.items()}
    by = {breakdown: [terms[name] for name in names] for breakdown, names in observed.by.items()}
    return sums_of(observed.rows, by)


def estimates_of(observed: Observations, measures: Mapping[str, Measure]) -> pl.DataFrame:
    """The estimates from observations that are all at hand."""
    return estimates(cluster_sums(observed, measures), measures)


def estimates(sums: pl.DataFrame, measures: Mapping[str, Measure]) -> pl.DataFrame:
    """The estimates from cluster sums: a row for each of `KEYS`, with its `n`, `value`, `low` and `high`."""
    hands = sums.filter(cluster="hand_id").select(
        *KEYS, *(pl.col(name).alias(f"hand_{name}") for name in ("n", *MOMENTS))
    )
    rows = sums.filter(pl.col("w") > 0, cluster="game_id").join(hands, on=KEYS, how="left", nulls_equal=True)
    mean = pl.col("y") / pl.col("w")

    def variance(prefix: str) -> pl.Expr:
        clusters, yy, yw, ww = (pl.col(prefix + name) for name in MOMENTS)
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
    alike = (variance <= _ROUNDING * value**2) & (pl.col("freedom") + 1 < _FEWEST_ALIKE)
    error = pl.when(~alike).then(t * variance.sqrt())
    rows = rows.with_columns(
        low=pl.when(rate).then((centre - reach).clip(0, value)).otherwise(value - error),
        high=pl.when(rate).then((centre + reach).clip(value, 1)).otherwise(value + error),
    )
    figures = pl.col("value", "low", "high")
    return rows.with_columns(pl.when(root).then(figures.clip(0).sqrt()).otherwise(figures).name.keep())


def estimate(
    values: ArrayLike,
    games: ArrayLike,
    *,
    hands: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    kind: MeasureKind = "mean",
) -> Estimate:
    """One estimate from arrays: `games` says which values belong together."""
    measures = {"y": Measure("", "", kind, None if weights is None else "w")}
    columns = {"y": values, "game_id": games, "hand_id": games if hands is None else hands}
    rows = pl.DataFrame(columns | ({} if weights is None else {"w": weights})).with_columns(player=pl.lit(""))
    row = estimates_of(Observations(rows, {"": ["y"]}), measures).row(0, named=True)
    return Estimate(row["n"], row["value"], row["low"], row["high"])


def estimate_of(
    rows: pl.DataFrame, column: str, kind: MeasureKind = "mean", weights: str | None = None
) -> Estimate | None:
    """The estimate of a column, in rows that have a `game_id` and a `hand_id`. None if there are no rows."""
    if rows.is_empty():
        return None
    return estimate(
        rows[column], rows["game_id"], hands=rows["hand_id"], weights=rows[weights] if weights else None, kind=kind
    )


def mean_of(values: Floats) -> Estimate:
    """The mean of two or more independent values, with a 95% t-interval."""
    mean, reach = float(values.mean()), float(t_quantile(len(values) - 1) * values.std(ddof=1) / np.sqrt(len(values)))
    return Estimate(len(values), mean, mean - reach, mean + reach)


def area_under_curve(scores: ArrayLike, outcomes: Floats, games: ArrayLike) -> Estimate | None:
    """The chance that a case that happened scores above one that did not, with DeLong's interval by game."""
    hits = int(outcomes.sum())
    if not 0 < hits < len(outcomes):
        return None
    rows = pl.DataFrame({"score": scores, "hit": outcomes.astype(bool)})
    others_below = pl.col("score").rank() - pl.col("score").rank().over("hit")
    misses = len(rows) - hits
    rows = rows.with_columns(share=pl.when("hit").then(others_below / misses).otherwise(1 - others_below / hits))
    area = float(rows.filter("hit")["share"].to_numpy().mean())
    influence = (pl.col("share") - area) / pl.when("hit").then(hits).otherwise(misses)
    by_case = rows.select(influence).to_series().to_numpy()
    by_game = np.bincount(np.unique(games, return_inverse=True)[1], by_case)
    by_game = by_case if len(by_game) < ENOUGH_GAMES else by_game
    reach = float(t_quantile(len(by_game) - 1) * np.sqrt((by_game**2).sum() * len(by_game) / (len(by_game) - 1)))
    if not reach:
        return Estimate(len(rows), area, None, None)
    return Estimate(len(rows), area, max(area - reach, 0), min(area + reach, 1))
