"""Gin's `Analysis` and `Ranking`."""

import polars as pl

from cardtable.games.gin.events import Ending
from cardtable.games.penalties import Fault
from logparse.tables import EventTables
from stats.games.gin import findings, measures, observing
from stats.ratings.ranking import Ranking, by_winner
from stats.summary.analysis import Analysis

ANALYSIS = Analysis(
    measures=measures.MEASURES,
    breakdowns=measures.BREAKDOWNS,
    headline=("margin", "wins", "picked_up", "fed_meld", "undercut_knocks", "readability"),
    observe=observing.observe,
    findings=findings.findings,
    habits=findings.habits,
    results=observing.margins,
    contested=("margin", "points", "wins", "knocks", "gins", "undercuts"),
    most_hands_sampled=4000,
)


def forfeits(tables: EventTables) -> pl.DataFrame:
    ended = tables["results"].filter(pl.col("ending") == str(Ending.FORFEIT))
    reason = "the engine ended the game for an illegal move"
    return ended.with_columns(seat=1 - pl.col("winner"), fault=pl.lit(str(Fault.ILLEGAL)), reason=pl.lit(reason))


RANKING = Ranking(by_winner, forfeits)
