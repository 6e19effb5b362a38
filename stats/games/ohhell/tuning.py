"""Oh Hell's `TuningMethod`, with the policies that it proposes from the logs."""

import numpy as np

from cardtable.games.ohhell.players.bidding import SPREAD
from cardtable.games.ohhell.players.strategy import OhHellModels, OhHellPolicy
from logparse.tables import EventTables
from stats.games.ohhell import clones, measures, models
from stats.tuning.method import TuningMethod

_USUAL_DOUBT = np.array([0.4, 0.3, 1.0])


def propose(
    policy: OhHellPolicy, fitted: OhHellModels, _tables: EventTables, _player: str | None
) -> list[OhHellPolicy]:
    """Propose policies that bid by what the cards were worth in the logs, or by values half way to that.

    If the policy bids the nearest number, whatever the scoring, so that small steps could not change that, more follow.
    """
    halfway = policy.tricks.with_vector((policy.tricks.vector() + fitted.tricks.vector()) / 2)
    doubts = [policy.doubt] + [policy.doubt.with_vector(_USUAL_DOUBT)] * bool(policy.doubt.vector()[SPREAD] <= 0)
    return [
        policy.model_copy(update={"tricks": tricks, "doubt": doubt})
        for doubt in doubts
        for tricks in (fitted.tricks, halfway)
    ]


TUNING = TuningMethod(
    models=models.MODELS,
    scores=measures.SCORES,
    evaluate=models.evaluate,
    propose=propose,
    cloning=clones.CLONING,
    rivalry=0.0,
    games_a_second=4000,
)
