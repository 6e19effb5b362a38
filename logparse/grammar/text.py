"""Bytes to text, and text to numbered lines."""

import re
import unicodedata

import polars as pl

ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)

_COLOUR = re.compile("\x1b\\[[0-9;]*[A-Za-z]")
_MARKS = (("\ufeff", ""), ("\u200b", ""), ("\0", ""), ("\x1a", ""), ("\u00a0", " "))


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


def numbered_lines(text: str, first_line: int = 1) -> pl.DataFrame:
    """The `line` and `text` of each line."""
    lines = pl.Series("text", [text]).str.split("\n").explode().to_frame()
    return lines.select(line=pl.int_range(first_line, first_line + pl.len()), text="text")
