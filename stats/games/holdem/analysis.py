"""Hold'em's `Analysis` and `Ranking`."""

import polars as pl

from logparse.tables import EventTables
from stats.games.holdem import findings, measures, observing, ranges, stakes
from stats.ratings.ranking import Ranking
from stats.summary.analysis import Analysis

ANALYSIS = Analysis(
    measures=measures.MEASURES | ranges.MEASURES,
    breakdowns=measures.BREAKDOWNS | ranges.BREAKDOWNS,
    headline=("big_blinds_per_100", "vpip", "pfr", "three_bet", "aggression", "went_to_showdown"),
    observe=observing.observe,
    findings=findings.findings,
    habits=findings.habits,
    results=observing.results,
    positions=observing.positions,
    contested=("big_blinds_per_100", "adjusted_per_100", "all_in_luck", "won_after_flop", "won_at_showdown"),
    most_hands_sampled=20_000,
    totals=measures.TOTALS,
    kind=stakes.KIND,
)


def scores(tables: EventTables) -> pl.DataFrame:
    blinds = tables["deals"].filter(pl.col("big_blind") > 0).select("hand_id", "big_blind")
    rows = tables["results"].drop_nulls("net").join(blinds, on="hand_id")
    return rows.select("hand_id", "seat", score=pl.col("net").cast(pl.Float64) / pl.col("big_blind").cast(pl.Float64))


RANKING = Ranking(scores)
