"""Cribbage's statistics and models."""

from stats.games.cribbage import clones, findings, measures, models, observing, proposals
from stats.summary.analysis import Analysis

ANALYSIS = Analysis(
    measures=measures.MEASURES,
    breakdowns=measures.BREAKDOWNS,
    headline=("margin", "wins", "discard_loss", "crib_given", "conceded", "net_pegging"),
    observe=observing.observe,
    findings=findings.findings,
    models=models.MODELS,
    scores=measures.SCORES,
    evaluate=models.evaluate,
    propose=proposals.propose,
    cloning=clones.CLONING,
    most_hands_fitted=12_000,
    rivalry=1.0,
    games_a_second=6000,
)
