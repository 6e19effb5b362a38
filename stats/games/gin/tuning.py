"""Gin's `TuningMethod`, with the policies that it proposes from the logs."""

import numpy as np
import polars as pl

from cardtable.games.gin.players.heuristic import Danger, Holding
from cardtable.games.gin.players.strategy import GinModels, GinPolicy
from logparse.tables import EventTables, numbers
from stats.games.gin import clones, clues, measures, models
from stats.games.gin.positions import positions_of
from stats.models.regression import Examples, fit_linear
from stats.tuning.method import TuningMethod

# A policy's scores are in points of deadwood, and one of those is worth about this much of a hand's result.
_POINTS_A_MERIT = 0.4
# Many, because a hand's discards all share one result, and that is mostly luck.
_PRIOR_DISCARDS = 5000


def propose(policy: GinPolicy, fitted: GinModels, tables: EventTables, player: str | None) -> list[GinPolicy]:
    """Propose a policy that believes the fitted models, and one that weighs discards by the points that followed."""
    believing = policy.model_copy(update={"hand": fitted.hand, "pickup": fitted.pickup})
    positions = positions_of(tables).of(player).where(pl.col("visible"))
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


TUNING = TuningMethod(
    models=models.MODELS,
    scores=measures.SCORES,
    evaluate=models.evaluate,
    propose=propose,
    cloning=clones.CLONING,
    rivalry=1.0,
    games_a_second=800,
)
