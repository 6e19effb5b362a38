"""Gin's models: their examples in the logs, and their scores."""

from functools import partial
from typing import Any

import numpy as np
import polars as pl

from cardtable.players.gin.heuristic import Danger, Holding
from cardtable.players.gin.inference import HandClues, PickupClues
from cardtable.players.gin.sampling import WholeHand
from cardtable.players.gin.strategy import GinModels, GinPolicy
from logparse.tables import Tables, numbers
from stats.analysis import Model
from stats.estimates import Estimate, area_under_curve, estimate
from stats.gin import clues
from stats.gin.positions import Positions, positions_of
from stats.grouping import grouped
from stats.regression import Examples, fit_choice, fit_linear, fit_logistic, predict_choice, predict_logistic

# A policy's merits are in points of deadwood, and one of those is worth about this much of a hand's result.
_POINTS_A_MERIT = 0.4
# Many, because a hand's discards all share one result, and that is mostly luck.
_PRIOR_DISCARDS = 5000
_SAMPLES = 400  # whole hands for each position that `evaluate` judges


def judged(positions: Positions, models: GinModels, samples: int = 0) -> tuple[pl.DataFrame, Any]:
    """The positions' rows with the models' predictions and errors, and their calibration bands."""
    scores, bands = np.zeros((len(positions.rows), 4)), np.zeros((len(positions.rows), 10, 3), np.float32)
    clues.judge(positions.records, models.record(), samples, scores, bands)
    columns = dict(zip(("risk", "cards", "hand_brier", "blind_error"), scores.T, strict=True))
    return positions.rows.with_columns(**columns), bands


def _decisions(tables: Tables, player: str | None, condition: pl.Expr) -> Positions:
    """With a player named, the positions in which that player is the opponent being read."""
    positions = positions_of(tables)
    if player is not None:
        seats = tables["seats"].filter(player=player).select(2 * pl.col("hand_id") + 1 - pl.col("seat")).to_series()
        condition &= (2 * pl.col("hand_id") + pl.col("seat")).is_in(seats.implode())
    return positions.where(condition)


def _hand_examples(tables: Tables, _: GinModels, player: str | None) -> Examples:
    positions = _decisions(tables, player, pl.col("visible"))
    return grouped(positions.rows, len(HandClues._fields), 41, partial(clues.hand_features, positions.records))


def _whole_hand_examples(tables: Tables, models: GinModels, player: str | None) -> Examples:
    positions = _decisions(tables, player, pl.col("visible"))
    fill = partial(clues.whole_hand_features, positions.records, models.hand.record())
    return grouped(positions.rows, len(WholeHand._fields), 32, fill)


def _pickup_examples(tables: Tables, models: GinModels, player: str | None) -> Examples:
    positions = _decisions(tables, player, pl.col("picked_up").is_not_null())
    features = np.empty((len(positions.rows), len(PickupClues._fields)))
    clues.pickup_features(positions.records, models.hand.record(), features)
    taken, games, hands = (numbers(positions.rows[name]) for name in ("picked_up", "game_id", "hand_id"))
    return Examples(features, taken.astype(float), games, hands)


MODELS = (
    Model("hand", "The opponent's cards", _hand_examples, fit_logistic, predict_logistic),
    Model("pickup", "Pickups", _pickup_examples, fit_logistic, predict_logistic),
    Model("whole_hand", "Whole hands", _whole_hand_examples, fit_choice, predict_choice),
)


def evaluate(tables: Tables, models: GinModels) -> dict[str, Estimate | None]:
    rows, _ = judged(positions_of(tables), models, _SAMPLES)
    visible, followed = rows.filter("visible"), rows.drop_nulls("picked_up")

    def error(column: str, over: str, kind: str = "mean") -> Estimate | None:
        if visible.is_empty():
            return None
        return estimate(visible[column], visible["game_id"], hands=visible["hand_id"], weights=visible[over], kind=kind)

    return {
        "hand_brier": error("hand_brier", "cards"),
        "uniform_brier": error("blind_error", "cards"),
        "brier_ratio": error("hand_brier", "blind_error", "ratio"),
        "pickup_auc": area_under_curve(followed["risk"], followed["picked_up"].to_numpy(), followed["game_id"]),
    }


def propose(policy: GinPolicy, fitted: GinModels, tables: Tables, player: str | None) -> list[GinPolicy]:
    """Believe the fitted models; and also weigh a discard's features by the points that followed them in the logs."""
    believing = policy.model_copy(update={"hand": fitted.hand, "pickup": fitted.pickup})
    positions = positions_of(tables).where(pl.col("visible") & (player is None or pl.col("player") == player))
    results = tables["results"].select("hand_id", "winner", "points")
    rows = positions.rows.join(results, on="hand_id", how="left", maintain_order="left")
    net = rows.select(pl.when(pl.col("winner") == pl.col("seat")).then("points").otherwise(-pl.col("points")))
    features = np.empty((len(rows), len(Holding._fields) + len(Danger._fields)))
    clues.discard_features(positions.records, believing.record(), features)

    # A discard is chosen among those of one turn, so what merely changes from turn to turn is taken out.
    columns = pl.DataFrame(np.column_stack([features, net.to_series()]), orient="row")
    centred = columns.select(pl.all() - pl.all().mean().over(pl.lit(rows["turn"].clip(1, 30)))).to_numpy()
    examples = Examples(centred[:, :-1], centred[:, -1], numbers(rows["game_id"]), numbers(rows["hand_id"]))
    start = np.concatenate([policy.holding.vector(), policy.danger.vector()])
    weights = fit_linear(examples, start * _POINTS_A_MERIT, _PRIOR_DISCARDS) / _POINTS_A_MERIT
    holding, danger = np.split(weights, [len(Holding._fields)])
    valued = {"holding": policy.holding.with_vector(holding), "danger": policy.danger.with_vector(danger)}
    # A player who never knocks is on a plateau that small steps cannot leave, however well knocking would now pay.
    eager = [believing.model_copy(update={"knock": GinPolicy().knock})] * (policy.knock != GinPolicy().knock)
    return [believing, believing.model_copy(update=valued), *eager]
