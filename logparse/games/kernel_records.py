"""What the games' replays share in handing a transcript to a referee's kernels, and taking back what they find."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from cardtable.runtime.records import RecordArray, Row
from logparse.formats.interface import PLACE
from logparse.tables import numbers


def records_of(rows: pl.DataFrame, kind: type[Row], given: Iterable[str]) -> RecordArray[Row]:
    """A record for each row, with the `given` fields from its columns. The others are 0."""
    filled = kind.array(len(rows))
    for name in given:
        filled[name] = numbers(rows[name])
    return filled


def columns_of(records: RecordArray[Row], names: Iterable[str]) -> list[pl.Series]:
    return [pl.Series(name, np.ascontiguousarray(records[name])) for name in names]


def spans(steps: pl.DataFrame) -> pl.DataFrame:
    """Each hand's `first` step, and the one after its `last`."""
    return steps.with_row_index().group_by(PLACE).agg(first=pl.col("index").min(), last=pl.col("index").max() + 1)


def numbered(hands: pl.DataFrame) -> pl.DataFrame:
    return hands.with_columns(hand_id=pl.int_range(pl.len()), game_id=pl.struct("source", "game").rle_id())


def player_of_two(hands: pl.DataFrame) -> pl.Expr:
    """The name for a row's `hand_id` and `seat`."""
    first, second = (pl.lit(hands[f"player_{seat}"]).gather(pl.col("hand_id")) for seat in range(2))
    return pl.when(seat=0).then(first).otherwise(second)
