"""Cribbage's `TuningMethod`, with the policies that it proposes from the logs."""

import numpy as np
import polars as pl

from cardtable.games.cribbage.players.discarding import RANK_PAIRS
from cardtable.games.cribbage.players.inference import likely_groups
from cardtable.games.cribbage.players.pegging import ALL_RANKS
from cardtable.games.cribbage.players.strategy import CribbageModels, CribbagePolicy
from cardtable.games.cribbage.scoring import JACK, copies, one, rank_points
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, WeightTree
from logparse.tables import EventTables
from stats.games.cribbage import clones, clues, measures, models
from stats.games.cribbage.positions import discards_of
from stats.models.examples import singly
from stats.models.positions import SEAT
from stats.models.regression import Examples, fit_linear
from stats.tuning.method import TuningMethod

# Many, because the pegging is mostly luck.
_PRIOR_HANDS = 500
# Every point counts as one, whether it is certain or expected.
_AT_FACE_VALUE = CribbagePolicy.model_validate(
    {
        "discard": {"bare_hand": 0.0, "expected_hand": 1.0},
        "foresight": {"reply": -1.0, "answer": 0.8, "go": 1.0, "their_go": -1.0},
    }
)


def propose(
    policy: CribbagePolicy, fitted: CribbageModels, tables: EventTables, player: str | None
) -> list[CribbagePolicy]:
    """Propose policies with crib tables for what these players lay away, and with what their kept cards pegged."""
    table = np.empty((2, len(RANK_PAIRS)))
    _fill_crib_tables(fitted.laid.record(), table)
    crib, examples = policy.crib.with_vector(table.ravel()), _pegging_examples(tables, player)
    return [
        start.model_copy(update={"crib": crib, "keep": keep})
        for start in (policy, _AT_FACE_VALUE)
        for keep in (start.keep, start.keep.with_vector(fit_linear(examples, start.keep.vector(), _PRIOR_HANDS)))
    ]


def _pegging_examples(tables: EventTables, player: str | None) -> Examples:
    """What each kept hand pegged less what it conceded, beyond the mean for its role."""
    pegged = tables["plays"].group_by(SEAT).agg(pl.col("points").sum(), plays=pl.len()).filter(plays=4)
    net = pegged.join(pegged.with_columns(seat=1 - pl.col("seat")), on=SEAT, suffix="_conceded")
    discards = discards_of(tables).of(player)
    rows = discards.rows.join(net, on=SEAT, how="left", maintain_order="left")
    gained = pl.col("points") - pl.col("points_conceded")
    rows = rows.with_columns(beyond=gained - gained.mean().over("role"))
    features = np.empty((len(rows), len(CribbagePolicy().keep.vector())))
    clues.kept_features(discards.records, features)
    return singly(rows, features, "beyond").where(rows["beyond"].is_not_null().to_numpy())


@kernel
def _fill_crib_tables(laying: WeightTree, table: Floats) -> None:
    for dealing in range(2):
        place = 0
        for high in range(13):
            for low in range(high + 1):
                laid, mean = one(low) + one(high), 0.0
                pairs, chances = likely_groups(ALL_RANKS - laid, as_int64(2), as_int64(0), laying, dealing == 0)
                for index, pair in enumerate(pairs):
                    mean += chances[index] * copies(laid + pair, as_int64(JACK)) / 4  # a jack is nobs one time in four
                    for starter in range(13):
                        left = copies(ALL_RANKS - laid - pair, starter)
                        mean += chances[index] * left / 48 * rank_points(laid + pair + one(starter))
                table[dealing, place], place = mean, place + 1


TUNING = TuningMethod(
    models=models.MODELS,
    scores=measures.SCORES,
    evaluate=models.evaluate,
    propose=propose,
    cloning=clones.CLONING,
    rivalry=1.0,
    games_a_second=6000,
    programs_games_a_second=40,
)
