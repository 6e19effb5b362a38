"""Read the rows of PokerNow logs, put them in the order of play, and find their times."""

import re
from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from logparse.files.log_text import LogText
from logparse.formats.csv_files import read_rows
from logparse.formats.detection import top_lines
from logparse.formats.interface import LINE
from logparse.formats.times import read_times
from logparse.games.holdem.formats.pokernow.sentences import ROWS, ROWS_WITHOUT
from logparse.pipeline.problems import Diagnostics

# PokerNow's `order` is the Unix time in milliseconds, and two more digits.
_ORDERS_A_SECOND, _FIRST_ORDER, _LAST_ORDER = 10**5, 10**14, 10**15
_USUAL_TIME = r"^\d{4}-\d\d-\d\dT[\d:.]+Z$"
_DATA = re.compile(r"\d{4}-\d\d-\d\d[Tt]|\d{15}")
_HAND_MARK = r"(?i)^\s*--\s+(start|end)ing\s+hand\s+#([0-9]{1,15})"


def rows_of(logs: Sequence[LogText], diagnostics: Diagnostics) -> pl.DataFrame:
    """The rows in the order of their lines. One that is not CSV is `damaged`, and has its whole line as its `entry`."""
    by_missing_column: dict[str, list[LogText]] = defaultdict(list)
    for log in logs:
        header = next(filter(None, map(ROWS.header, top_lines(log.head))), ROWS.standard)
        by_missing_column["".join(ROWS.missing(header))].append(log)
    found = [pl.DataFrame(schema=dict.fromkeys(LINE, pl.Int32) | dict.fromkeys(ROWS.columns, pl.String))]
    for missing, files in by_missing_column.items():
        good, bad = read_rows(files, ROWS_WITHOUT.get(missing, ROWS), _DATA, diagnostics)
        found += [good, bad.select(*LINE, entry="text").with_columns(damaged=True)]
    rows = pl.concat(found, how="diagonal")
    return rows.sort(LINE) if sum(map(bool, map(len, found))) > 1 else rows


def in_order(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows, oldest first and one table after another, numbered by `row`.

    `order` becomes a number, or null where a spreadsheet has rounded it.
    """
    order = rows["order"].cast(pl.Int64, strict=False)
    respelled = order.is_null().arg_true()
    digits = rows["order"].gather(respelled).str.replace_all(r"[.,]0{1,2}$|[.,' ]", "")
    rows = rows.with_columns(order.scatter(respelled, digits.cast(pl.Int64, strict=False)))
    files = [_file_in_order(file) for file in rows.partition_by("source")]
    return pl.concat(files or [rows], rechunk=True).with_row_index("row")


def times(rows: pl.DataFrame, diagnostics: Diagnostics) -> pl.Series:
    """The rows' times in Unix seconds. Where a spreadsheet has respelled `at`, `order` is used."""
    by_order = pl.col("order").is_between(_FIRST_ORDER, _LAST_ORDER) & ~pl.col("at").fill_null("").str.contains(
        _USUAL_TIME
    )
    by_order = by_order.fill_null(False)
    texts = rows.with_columns(at=pl.when(~by_order, pl.col("at") != "").then("at"))
    written = read_times(texts, "at", diagnostics, usual="%Y-%m-%dT%H:%M:%S%.fZ")
    return rows.select(time=pl.when(by_order).then(pl.col("order") // _ORDERS_A_SECOND).otherwise(written)).to_series()


def _file_in_order(rows: pl.DataFrame) -> pl.DataFrame:
    """A file's rows in the order, of those that it may have, in which most hands follow on from each other."""
    steps = rows["order"].drop_nulls().diff()
    rises, falls = int((steps > 0).sum()), int((steps < 0).sum())
    if rises + falls < len(rows) / 2:
        rows = rows.with_columns(order=pl.lit(None, pl.Int64))
        return min(rows.reverse(), rows, key=_breaks)

    rows = rows if rises > falls else rows.reverse()
    if max(rises, falls) == len(steps) - 1:
        return rows
    order = pl.col("order").forward_fill().backward_fill()
    # Downloads of one table share rows, and belong together. Those of tables that ran at the same time do not.
    one_table = rows.sort(order, maintain_order=True)
    several_tables = rows.with_columns(table=(order.diff() < 0).fill_null(False).cum_sum())
    again = pl.col("order").is_not_null() & ~pl.struct(pl.exclude("line", "at", "damaged")).is_first_distinct()
    return min(one_table.filter(~again), several_tables.filter(~again).drop("table"), key=_breaks)


def _breaks(rows: pl.DataFrame) -> tuple[int, int]:
    """How often a hand's start is not followed by its end, and how often any start or end is not the next one due."""
    marks = rows["entry"].filter(rows["entry"].str.contains(_HAND_MARK)).str.extract_groups(_HAND_MARK).struct
    places = 2 * marks["2"].cast(pl.Int64) + (marks["1"].str.to_lowercase() == "end")
    broken = places.diff(-1) != -1
    return int(broken.filter(places % 2 == 0).sum()), int(broken.sum())
