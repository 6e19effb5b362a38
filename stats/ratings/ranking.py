"""`Ranking`: how a game orders its players for the ratings."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from cardtable.games.registry import PerGame
from logparse.tables import EventTables


@dataclass(frozen=True)
class Ranking:
    """How a game's players are ordered for the ratings.

    `scores` gives a `score` by `hand_id` and `seat`. Their sums order a contest's players; a null leaves one out.

    `forfeits` gives those that the game's own logs record, with a penalty's columns.
    """

    scores: Callable[[EventTables], pl.DataFrame]
    forfeits: Callable[[EventTables], pl.DataFrame] = lambda tables: tables["penalties"].clear()


def by_winner(tables: EventTables) -> pl.DataFrame:
    """The scores of a game that is a race. One that was not finished is no contest."""
    ends = tables["game_ends"].select("hand_id", "winner").join(tables["seats"].select("hand_id", "seat"), on="hand_id")
    return ends.select("hand_id", "seat", score=pl.col("seat").eq_missing(pl.col("winner")))


RANKINGS = PerGame[Ranking](lambda parts: parts.ranking, Ranking, "ranking of its players")
