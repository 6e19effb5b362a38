"""Gin's models: their examples in the logs, and their scores."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cardtable.games.gin.players.inference import HandClues, PickupClues
from cardtable.games.gin.players.sampling import WholeHand
from cardtable.games.gin.players.strategy import GinModels
from logparse.tables import EventTables
from stats.estimation.estimates import Estimate, area_under_curve
from stats.games.gin import clues
from stats.games.gin.positions import Position, positions_of
from stats.models.examples import grouped, singly
from stats.models.positions import Positions
from stats.models.regression import Examples, fit_choice, fit_logistic, predict_choice, predict_logistic
from stats.summary import hidden_cards
from stats.tuning.method import Model

_SAMPLES = 400  # whole hands for each position that `evaluate` judges


def judged(
    positions: Positions[Position], models: GinModels, samples: int = 0
) -> tuple[pl.DataFrame, NDArray[np.floating]]:
    """The positions' rows with the models' predictions and errors, and their calibration bands."""
    scores, bands = np.zeros((len(positions.rows), 4)), np.zeros((len(positions.rows), 10, 3), np.float32)
    clues.judge(positions.records, models.record(), samples, scores, bands)
    columns = dict(zip(("risk", "cards", "hand_brier", "blind_error"), scores.T, strict=True))
    return positions.rows.with_columns(**columns), bands


def _decisions(tables: EventTables, player: str | None, condition: pl.Expr) -> Positions[Position]:
    """All the positions or, with a player named, those in which that player is the opponent being read."""
    return positions_of(tables).where(condition if player is None else condition & (pl.col("opponent") == player))


def _hand_examples(tables: EventTables, _: GinModels, player: str | None) -> Examples:
    positions = _decisions(tables, player, pl.col("visible"))
    return grouped(positions.rows, len(HandClues._fields), 41, partial(clues.hand_features, positions.records))


def _whole_hand_examples(tables: EventTables, models: GinModels, player: str | None) -> Examples:
    positions = _decisions(tables, player, pl.col("visible"))
    fill = partial(clues.whole_hand_features, positions.records, models.record())
    examples = grouped(positions.rows, len(WholeHand._fields), clues.HANDS_COMPARED, fill)
    return replace(examples, offsets=-examples.features @ models.whole_hand.vector())


def _pickup_examples(tables: EventTables, models: GinModels, player: str | None) -> Examples:
    positions = _decisions(tables, player, pl.col("picked_up").is_not_null())
    features = np.empty((len(positions.rows), len(PickupClues._fields)))
    clues.pickup_features(positions.records, models.hand.record(), features)
    return singly(positions.rows, features, "picked_up")


MODELS = (
    Model("hand", "The opponent's cards", _hand_examples, fit_logistic, predict_logistic),
    Model("pickup", "Pickups", _pickup_examples, fit_logistic, predict_logistic, builds_on="hand"),
    Model("whole_hand", "Whole hands", _whole_hand_examples, fit_choice, predict_choice, builds_on="hand"),
)


def evaluate(tables: EventTables, models: GinModels) -> dict[str, Estimate | None]:
    rows, _ = judged(positions_of(tables), models, _SAMPLES)
    followed = rows.drop_nulls("picked_up")
    area = area_under_curve(followed["risk"], followed["picked_up"].to_numpy(), followed["game_id"])
    return hidden_cards.scores(rows.filter("visible")) | {"pickup_auc": area}
