"""Oh Hell's statistics and models."""

from stats.games.ohhell import clones, findings, measures, models, observing, proposals
from stats.summary.analysis import Analysis

ANALYSIS = Analysis(
    measures=measures.MEASURES,
    breakdowns=measures.BREAKDOWNS,
    headline=("points", "exact", "over", "under", "hook_cost"),
    observe=observing.observe,
    findings=findings.findings,
    models=models.MODELS,
    scores=measures.SCORES,
    evaluate=models.evaluate,
    propose=proposals.propose,
    cloning=clones.CLONING,
    most_hands_fitted=60_000,
    rivalry=0.0,
    games_a_second=4000,
)
