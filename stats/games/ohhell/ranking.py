"""What ranks the players of a game of Oh Hell: their points."""

import polars as pl

from logparse.tables import Tables
from stats.ratings.ranking import Ranking


def scores(tables: Tables) -> pl.DataFrame:
    return tables["scores"].select("hand_id", "seat", score="points")


RANKING = Ranking(scores)
