"""`TuningMethod`: what a game must provide for its models to be fitted and its policy tuned."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self

import polars as pl
from typing_extensions import TypeVar

from cardtable.games.registry import PerGame
from cardtable.players.schema import Section
from cardtable.runtime.records import Floats
from logparse.tables import EventTables
from stats.estimation.estimates import Estimate, Measure
from stats.models.regression import Examples

Cases = TypeVar("Cases", default=Examples)


@dataclass(frozen=True)
class Model(Generic[Cases]):
    """One predictive model, whose weights are the section `key` of the parameter file's `models`.

    `examples` is given the tables, all the models and perhaps one player, whose seats alone it then takes. Of the other
    models it may use the one that this `builds_on`, which is listed earlier.
    """

    key: str
    title: str
    examples: Callable[[EventTables, Any, str | None], Cases]
    fit: Callable[[Cases, Floats], Floats]
    predict: Callable[[Cases, Floats], Floats]
    builds_on: str | None = None


class Decisions(Protocol):
    """Logged choices. Each of the `rows` has a `player`, a `game_id`, a `hand_id` and a `seat`."""

    @property
    def rows(self) -> pl.DataFrame: ...

    def where(self, condition: pl.Expr, /) -> Self: ...


@dataclass(frozen=True)
class Cloning:
    """How a player's clone is fitted, which takes at least `fewest_hands`.

    `fit` gives a clone from some decisions and the strategy. `agreement` is given decisions and a policy, and says of
    each decision whether the policy `agrees`, with its `game_id` and `hand_id`.
    """

    decisions: Callable[[EventTables], Decisions]
    fit: Callable[..., Section]
    agreement: Callable[..., pl.DataFrame]
    fewest_hands: int


@dataclass(frozen=True)
class TuningMethod:
    """A game's models, their `scores`, its clones and its search for a policy.

    `evaluate` scores the models on some tables. `propose` makes policies from the starting one, the fitted models, the
    tables and perhaps one player. Tuning raises a player's score less `rivalry` times its opponents' mean, and a second
    of its budget buys `games_a_second` games, or `programs_games_a_second` of a bot in its own process.
    """

    models: Sequence[Model[Any]]
    scores: Mapping[str, Measure]
    evaluate: Callable[..., Mapping[str, Estimate | None]]
    propose: Callable[..., Sequence[Section]]
    cloning: Cloning
    rivalry: float
    games_a_second: int
    programs_games_a_second: int = 15
    gain_unit: str = "points a game"
    gain_scale: Callable[[Any], float] = lambda _rules: 1.0  # from a game's score under some rules to that unit
    # Each hand's `hand_id`, and its `rules` as a match takes them. A hand that no match could play is left out.
    logged_rules: Callable[[EventTables], pl.DataFrame] = lambda tables: tables["deals"].select("hand_id", "rules")
    general_opponents: Sequence[str] = ("heuristic", "baseline")  # bundled players against whom a gain must hold
    table_size_varies: bool = False  # players come and go, and it is still the same game


TUNING_METHODS = PerGame[TuningMethod](lambda parts: parts.tuning, TuningMethod, "models or policy to tune")
