"""Hold'em's `TuningMethod`, with the policies that it proposes from the logs."""

import numpy as np

from cardtable.games.holdem.players.strategy import HoldemModels, HoldemPolicy
from logparse.tables import EventTables
from stats.games.holdem import clones, models, rules
from stats.tuning.method import TuningMethod

# Added to the margins for a raise, a call and a bluff: to press those who fold, to pay off less, and to pay off more.
_STYLES = ((0.03, 0.0, 0.12), (0.0, -0.04, 0.0), (0.0, 0.04, -0.12))


def propose(
    policy: HoldemPolicy, fitted: HoldemModels, _tables: EventTables, _player: str | None
) -> list[HoldemPolicy]:
    """Propose policies that expect the logs' play, or go half way to it, or expect as before, in a few styles."""
    if policy.triples == HoldemPolicy().triples:  # which only ever call, so that no weight would matter
        policy = policy.by_the_book()
    halfway = policy.expected.with_vector((policy.expected.vector() + fitted.limit.vector()) / 2)
    informed = [policy.model_copy(update={"expected": expected}) for expected in (fitted.limit, halfway)]
    return [*informed, *(_shifted(policy, style) for style in _STYLES), policy]


def _shifted(policy: HoldemPolicy, style: tuple[float, float, float]) -> HoldemPolicy:
    changes = {}
    for name, shift in zip(("raising", "calling", "bluffing"), style, strict=True):
        margin = getattr(policy, name)
        bases = np.repeat([key == "base" for key, _ in margin], 3)
        changes[name] = margin.with_vector(margin.vector() + shift * bases)
    return policy.model_copy(update=changes)


TUNING = TuningMethod(
    models=models.MODELS,
    scores=models.SCORES,
    evaluate=models.evaluate,
    propose=propose,
    cloning=clones.CLONING,
    rivalry=0.0,
    games_a_second=4000,
    programs_games_a_second=1000,
    gain_unit="big blinds per 100",
    gain_scale=lambda its_rules: 100 / its_rules.big_blind,
    logged_rules=rules.logged_rules,
    general_opponents=("heuristic", "tight"),  # the baseline only calls
    table_size_varies=True,
)
