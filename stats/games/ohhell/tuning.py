"""Oh Hell's `TuningMethod`, with the policies that it proposes from the logs."""

from cardtable.games.ohhell.players.strategy import OhHellModels, OhHellPolicy
from logparse.tables import EventTables
from stats.games.ohhell import clones, measures, models
from stats.tuning.method import TuningMethod


def propose(
    policy: OhHellPolicy, fitted: OhHellModels, _tables: EventTables, _player: str | None
) -> list[OhHellPolicy]:
    """Propose policies that bid by what the cards were worth in the logs, or by values half way to that."""
    halfway = policy.tricks.with_vector((policy.tricks.vector() + fitted.tricks.vector()) / 2)
    return [policy.model_copy(update={"tricks": tricks}) for tricks in (fitted.tricks, halfway)]


TUNING = TuningMethod(
    models=models.MODELS,
    scores=measures.SCORES,
    evaluate=models.evaluate,
    propose=propose,
    cloning=clones.CLONING,
    rivalry=0.0,
    games_a_second=4000,
)
