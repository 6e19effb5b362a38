"""Finding the hands in a PHH file, which the TOML library reads, and the lines that they are on."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import rtoml

from logparse.problems import Cause

# These only tell places: where a hand is in a sound file, and where to go on after damage in another.
_HEADING = re.compile(r"""(?m)^[ \t]*\[\[?[ \t]*['"]?([^\[\]\n,'"]+?)['"]?[ \t]*\]\]?[ \t]*(?:#.*)?$""")
_KEY = r"""(?m)^[ \t]*['"]?{}['"]?[ \t]*="""
_ACTIONS = re.compile(_KEY.format("actions"))
_VARIANT = re.compile(r"""(?m)(?:^[ \t]*['"]?|(?<=[\]'"\d]))variant['"]?[ \t]*=[ \t]*['"]""")
_ERROR = re.compile(r"(.*?)(?: at line (\d+) column (\d+))?", re.DOTALL)


@dataclass(frozen=True)
class Document:
    """One hand's `fields`, and its `text`, which starts on `line`."""

    fields: Mapping[str, object]
    line: int
    text: str

    def line_of(self, key: str) -> int:
        found = re.search(_KEY.format(re.escape(key)), self.text)
        return self.line + (self.text.count("\n", 0, found.start()) if found else 0)

    def action_lines(self, actions: Sequence[str]) -> list[int]:
        found = _ACTIONS.search(self.text)
        at = found.start() if found else 0
        line, end = self.line + self.text.count("\n", 0, at), self.text.find("\n", at)
        if not found or end < 0 or self.text[end - 1] == "]":
            return [line] * len(actions)
        lines = []
        for action in actions:
            start = max(self.text.find(action, at), at)
            line, at = line + self.text.count("\n", at, start), start + len(action)
            lines.append(line)
        return lines


@dataclass(frozen=True)
class NotToml:
    """Text that the TOML library refuses. Unless it `is_a_hand`, it is a title or some other stray text."""

    line: int
    cause: Cause
    is_a_hand: bool
    lines: Sequence[int]  # all that are not blank


def documents(text: str, line: int) -> Iterator[Document | NotToml]:
    """The hands in a text that starts on `line`.

    If it is not TOML as a whole, because it is damaged or files were joined, each part of it is read by itself.
    """
    try:
        content = rtoml.loads(text)
    except rtoml.TomlParsingError as error:
        starts = _starts(_HEADING, text) or _starts(_VARIANT, text) or _starts(re.compile("(?m)^```"), text)
        if not starts:
            yield _not_toml(text, line, str(error))
        for start, end in pairwise([0, *starts, len(text)] if starts else []):
            yield from documents(text[start:end], line)
            line += text.count("\n", start, end)
    else:
        yield from _located(list(_hands_in(content, "")), text, line)


def _starts(pattern: re.Pattern[str], text: str) -> list[int]:
    """Where the pattern is found, but for where it belongs to the start of the text."""
    starts = [found.start() for found in pattern.finditer(text)]
    has_heading = pattern is _VARIANT and starts and (_HEADING.match(text) or "=" in text[: starts[0]])
    return [start for start in starts[bool(has_heading) :] if start]


def _hands_in(content: object, name: str) -> Iterator[tuple[str, Mapping[str, object]]]:
    """Each table that is a hand, with its name."""
    if isinstance(content, list):
        for table in content:
            yield from _hands_in(table, name)
    elif isinstance(content, dict) and ("variant" in content or "actions" in content):
        yield name, content
        # A `.phhs` file may have been joined to the end of a `.phh`.
        later = {key: table for key, table in content.items() if type(table) is dict and not key.startswith("_")}
        yield from _hands_in(later, name) if later else ()
    elif isinstance(content, dict):
        for key, table in content.items():
            yield from _hands_in(table, f"{name}.{key}" if name else key)


def _located(hands: list[tuple[str, Mapping[str, object]]], text: str, line: int) -> Iterator[Document]:
    """Each hand with its own part of the text. One that has no heading gets a line of its own."""
    headings: dict[str, list[int]] = {}
    for found in reversed(list(_HEADING.finditer(text))):
        headings.setdefault(found[1], []).append(found.start())
    starts = [0]
    for place, (name, _) in enumerate(hands):
        following = text.find("\n", starts[-1]) + 1 if place else 0
        starts.append(max(headings[name].pop() if headings.get(name) else 0, following, starts[-1]))
    for (_, fields), (before, start), end in zip(hands, pairwise(starts), [*starts[2:], len(text)], strict=False):
        line += text.count("\n", before, start)
        yield Document(fields, line, text[start:end])


def _not_toml(text: str, line: int, error: str) -> NotToml:
    parts = _ERROR.fullmatch(error)
    assert parts
    at = line + min(int(parts[2] or 1) - 1, text.rstrip().count("\n"))
    lines = [number for number, words in enumerate(text.split("\n"), line) if words.strip()]
    is_a_hand = "variant" in text or "actions" in text
    return NotToml(at, Cause(f"this is not TOML: {parts[1]}", int(parts[3] or 1)), is_a_hand, lines)
