"""`Analysis`: a game's measures, findings, models and tuning."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

from cardtable.games.registry import PerGame
from cardtable.runtime.jit import Floats
from logparse.tables import Tables
from stats.estimation.estimates import Breakdown, Estimate, Measure, Observations
from stats.models.regression import Examples


@dataclass(frozen=True)
class Model:
    """A section of the parameter file's `models`.

    `examples` takes only the given player's seats, if there is one. Of the other models it may use the one that this
    `builds_on`, which is listed earlier.
    """

    key: str
    title: str
    examples: Callable[[Tables, Any, str | None], Examples]
    fit: Callable[[Examples, Floats], Floats]
    predict: Callable[[Examples, Floats], Floats]
    builds_on: str | None = None


@dataclass(frozen=True)
class Cloning:
    """`decisions` gives the logged choices, with their `rows` and a `where` to pick some."""

    decisions: Callable[[Tables], Any]
    fit: Callable[[Any, Any], Any]  # from decisions and the strategy, a clone
    agreement: Callable[[Any, Any], pl.DataFrame]  # under a policy: each decision's `agrees`, `game_id` and `hand_id`
    fewest_hands: int


class Finding(NamedTuple):
    """A sentence worth reading. `weight` runs from 0 to 1 and orders them."""

    weight: float
    sentence: str
    player: str | None = None


@dataclass(frozen=True)
class Analysis:
    """`observe` gives each player's totals and what the measures are taken over. It may judge the models on the given
    share of the games alone.

    `propose` makes policies from the starting one, the fitted models and the logs. Tuning raises a player's score
    less `rivalry` times its opponents' mean, and a second of its budget buys `games_a_second` games.
    """

    measures: Mapping[str, Measure]
    breakdowns: Mapping[str, Breakdown]
    headline: Sequence[str]
    observe: Callable[[Tables, Any, float], tuple[pl.DataFrame, Sequence[Observations]]]
    findings: Callable[[Any], Iterable[Finding]]
    models: Sequence[Model]
    scores: Mapping[str, Measure]
    evaluate: Callable[[Tables, Any], Mapping[str, Estimate | None]]
    propose: Callable[[Any, Any, Tables, str | None], Sequence[Any]]
    cloning: Cloning
    most_hands_fitted: int
    rivalry: float
    games_a_second: int
    gain_unit: str = "points a game"
    gain_scale: Callable[[Any], float] = lambda _rules: 1.0  # from a game's score under some rules to that unit
    # Each hand's `hand_id`, and its `rules` as a match takes them. A hand that no match could play is left out.
    logged_rules: Callable[[Tables], pl.DataFrame] = lambda tables: tables["deals"].select("hand_id", "rules")
    general_opponents: Sequence[str] = ("heuristic", "baseline")  # bundled players against whom a gain must hold
    # Each hand's level of the breakdown `kind`, from its row in `deals`. Hands of different kinds are never pooled.
    kind: pl.Expr | None = None
    table_size_varies: bool = False  # players come and go, and it is still the same game
    totals: Mapping[str, str] = field(default_factory=dict)  # the title of each column that is observed as `running`


def tenth(chance: pl.Expr) -> pl.Expr:
    """The band of a calibration chart that a chance falls in."""
    return (chance * 10).floor().clip(0, 9)


BY_TENTH = Breakdown("Predicted chance", lambda band: f"{10 * band}-{10 * band + 10}%")


ANALYSES = PerGame[Analysis](lambda parts: parts.analysis, "statistics")
