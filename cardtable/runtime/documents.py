"""Reading a user's TOML or JSON file, within limits on its size and nesting."""

import json
import re
from pathlib import Path
from typing import Any

import rtoml

from cardtable.runtime.errors import UsageError

NARROW_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "cp1252")
ENCODINGS = (*NARROW_ENCODINGS, "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")

MOST_BYTES = 16 * 2**20
MOST_LEVELS = 16  # parts in a dotted key, and brackets within brackets
MOST_MARKS = 500_000  # dots, commas and opening brackets: one for each value or table, roughly

# A string may be left open, so that no attempt to match one fails after reading far ahead.
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#.*"
)
_LONG_KEY = re.compile(rf"\.(?:[^.,=\n\[\]{{}}]*+\.){{{MOST_LEVELS - 1}}}")
_BRACKET = re.compile(r"[\[\]{}]")


class LimitError(UsageError):
    """A document is past a limit. `line` counts from 1, and is None where the fault is the document's size."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.cause, self.line = cause, line


def read_document(path: Path) -> Any:
    """The content of a TOML file, or of a JSON one if its name ends in .json. Raises `UsageError` with the cause."""
    import chardet

    try:
        with path.open("rb") as file:
            check_size(len(data := file.read(MOST_BYTES + 1)))
    except OSError as error:
        raise UsageError(f"cannot be read: {error.strerror}") from None
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False)
    check_limits(text := data.decode(found["encoding"] or "utf-8", "replace"))
    try:
        return json.loads(text) if path.suffix.lower() == ".json" else rtoml.loads(text)
    except ValueError as error:
        raise UsageError(f"not {'JSON' if path.suffix.lower() == '.json' else 'TOML'}: {error}") from None


def check_size(size: int) -> None:
    """Raise `LimitError` if a document of so many bytes is too large to parse."""
    if size > MOST_BYTES:
        raise LimitError(f"it is over the limit of {MOST_BYTES // 2**20} MB")


def check_limits(text: str) -> None:
    """Raise `LimitError` if TOML or JSON text is too large or too deeply nested to parse. It need not be valid."""
    check_size(len(text))
    if text.count(".") < MOST_LEVELS and text.count("[") + text.count("{") <= MOST_LEVELS and len(text) <= MOST_MARKS:
        return
    too_many = LimitError(f"it is over the limit of about {MOST_MARKS:,} values")
    spans_lines = '"""' in text or "'''" in text
    bare, strings = _STRING_OR_COMMENT.subn(_line_ends_of if spans_lines else "", text, MOST_MARKS)
    if strings == MOST_MARKS or sum(map(bare.count, ".,[{")) > MOST_MARKS or bare.count("=") > MOST_MARKS:
        raise too_many
    if key := _LONG_KEY.search(bare):
        raise LimitError(f"a key is over the limit of {MOST_LEVELS} dotted parts", _line_of(key))
    depth = 0
    for bracket in _BRACKET.finditer(bare):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MOST_LEVELS:
            raise LimitError(f"brackets are nested past the limit of {MOST_LEVELS} deep", _line_of(bracket))
        if depth < 0:  # the parser stops here
            return


def _line_ends_of(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _line_of(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1
