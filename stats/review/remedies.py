"""For each leak, the rule of thumb that helps a clone of the player most, and what it gains on further deals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cardtable.players.entrants import Bundled
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.records import Floats
from cardtable.runtime.seeds import derive
from stats.estimation.estimates import estimate
from stats.review.coach import COACHES, RuleToTry
from stats.review.data import ReviewData
from stats.review.leaks import Leak, Remedy
from stats.tuning.method import TUNING_METHODS
from stats.tuning.simulation import Opponent, games_a_second, policy_scores

_FEWEST_DEALS = 20


def with_remedies(data: ReviewData, player: str, leaks: Sequence[Leak], rules: RuleSet, seconds: float) -> list[Leak]:
    """The leaks, with a remedy wherever the player has hands enough for a clone. It meets a clone of its opponents."""
    game, coach, strategy = data.game, COACHES[data.game], data.options.parameters[data.game]
    possible = [rule for rule in coach.rules_to_try if any(leak.fault in rule.faults for leak in leaks)]
    if not possible or not (own := data.clone(player, itself=True)):
        return list(leaks)
    policy = strategy.policy_of(own.clone)
    theirs = strategy.policy_of(rivals.clone) if (rivals := data.clone(player)) else strategy.policy
    opponent = Opponent(game, Bundled(game, "heuristic", theirs), rules)
    games = seconds * games_a_second(game, rules) / 2

    def gains(tried: Sequence[RuleToTry], purpose: int) -> dict[str, Floats]:
        policies, seed = [policy, *(rule.applied(policy) for rule in tried)], derive(data.options.seed, purpose) // 2
        each = max(int(games / len(policies)), _FEWEST_DEALS * rules.players)
        rivalry, workers = TUNING_METHODS[game].rivalry, data.options.workers
        without, *scores = policy_scores(policies, [opponent], each, seed, rivalry, workers)
        return {rule.text: (row - without) / coach.unit.games for rule, row in zip(tried, scores, strict=True)}

    first = gains(possible, 0)
    ranked = sorted(possible, key=lambda rule: -first[rule.text].mean())
    best = {leak.fault: rule for leak in leaks for rule in ranked[::-1] if leak.fault in rule.faults}
    measured = gains([rule for rule in ranked if rule in best.values()], 1)
    remedies = {text: Remedy(text, estimate(row, np.arange(len(row)))) for text, row in measured.items()}
    return [replace(leak, remedy=remedies[best[leak.fault].text]) if leak.fault in best else leak for leak in leaks]
