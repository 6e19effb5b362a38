"""Put the rows of a PokerNow log in the order of play, and find their times."""

import polars as pl

from logparse.formats.times import read_times
from logparse.problems import Findings

# PokerNow's `order` is the Unix time in milliseconds, and two more digits.
_ORDERS_A_SECOND, _FIRST_ORDER, _LAST_ORDER = 10**5, 10**14, 10**15
_USUAL_TIME = r"^\d{4}-\d\d-\d\dT[\d:.]+Z$"
_HAND_MARK = r"(?i)^\s*--\s+(start|end)ing\s+hand\s+#([0-9]{1,15})"


def in_order(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows, oldest first and one table after another, numbered by `row`.

    `order` becomes a number, or null where a spreadsheet has rounded it.
    """
    order = rows["order"].cast(pl.Int64, strict=False)
    if order.null_count():
        order = rows["order"].str.replace_all(r"[.,]0{1,2}$|[.,' ]", "").cast(pl.Int64, strict=False)
    rows = rows.with_columns(order)
    files = [_file_in_order(file) for file in rows.partition_by("source")]
    return pl.concat(files or [rows], rechunk=True).with_row_index("row")


def times(rows: pl.DataFrame, findings: Findings) -> pl.Series:
    """Unix seconds. Where a spreadsheet has respelled `at`, and maybe moved it to another zone, `order` is used."""
    by_order = pl.col("order").is_between(_FIRST_ORDER, _LAST_ORDER) & ~pl.col("at").str.contains(_USUAL_TIME)
    by_order = by_order.fill_null(False)
    texts = rows.with_columns(at=pl.when(~by_order, pl.col("at") != "").then("at"))
    written = read_times(texts, "at", findings, usual="%Y-%m-%dT%H:%M:%S%.fZ")
    return rows.select(time=pl.when(by_order).then(pl.col("order") // _ORDERS_A_SECOND).otherwise(written)).to_series()


def _file_in_order(rows: pl.DataFrame) -> pl.DataFrame:
    """Of the ways that a file may be laid out, the one in which most hands follow on from each other."""
    steps = rows["order"].diff()
    rises, falls = int((steps > 0).sum()), int((steps < 0).sum())
    if len(rows) - 1 in (rises, falls):
        return rows if rises else rows.reverse()
    if rises + falls < len(rows) / 2:
        rows = rows.with_columns(order=pl.lit(None, pl.Int64))
        return min(rows.reverse(), rows, key=_breaks)

    rows = rows if rises > falls else rows.reverse()
    order = pl.col("order").forward_fill().backward_fill()
    # Downloads of one table share rows, and belong together. Those of tables that ran at the same time do not.
    one_table = rows.sort(order, maintain_order=True)
    several_tables = rows.with_columns(table=(order.diff() < 0).fill_null(False).cum_sum())
    again = pl.col("order").is_not_null() & ~pl.struct(pl.exclude("line", "at")).is_first_distinct()
    return min(one_table.filter(~again), several_tables.filter(~again).drop("table"), key=_breaks)


def _breaks(rows: pl.DataFrame) -> int:
    """How often the start or end of a hand is not the one that should come next."""
    marks = rows["entry"].filter(rows["entry"].str.contains(_HAND_MARK)).str.extract_groups(_HAND_MARK).struct
    places = 2 * marks["2"].cast(pl.Int64) + (marks["1"].str.to_lowercase() == "end")
    return int((places.diff() != 1).sum())
