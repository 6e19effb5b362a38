"""What a table of any log holds: its rows over time, and each column's commonest values."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

import polars as pl

from logparse.files.table_files import as_json

MOST_ROWS_COUNTED = 1_000_000  # past these, values are counted in an even sample
_COMMONEST, _LONGEST_VALUE, _MOST_PERIODS = 10, 300, 120
_PERIODS = {"second": 1, "10 seconds": 10, "minute": 60, "10 minutes": 600, "hour": 3600, "6 hours": 21_600}
_PERIODS |= {"day": 86_400, "week": 604_800, "30 days": 2_592_000, "365 days": 31_536_000}


class Column(NamedTuple):
    """One column's values. `span` is the least, the median and the greatest of a column of numbers."""

    name: str
    distinct: int
    missing: int
    commonest: list[tuple[str, int]]
    span: tuple[float, float, float] | None


class Timeline(NamedTuple):
    """The rows in each `period` of the times in a `column`, by the period's start."""

    column: str
    period: str
    length: timedelta
    counts: list[tuple[datetime, int]]


@dataclass(frozen=True)
class Profile:
    """What a table holds. Its `columns` are described from `counted` of its `rows`."""

    rows: int
    counted: int
    timeline: Timeline | None
    columns: list[Column]

    @classmethod
    def of(cls, table: pl.LazyFrame, rows: int) -> "Profile":
        schema, step = table.collect_schema(), max(-(-rows // MOST_ROWS_COUNTED), 1)
        time = next((name for name, dtype in schema.items() if dtype.base_type() in (pl.Datetime, pl.Date)), None)
        sample = table.gather_every(step)
        columns = [_column(sample.select(name).collect().to_series()) for name in schema if name not in ("line", time)]
        return cls(rows, -(-rows // step), _timeline(table, time) if time else None, columns if rows else [])


def _column(values: pl.Series) -> Column:
    as_text = as_json(pl.first()) if values.dtype.is_nested() else pl.first().cast(pl.String)
    texts = values.to_frame().select(text=as_text.str.head(_LONGEST_VALUE)).drop_nulls()
    counts = texts.group_by("text").len().sort("len", "text", descending=[True, False])
    span = None
    if values.dtype.is_numeric() and len(counts) > _COMMONEST:
        span = pl.DataFrame({"n": values}).select(least=pl.min("n"), median=pl.median("n"), most=pl.max("n")).row(0)
    return Column(values.name, len(counts), values.null_count(), counts.head(_COMMONEST).rows(), span)


def _timeline(table: pl.LazyFrame, column: str) -> Timeline | None:
    times = table.select(time=pl.col(column).cast(pl.Datetime("us")).dt.replace_time_zone(None)).drop_nulls()
    if (span := times.select(pl.max("time") - pl.min("time")).collect().item()) is None:
        return None
    period = next(
        (name for name, seconds in _PERIODS.items() if span.total_seconds() < seconds * _MOST_PERIODS), "365 days"
    )
    length = timedelta(seconds=_PERIODS[period])
    counts = times.group_by(pl.col("time").dt.truncate(length)).len().sort("time").collect()
    return Timeline(column, period, length, counts.rows())
