"""Gin's statistics and models."""

from stats.games.gin import clones, findings, measures, models, observing, proposals
from stats.summary.analysis import Analysis

ANALYSIS = Analysis(
    measures=measures.MEASURES,
    breakdowns=measures.BREAKDOWNS,
    headline=("margin", "wins", "picked_up", "fed_meld", "undercut_knocks", "readability"),
    observe=observing.observe,
    findings=findings.findings,
    models=models.MODELS,
    scores=measures.SCORES,
    evaluate=models.evaluate,
    propose=proposals.propose,
    cloning=clones.CLONING,
    most_hands_fitted=4000,
    rivalry=1.0,
    games_a_second=800,
)
