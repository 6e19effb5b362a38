"""Rules of thumb for hold'em's leaks. Each moves the line between two moves, at one stage of the hand."""

from functools import partial

from cardtable.games.holdem.players.strategy import HoldemPolicy
from stats.review.coach import RuleToTry

_STAGES = ("before the flop", "on the flop and turn", "on the river")
_SHIFT = 1.5  # in log odds
# For each fault: the habit, which way it moves, and the rule.
_CHANGES = {
    "folds too much": ("folding", -1, "call with the best of the hands that are folded now"),
    "calls when it should fold": ("folding", 1, "fold the worst of the hands that call now"),
    "checks when it should bet": ("betting", 1, "bet the best of the hands that check now"),
    "bets when it should check": ("betting", -1, "check the worst of the hands that bet now"),
    "calls when it should raise": ("raising", 1, "raise the best of the hands that call now"),
    "raises too much": ("raising", -1, "only call with the worst of the hands that raise now"),
}


def _shifted(habit: str, stage: int, way: int, policy: HoldemPolicy) -> HoldemPolicy:
    """The clone with the move likelier or less so, and tied more closely to the strength of its hand."""
    table = getattr(policy.expected, habit)
    by_strength = (-1 if habit == "folding" else 1) * 2 * _SHIFT
    changes = {"base": way * _SHIFT - by_strength / 2, "strength": by_strength}
    weights = {
        key: tuple(weight + change * (place == stage) for place, weight in enumerate(getattr(table, key)))
        for key, change in changes.items()
    }
    expected = policy.expected.model_copy(update={habit: table.model_copy(update=weights)})
    return policy.model_copy(update={"expected": expected})


RULES_TO_TRY = tuple(
    RuleToTry(f"{words}, {rule}", (fault,), partial(_shifted, habit, stage, way))
    for fault, (habit, way, rule) in _CHANGES.items()
    for stage, words in enumerate(_STAGES)
)
