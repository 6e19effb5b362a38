"""Hold'em's statistics and models."""

from stats.games.holdem import clones, findings, measures, models, observing, proposals, ranges, rules, stakes
from stats.summary.analysis import Analysis

ANALYSIS = Analysis(
    measures=measures.MEASURES | ranges.MEASURES,
    breakdowns=measures.BREAKDOWNS | ranges.BREAKDOWNS,
    headline=("big_blinds_per_100", "vpip", "pfr", "three_bet", "aggression", "went_to_showdown"),
    observe=observing.observe,
    findings=findings.findings,
    models=models.MODELS,
    scores=models.SCORES,
    evaluate=models.evaluate,
    propose=proposals.propose,
    cloning=clones.CLONING,
    most_hands_fitted=20_000,
    rivalry=0.0,
    games_a_second=4000,
    totals=measures.TOTALS,
    gain_unit="big blinds per 100",
    gain_scale=lambda its_rules: 100 / its_rules.big_blind,
    logged_rules=rules.logged_rules,
    general_opponents=("heuristic",),  # the baseline only calls
    kind=stakes.KIND,
    table_size_varies=True,
)
