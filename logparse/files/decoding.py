"""Bytes to text, and text to numbered lines."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import polars as pl

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r\f\x1b"))
_SAMPLE = 4096
_COLOUR = re.compile("\x1b\\[[0-9;]*[A-Za-z]")
_MARKS = (("\ufeff", ""), ("\u200b", ""), ("\0", ""), ("\x1a", ""), ("\u00a0", " "))
_NOT_UTF8 = re.compile("[\udc80-\udcff]+")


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


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, told by a byte-order mark or by the zeros between letters."""
    head = head[:_SAMPLE]
    if head.isascii() and b"\0" not in head:
        return None
    for mark, encoding in _BOMS:
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 3 and min(even, odd) < len(head) / 20:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def is_text(head: bytes) -> bool:
    head = head[:_SAMPLE]
    return bool(wide_encoding(head)) or len(head.translate(None, _CONTROL_BYTES)) >= 0.97 * len(head)


def decode(data: bytes) -> str:
    """The text with LF line ends, and without marks that editors and terminals leave."""
    encoding = wide_encoding(data)
    try:
        # Not as final, so that a file cut off within a character is still UTF-8.
        text = data.decode(encoding, "replace") if encoding else codecs.utf_8_decode(data, "strict", False)[0]
    except UnicodeDecodeError:
        # Byte by byte, so that one foreign line does not garble the names in the rest.
        text = _NOT_UTF8.sub(_as_cp1252, data.decode("utf-8", "surrogateescape"))
    for line_end in ("\r\n", "\r\n", "\r"):  # twice, for a file that was given Windows' line ends twice
        text = text.replace(line_end, "\n") if "\r" in text else text
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    for mark, plain in _MARKS:
        text = text.replace(mark, plain) if mark in text else text
    return text


def _as_cp1252(found: re.Match[str]) -> str:
    return found[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")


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
