"""Oh Hell's `Analysis` and `Ranking`."""

import polars as pl

from logparse.tables import EventTables
from stats.games.ohhell import findings, measures, observing
from stats.games.ohhell.positions import with_cards
from stats.ratings.ranking import Ranking
from stats.summary.analysis import Analysis

ANALYSIS = Analysis(
    measures=measures.MEASURES,
    breakdowns=measures.BREAKDOWNS,
    headline=("points", "exact", "over", "under", "hook_cost"),
    observe=observing.observe,
    findings=findings.findings,
    habits=findings.habits,
    results=lambda tables: tables["scores"].select("hand_id", "seat", result="points"),
    contested=("wins",),
    most_hands_sampled=60_000,
    in_full=with_cards,
    not_in_full="with no cards, a claim, two decks or teams",
)


def scores(tables: EventTables) -> pl.DataFrame:
    return tables["scores"].select("hand_id", "seat", score="points")


RANKING = Ranking(scores)
