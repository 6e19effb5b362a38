"""Bytes to text, and text to numbered lines."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import polars as pl

from cardtable.runtime.documents import ENCODINGS

_COLOUR = re.compile("\x1b\\[[0-9;]*[A-Za-z]")
_MARKS = (("\ufeff", ""), ("\u200b", ""), ("\0", ""), ("\x1a", ""), ("\u00a0", " "))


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


def encoding_of(data: bytes) -> str | None:
    """The encoding of a text, or None for bytes that are not text."""
    import chardet

    # Colour codes, and the zeros that a crash leaves at the end of a file, are no sign of a binary file.
    data = (data.replace(bytes(8), b"") if 0 in data else data).replace(b"\x1b", b" ")
    return chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False)["encoding"]


def decode(data: bytes, encoding: str | None) -> str:
    """The text with LF line ends and composed accents, and without the marks that editors and terminals leave."""
    text = data.decode(encoding or "utf-8", "replace")
    for line_end in ("\r\n", "\r\n", "\r"):  # twice, for a file that was given Windows' line ends twice
        text = text.replace(line_end, "\n") if "\r" in text else text
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    for mark, plain in _MARKS:
        text = text.replace(mark, plain) if mark in text else text
    return unicodedata.normalize("NFC", text)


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
