"""Cribbage's `Analysis` and `Ranking`."""

from stats.games.cribbage import findings, measures, observing
from stats.ratings.ranking import Ranking, by_winner
from stats.summary.analysis import Analysis

ANALYSIS = Analysis(
    measures=measures.MEASURES,
    breakdowns=measures.BREAKDOWNS,
    headline=("margin", "wins", "discard_loss", "crib_given", "conceded", "net_pegging"),
    observe=observing.observe,
    findings=findings.findings,
    habits=findings.habits,
    results=observing.margins,
    contested=("margin", "wins", "net_pegging"),
    most_hands_sampled=12_000,
)


RANKING = Ranking(by_winner)
