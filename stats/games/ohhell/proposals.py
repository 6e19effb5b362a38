"""Oh Hell policies that the logs suggest."""

from cardtable.games.ohhell.players.strategy import OhHellModels, OhHellPolicy
from logparse.tables import Tables


def propose(policy: OhHellPolicy, fitted: OhHellModels, _tables: Tables, _player: str | None) -> list[OhHellPolicy]:
    """Bid by what the cards were worth in the logs, or by values half way to that."""
    halfway = policy.tricks.with_vector((policy.tricks.vector() + fitted.tricks.vector()) / 2)
    return [policy.model_copy(update={"tricks": tricks}) for tricks in (fitted.tricks, halfway)]
