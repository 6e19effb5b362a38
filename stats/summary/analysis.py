"""`Analysis`: a game's measures and findings."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

from cardtable.games.registry import PerGame
from logparse.tables import EventTables
from stats.estimation.estimates import Breakdown, Measure, Observations

if TYPE_CHECKING:
    from stats.summary.summaries import Summary


class Finding(NamedTuple):
    """A sentence worth reading. `weight` runs from 0 to 1 and orders them."""

    weight: float
    sentence: str
    player: str | None = None


@dataclass(frozen=True)
class Analysis:
    """What is measured of a game's players. The leaderboard shows the `headline` measures, ordered by the first.

    `observe` is given the tables, the parameter file's models, and the share of the games on which to judge those. It
    gives each player's counts, among them `hands`, and the rows that the measures are taken over.
    """

    measures: Mapping[str, Measure]
    breakdowns: Mapping[str, Breakdown]
    headline: Sequence[str]
    observe: Callable[[EventTables, Any, float], tuple[pl.DataFrame, Sequence[Observations]]]
    findings: "Callable[[Summary], Iterable[Finding]]" = lambda _: ()
    # Each seat's `result` by `hand_id` and `seat`. A game for money adds the columns that `listing` describes.
    results: Callable[[EventTables], pl.DataFrame] | None = None
    positions: Callable[[EventTables], pl.DataFrame] | None = None  # each seat's `position`, and if it is `as_hero`
    contested: Collection[str] = ()  # the measures in which one player's gain is another's loss
    habits: "Callable[[Summary, str], Iterable[str]]" = lambda *_: ()  # a player's, as rules: "bids 0 in 98% of hands"
    most_hands_sampled: int = 20_000  # to tune on and to review
    # Each hand's level of the breakdown `kind`, from its row in `deals`. Hands of different kinds are never pooled.
    kind: pl.Expr | None = None
    totals: Mapping[str, str] = field(default_factory=dict)  # the title of each column that is observed as `running`
    # The hands that can be reviewed and tuned on, and words for the others, which only count in the statistics.
    in_full: Callable[[EventTables], EventTables] = lambda tables: tables
    not_in_full: str = ""


def tenth(chance: pl.Expr) -> pl.Expr:
    """The band of a calibration chart that a chance falls in."""
    return (chance * 10).floor().clip(0, 9)


BY_TENTH = Breakdown("Predicted chance", lambda band: f"{10 * band}-{10 * band + 10}%")


ANALYSES = PerGame[Analysis](lambda parts: parts.analysis, Analysis, "statistics")
