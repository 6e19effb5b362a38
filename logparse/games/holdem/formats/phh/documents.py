"""Load PHH text as TOML, and find the lines that its hands are on, which the TOML library does not give."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import rtoml

from cardtable.runtime.documents import LimitError, check_limits
from logparse.pipeline.problems import Cause

_REQUIRED = frozenset(("variant", "antes", "blinds_or_straddles", "starting_stacks", "actions"))

_NAME = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
# A file that lacked its last line end may have had another joined to it.
_HEADING = re.compile(
    rf"""(?m)\[(?<![^\s\]'"\d]\[)\[?[ \t]*({_NAME}(?:[ \t]*\.[ \t]*{_NAME})*+)[ \t]*\]\]?[ \t]*(?:#.*)?$"""
)
_KEY = re.compile(rf"""(?m)(?:^[ \t]*|(?<=[\]'"\d])(?=variant))({_NAME})[ \t]*[.=]""")
_STRING_OR_COMMENT = re.compile(
    r'''("""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{3,5}|'{3}(?:[^']++|'(?!''))*+'{3,5})|"(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?|#.*'''
)
_FENCE = re.compile(r"(?m)^```.*")


@dataclass
class Document:
    """One hand's TOML table, and the `text` that it is in, from `line` on."""

    line: int
    text: str
    fields: Mapping[str, object]

    def line_of(self, key: str) -> int:
        return self.line + self.text.count("\n", 0, self._offset_of(key))

    def action_lines(self, actions: list[str]) -> list[int]:
        at = self._offset_of("actions")
        line, end = self.line + self.text.count("\n", 0, at), self.text.find("\n", at)
        if end < 0 or self.text[end - 1] == "]":
            return [line] * len(actions)
        lines = []
        for action in actions:
            start = max(self.text.find(action, at), at)
            line, at = line + self.text.count("\n", at, start), start + len(action)
            lines.append(line)
        return lines

    def _offset_of(self, key: str) -> int:
        if (at := self.text.find(f"\n{key} =")) >= 0:
            return at + 1
        return next((found.start() for found in _KEY.finditer(self.text) if _unquoted(found[1]) == key), 0)


class NotToml(NamedTuple):
    """Lines that are not TOML. `cause` is at `line`, and is None if they do not look like a hand."""

    lines: list[int]
    line: int
    cause: Cause | None


def documents(text: str, line: int) -> Iterator[Document | NotToml]:
    """The hands of a text. If it does not load whole, it is loaded a hand at a time, so that damage costs only one."""
    try:
        yield from _load(text, line)
    except (rtoml.TomlParsingError, LimitError):
        for piece in _pieces(_FENCE.sub("", text)):
            try:
                yield from _load(piece, line)
            except (rtoml.TomlParsingError, LimitError) as error:
                yield _not_toml(piece, line, error)
            line += piece.count("\n")


def _load(text: str, line: int) -> Iterator[Document]:
    check_limits(text)
    hands = list(_hands(rtoml.loads(text), None))
    outline = _without_long_strings(text)
    starts = _starts(outline, [name for name, _ in hands])
    placed = sorted(zip(starts, (fields for _, fields in hands), strict=True), key=lambda hand: hand[0])
    before, taken = 0, 0
    for (start, fields), (end, _) in pairwise([*placed, (len(text), {})]):
        line, before = line + text.count("\n", before, start), start
        taken = max(line, taken + 1)  # a hand is known by its line, so two cannot share one
        yield Document(taken, outline[start:end], fields)


def _hands(value: object, name: str | None) -> Iterator[tuple[str | None, Mapping[str, object]]]:
    """The tables that have any of a hand's required fields, with their names. A name with `_` is a user's own."""
    if isinstance(value, list):
        for one in value:
            yield from _hands(one, name)
    elif isinstance(value, dict):
        if is_hand := not _REQUIRED.isdisjoint(value):
            yield name, value
        for key, one in value.items():
            if (not is_hand or (name is None and isinstance(one, dict))) and not key.startswith("_"):
                yield from _hands(one, key)


def _starts(outline: str, names: list[str | None]) -> list[int]:
    """Where each of the named tables starts: at its heading or, if it has none, at its first key."""
    if names == [None]:
        return [0]
    headings = _headings(outline)
    offsets: dict[str | None, deque[int]] = defaultdict(deque)
    for key in _KEY.finditer(outline, 0, headings[0][0] if headings else len(outline)):
        offsets[_unquoted(key[1])].append(key.start())
    for offset, path in headings:
        offsets[path[-1]].append(offset)
    return [offsets[name].popleft() if offsets[name] else 0 for name in names]


def _headings(outline: str) -> list[tuple[int, list[str]]]:
    """The offset and the dotted name of each table's heading, but for users' own tables."""
    found = []
    for heading in _HEADING.finditer(outline):
        before = outline[max(heading.start() - 80, 0) : heading.start()].rpartition("\n")[2]
        if not before.strip() or (not before[-1].isspace() and "#" not in before):
            path = [_unquoted(name) for name in re.findall(_NAME, heading[1])]
            found += [] if any(name.startswith("_") for name in path) else [(heading.start(), path)]
    return found


def _pieces(text: str) -> Iterator[str]:
    """The text, cut before each heading, after a title, and where a file was joined on."""
    outline, cuts = _without_long_strings(text), [0]
    for table, (start, end) in enumerate(pairwise([0, *(offset for offset, _ in _headings(outline)), len(text)])):
        cuts.append(start)
        seen: dict[str, None] = {}
        for found in _KEY.finditer(outline, start, end):
            key = _unquoted(found[1])
            if key in seen and key in ("variant", next(iter(seen))):
                cuts.append(found.start())
                seen = {}
            elif not seen and not table and key == "variant":
                cuts.append(found.start())
            seen[key] = None
    return (text[start:end] for start, end in pairwise([*cuts, len(text)]) if start < end)


def _not_toml(piece: str, line: int, error: Exception) -> NotToml:
    lines = [number for number, text in enumerate(piece.split("\n"), line) if text.strip()]
    if not any(_unquoted(key[1]) in _REQUIRED for key in _KEY.finditer(piece)) and "d dh " not in piece:
        return NotToml(lines, line, None)
    if isinstance(error, LimitError):
        return NotToml(lines, line + (error.line or 1) - 1, Cause(f"this hand is not read: {error.cause}"))
    words = str(error)
    place = re.search(r" at line (\d+) column (\d+)$", words)
    words, within, column = (words[: place.start()], int(place[1]), int(place[2])) if place else (words, 1, 1)
    return NotToml(lines, min(line + within - 1, lines[-1]), Cause(f"this is not TOML: {words}", column))


def _without_long_strings(text: str) -> str:
    """The text with its multi-line strings blanked, so that nothing in them passes for a heading or a key."""
    if '"""' not in text and "'''" not in text:
        return text
    return _STRING_OR_COMMENT.sub(lambda found: re.sub(".", " ", found[0]) if found[1] else found[0], text)


@lru_cache(maxsize=256)
def _unquoted(name: str) -> str:
    if name[0] in "'\"":
        with suppress(rtoml.TomlParsingError):
            return next(iter(rtoml.loads(f"{name} = 0")))
    return name
