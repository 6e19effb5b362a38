"""Logged decisions, as rows of a table and as records for kernels."""

from dataclasses import dataclass
from typing import Generic, Self

import polars as pl

from cardtable.runtime.records import RecordArray, Row

SEAT = ["hand_id", "seat"]


@dataclass(frozen=True)
class Positions(Generic[Row]):
    """Logged decisions.

    `records` are the `rows` as kernels take them. Each row has a `player`, `game_id`, `hand_id` and `seat`.
    """

    rows: pl.DataFrame
    records: RecordArray[Row]

    def where(self, condition: pl.Expr) -> Self:
        chosen = self.rows.select(pl.repeat(True, pl.len()) & condition.fill_null(False)).to_series()
        return type(self)(self.rows.filter(chosen), self.records[chosen.to_numpy()])

    def of(self, player: str | None) -> Self:
        """One player's decisions or, for None, everyone's."""
        return self if player is None else self.where(pl.col("player") == player)
