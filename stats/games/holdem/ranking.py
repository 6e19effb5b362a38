"""What ranks the players of a run of hold'em hands: the big blinds that they won."""

import polars as pl

from logparse.tables import Tables
from stats.ratings.ranking import Ranking


def scores(tables: Tables) -> pl.DataFrame:
    blinds = tables["deals"].filter(pl.col("big_blind") > 0).select("hand_id", "big_blind")
    rows = tables["results"].drop_nulls("net").join(blinds, on="hand_id")
    return rows.select("hand_id", "seat", score=pl.col("net").cast(pl.Float64) / pl.col("big_blind").cast(pl.Float64))


RANKING = Ranking(scores)
