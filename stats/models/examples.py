"""Examples from rows of a table: one for each row, or a group for each, such as the moves open at a decision."""

from collections.abc import Callable

import numpy as np
import polars as pl

from cardtable.runtime.records import Floats, Ints
from logparse.tables import numbers
from stats.models.regression import Examples


def singly(rows: pl.DataFrame, features: Floats, outcome: str) -> Examples:
    outcomes = rows[outcome].cast(pl.Float64).to_numpy()
    return Examples(features, outcomes, numbers(rows["game_id"]), numbers(rows["hand_id"]))


def grouped(positions: pl.DataFrame, width: int, most: int, fill: Callable[[Floats, Ints], int]) -> Examples:
    """Examples from a kernel that fills in up to `most` rows for each position, with its number and the outcome."""
    features, facts = np.empty((most * len(positions), width)), np.empty((most * len(positions), 2), np.int64)
    rows = fill(features, facts)
    places, outcomes = facts[:rows].T
    games, hands = (numbers(positions[name])[places] for name in ("game_id", "hand_id"))
    groups = np.cumsum(np.diff(places, prepend=-1) > 0) - 1
    return Examples(
        features[:rows], outcomes.astype(float), games, hands, groups, np.bincount(groups, outcomes).astype(float)
    )
