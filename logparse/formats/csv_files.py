"""Reading the rows of CSV logs, each file in its own dialect."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import polars as pl

from logparse.files.log_text import LogText, lines_of
from logparse.formats.detection import top_lines
from logparse.formats.interface import LINE
from logparse.formats.segments import explained
from logparse.grammar import Lines, ParsedLines
from logparse.grammar.delimited import Dialect, Rows, is_blank_row
from logparse.pipeline.problems import Cause, Diagnostics

T = TypeVar("T")

_MOST_LINES_A_ROW = 200
_LABELLED = r"^```|^\W*\pL\pL"  # as a row of totals or of units starts


def read_rows(
    logs: Sequence[LogText], rows: Rows[T], data: re.Pattern[str], diagnostics: Diagnostics
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows that fit, and those that do not with the reason. `data` finds what tells a row from a title."""
    by_dialect: dict[Dialect, list[LogText]] = defaultdict(list, {rows.standard: []})
    first_rows, headers = {}, set()
    for log in logs:
        dialect, header, first_rows[log.source] = _layout(log.head, rows, data)
        if missing := rows.missing(dialect):
            cause = Cause(f"the header has no column named {' or '.join(missing)}")
            if log.first_line == 1:
                diagnostics.add(log.source, first_rows[log.source] - 1, "error", cause)
        else:
            by_dialect[dialect].append(log)
            headers.add(header.rstrip())
    good, bad = [], []
    for dialect, files in by_dialect.items():
        grammar = rows.lines(dialect)
        parsed = _read_whole_rows(grammar, lines_of(files), data)
        unread = parsed.rejected.filter(~is_blank_row(pl.col("text")), ~pl.col("text").is_in(list(headers)))
        title = pl.col("line") < pl.col("source").replace_strict(first_rows, return_dtype=pl.Int32)
        decoration = title | (pl.col("text").str.contains(_LABELLED) & ~_is_row_or_header(rows, data))
        diagnostics.stray(unread.filter(decoration))
        fitting, unread = _under_own_header(parsed[rows.kind], unread.filter(~decoration), rows, dialect, diagnostics)
        good.append(fitting.select("source", "line", *rows.columns))
        bad.append(explained(unread.with_columns(faulty=True), grammar))
    return _in_order(good), _in_order(bad)


def _read_whole_rows(grammar: Lines[object], lines: pl.DataFrame, data: re.Pattern[str]) -> ParsedLines:
    """Read the lines, with a space for each line end that is within a quoted cell."""
    parsed = grammar.read(lines)
    unclosed = parsed.rejected.filter(pl.col("text").str.count_matches('"', literal=True) % 2 == 1)
    if unclosed.is_empty():
        return parsed
    firsts: list[int] = []
    pieces: list[int] = []
    for first, source in (
        lines.with_row_index().join(unclosed, on=LINE, how="semi").select("index", "source").sort("index").rows()
    ):
        if not pieces or first > pieces[-1]:
            below = lines.slice(first, _MOST_LINES_A_ROW)
            length = _row_length((text for its, _, text in below.iter_rows() if its == source), data)
            firsts += [first] * length
            pieces += range(first, first + length)
    if not pieces:
        return parsed
    old = lines[pieces]
    whole = old.group_by(pl.Series("first", firsts), maintain_order=True).agg(
        pl.col(LINE).first(), pl.col("text").str.join(" ")
    )
    again = grammar.read(whole.drop("first"))

    def mended(rows: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
        return pl.concat([rows.join(old, on=LINE, how="anti"), new], how="diagonal_relaxed").sort(LINE)

    records = {kind: mended(rows, again[kind]) for kind, rows in parsed.records.items()}
    return ParsedLines(records, mended(parsed.rejected, again.rejected))


def _row_length(lines: Iterable[str], data: re.Pattern[str]) -> int:
    """How many lines it takes to close the quotes that the first opens, or 0 if they are never closed.

    Just one line of a row has `data`, so a quote that is lost by damage does not swallow the rows below it.
    """
    quotes = with_data = 0
    for length, line in enumerate(lines, 1):
        quotes, with_data = quotes + line.count('"'), with_data + bool(data.search(line))
        if with_data > 1:
            break
        if quotes % 2 == 0:
            return length
    return 0


def _is_row_or_header(rows: Rows[T], data: re.Pattern[str]) -> pl.Expr:
    return pl.col("text").str.contains(f"(?i){data.pattern}") | _names_most_columns(rows)


def _names_most_columns(rows: Rows[T]) -> pl.Expr:
    return pl.col("text").str.to_lowercase().str.count_matches("|".join(rows.columns)) > len(rows.columns) / 2


def _in_order(parts: list[pl.DataFrame]) -> pl.DataFrame:
    """The parts as one frame in the order of the lines. It is sorted only if need be, as a sort copies every row."""
    rows = pl.concat(parts)
    return rows if rows["source"].is_sorted() else rows.sort(LINE)


def _under_own_header(
    fitting: pl.DataFrame, unread: pl.DataFrame, rows: Rows[T], dialect: Dialect, diagnostics: Diagnostics
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Drop the headers that joining files leaves, and what follows one that has other columns."""
    likely = unread.filter(_names_most_columns(rows))
    dialects = {text: found for text in likely["text"].unique() if (found := rows.header(text))}
    if not dialects:
        return fitting, unread
    others = likely.filter(pl.col("text").is_in([text for text, found in dialects.items() if found != dialect]))
    others = others.unique("source", keep="first", maintain_order=True)
    message = "this header's columns differ from the first one's, so the rows below are not read: keep such files apart"
    diagnostics.report("error", others, lambda _: Cause(message))
    limits = dict(others.select("source", "line").rows())
    below = pl.col("line") > pl.col("source").replace_strict(limits, default=2**31 - 1, return_dtype=pl.Int32)
    unread = unread.filter(~pl.col("text").is_in(list(dialects)))
    for lost in (fitting, unread):
        diagnostics.count("broken", lost.filter(below))
    return fitting.filter(~below), unread.filter(~below)


def grammar_for(head: str, rows: Rows[Any], data: re.Pattern[str]) -> Lines[object]:
    dialect = _layout(head, rows, data)[0]
    return rows.lines(rows.standard if rows.missing(dialect) else dialect)


def _layout(text: str, rows: Rows[T], data: re.Pattern[str]) -> tuple[Dialect, str, int]:
    """A file's dialect, its header, and the line that its rows start on."""
    for number, line in enumerate(top_lines(text), 1):
        if dialect := rows.header(line):
            return dialect, line, number + 1
        if data.search(line):
            return rows.headless(line), "", number
    return rows.standard, "", 1
