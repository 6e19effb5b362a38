"""Gin clones: the heuristic player's weights, fitted to someone's choices."""

from functools import partial

import numpy as np
import polars as pl

from cardtable.games.gin.players.heuristic import KnockCase, Upcard
from cardtable.games.gin.players.strategy import GinClone, GinPolicy, GinStrategy
from logparse.tables import EventTables
from stats.games.gin import clues
from stats.games.gin.positions import Position, positions_of
from stats.models.examples import grouped, singly
from stats.models.positions import Positions
from stats.models.regression import Examples, fit_choice, fit_logistic
from stats.tuning.method import Cloning

# A bot's choices are far more regular than cards are, so little shrinking is needed.
_PRIOR_ROWS = 0.5


def decisions(tables: EventTables) -> Positions[Position]:
    positions = positions_of(tables)
    calls = tables["calls"].filter(pl.col("kind") != "drop")["hand_id"]
    last = pl.col("turn") == pl.col("turn").max().over("hand_id")
    rows = positions.rows.with_columns(
        knocked=last & pl.col("hand_id").is_in(calls.implode()),
        may_knock=(pl.col("may_knock") == 1) & (pl.col("deadwood") > 0),
        offered=pl.col("offered") == 1,
    )
    return Positions(rows, positions.records)


def _cases(positions: Positions[Position], policy: GinPolicy) -> tuple[Examples, Examples]:
    """The draws at which the upcard was on offer, and the chances to knock short of gin."""
    rows = positions.rows
    draws, knocks = (np.empty((len(rows), len(case._fields))) for case in (Upcard, KnockCase))
    clues.draw_and_knock_features(positions.records, policy.record(), draws, knocks)
    return (
        singly(rows, draws, "pickup").where(rows["offered"].to_numpy()),
        singly(rows, knocks, "knocked").where(rows["may_knock"].to_numpy()),
    )


def fit(positions: Positions[Position], strategy: GinStrategy) -> GinClone:
    clone = GinClone()
    start = np.concatenate([clone.holding.vector(), clone.danger.vector()])
    fill = partial(clues.discard_options, positions.records, strategy.policy_of(clone).record())
    weights = fit_choice(grouped(positions.rows, len(start), 11, fill), start, _PRIOR_ROWS)
    holding, danger = np.split(weights, [len(clone.holding.vector())])
    clone = GinClone(holding=clone.holding.with_vector(holding), danger=clone.danger.with_vector(danger))
    draws, knocks = _cases(positions, strategy.policy_of(clone))
    draw = clone.draw.with_vector(fit_logistic(draws, clone.draw.vector() / 2, _PRIOR_ROWS / 10))
    knock = clone.knock.with_vector(fit_logistic(knocks, clone.knock.vector(), _PRIOR_ROWS / 10))
    return clone.model_copy(update={"draw": draw, "knock": knock})


def agreement(positions: Positions[Position], policy: GinPolicy) -> pl.DataFrame:
    clues.discard_agreement(positions.records, policy.record(), shares := np.empty(len(positions.rows)))
    parts = [positions.rows.select("game_id", "hand_id", agrees=shares)]
    for cases, weights in zip(_cases(positions, policy), (policy.draw, policy.knock), strict=True):
        agrees = (cases.features @ weights.vector() > 0) == cases.outcomes
        parts.append(pl.DataFrame({"game_id": cases.games, "hand_id": cases.hands, "agrees": agrees}))
    return pl.concat(parts, how="vertical_relaxed")


CLONING = Cloning(decisions, fit, agreement, fewest_hands=50)
