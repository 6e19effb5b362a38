"""What ranks the players of a game of gin: reaching the target first."""

import polars as pl

from cardtable.games.gin.events import Ending
from cardtable.games.penalties import Fault
from logparse.tables import Tables
from stats.ratings.ranking import Ranking, by_winner


def forfeits(tables: Tables) -> pl.DataFrame:
    ended = tables["results"].filter(pl.col("ending") == str(Ending.FORFEIT))
    reason = "the engine ended the game for an illegal move"
    return ended.with_columns(seat=1 - pl.col("winner"), fault=pl.lit(str(Fault.ILLEGAL)), reason=pl.lit(reason))


RANKING = Ranking(by_winner, forfeits)
