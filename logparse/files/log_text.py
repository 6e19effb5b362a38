"""The text of the logs that a format is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import polars as pl


@dataclass(frozen=True)
class LogText:
    """A log's text, or a block of it from `first_line` on; `head` is always the start of the file.

    `source` numbers the file among those being read, and `path` gives its players their names.
    """

    source: int
    path: PurePath
    text: str
    first_line: int = 1
    head: str = ""


def lines_of(logs: Sequence[LogText]) -> pl.DataFrame:
    """The `source`, `line` and `text` of each line that is not blank."""
    files = pl.DataFrame(
        [(log.source, log.first_line, log.text) for log in logs],
        schema={"source": pl.Int32, "line": pl.Int32, "text": pl.String},
        orient="row",
    )
    split = files.with_columns(pl.col("text").str.split("\n"))
    last = pl.col("line") + pl.col("text").list.len()
    numbered = split.with_columns(line=pl.int_ranges("line", last, dtype=pl.Int32))
    lines = numbered.explode("text", "line").with_columns(pl.col("text").str.strip_chars_end(" \t\f"))
    return lines.filter(pl.col("text") != "").select("source", "line", "text")
