"""What points a hand come to in a game that ends at a target, and so ends sooner for a player who scores faster."""

import numpy as np

from cardtable.runtime.records import Floats

_RACES, _MOST_HANDS = 4000, 100


def share_that_counts(results: Floats, gain: float, target: int) -> float:
    """The share of `gain` times a game's hands by which the final margin would grow.

    `results` are a player's in hands that only one side scores in. The `gain` a hand is taken to come from winning
    more of them, and races are run on hands drawn from those.
    """
    won, lost = results[results > 0], results[results < 0]
    if gain <= 0 or not len(won) or not len(lost):
        return 1.0
    rng, shape, decided = np.random.default_rng(0), (_RACES, _MOST_HANDS), len(won) + len(lost)
    luck, gains, losses = rng.random(shape), rng.choice(won, shape), -rng.choice(lost, shape)

    def raced(chance: float) -> tuple[float, float]:
        own, other = (np.where(luck < chance, *points).cumsum(axis=1) for points in ((gains, 0), (0, losses)))
        last = np.minimum((np.maximum(own, other) < target).sum(axis=1), _MOST_HANDS - 1)
        return (own - other)[np.arange(_RACES), last].mean(), last.mean() + 1

    gain_if_decided, chance = gain * len(results) / decided, len(won) / decided
    before, hands = raced(chance)
    after, _ = raced(chance + gain_if_decided / (won.mean() - lost.mean()))
    return max(after - before, 0) / (gain_if_decided * hands) or 1.0
