"""What is measured of each Hearts player, and what ranks them."""

import polars as pl

from logparse.tables import EventTables
from stats.estimation.estimates import Breakdown, Measure, Observations
from stats.ratings.ranking import Ranking
from stats.summary.analysis import Analysis
from stats.summary.findings import leader_by_margin

MEASURES = {
    "margin": Measure("Margin a hand", "The points that an opponent took on average, less the player's own.", "mean"),
    "points": Measure("Points a hand", "Penalty points, of which fewer is better.", "mean"),
    "queen": Measure("Took the queen", "Hands in which the player took the queen of spades."),
    "moon": Measure("Shot the moon", "Hands in which the player took every point."),
}


def observe(tables: EventTables, _models: object, _share: float) -> tuple[pl.DataFrame, list[Observations]]:
    """Each player's counts, and a row for each seat with a column for each measure and breakdown."""
    seats = tables["seats"].select("hand_id", "seat", "player")
    rows = tables["scores"].join(seats, on=["hand_id", "seat"], maintain_order="left")
    rows = rows.join(tables["deals"].select("hand_id", "game_id", "passed_by"), on="hand_id", maintain_order="left")
    points = pl.col("points")
    rows = rows.with_columns(margin=(points.sum().over("hand_id") - points) / 3 - points)
    counts = rows.group_by("player").agg(hands=pl.len(), points=points.sum())
    return counts, [Observations(rows, {"": list(MEASURES), "passed_by": ["points"]})]


ANALYSIS = Analysis(
    measures=MEASURES,
    breakdowns={"passed_by": Breakdown("Cards passed", ("None", "Left", "Across", "Right").__getitem__)},
    headline=list(MEASURES),
    observe=observe,
    findings=leader_by_margin,
)
RANKING = Ranking(lambda tables: tables["scores"].select("hand_id", "seat", score=-pl.col("points")))
