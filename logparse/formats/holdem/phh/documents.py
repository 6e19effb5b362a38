"""A file's hands, each read as TOML by itself, so that damage to one costs no other."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Any
from zoneinfo import ZoneInfo

import rtoml

from logparse.formats.holdem.signs import PHH_VARIANT
from logparse.holdem.transcript import MOST_MONEY, ONE, millionths

_TABLE = re.compile(r"\n[ \t]*\[[^\[\]\n,]+\][ \t]*(?:#.*)?$", re.MULTILINE)
_KEY = r"""^[ \t]*['"]?{}['"]?[ \t]*="""
_ACTIONS = re.compile(_KEY.format("actions"), re.MULTILINE)
_FENCE = re.compile(r"^```.*", re.MULTILINE)
_MOST = MOST_MONEY // ONE


class FieldError(ValueError):
    """A value that PHH does not allow."""

    def __init__(self, key: str, expected: str) -> None:
        super().__init__(f"expected `{key}` to be {expected}")
        self.key = key


@dataclass
class Document:
    """`line` is the first of `text`."""

    line: int
    text: str
    fields: dict[str, Any]

    def load(self) -> None:
        self.fields = rtoml.loads(self.text)
        while len(self.fields) == 1 and isinstance(table := next(iter(self.fields.values())), dict):
            self.fields = table

    def line_of(self, key: str) -> int:
        found = re.search(_KEY.format(key), self.text, re.MULTILINE)
        return self.line + (self.text.count("\n", 0, found.start()) if found else 0)

    def action_lines(self, actions: list[str]) -> list[int]:
        found = _ACTIONS.search(self.text)
        at = found.start() if found else 0
        line, end = self.line + self.text.count("\n", 0, at), self.text.find("\n", at)
        if end < 0 or self.text[end - 1] == "]":
            return [line] * len(actions)
        lines = []
        for action in actions:
            start = max(self.text.find(action, at), at)
            line, at = line + self.text.count("\n", at, start), start + len(action)
            lines.append(line)
        return lines

    def amount(self, key: str) -> int | None:
        return _amount(key, self.fields[key]) if key in self.fields else None

    def amounts(self, key: str, players: int | None = None) -> tuple[int | None, ...]:
        """One for each player. An infinite one stands for unknown."""
        values = self.fields.get(key)
        if isinstance(values, int | float) and players:
            values = [values] * players
        if not isinstance(values, list) or len(values) != (players or len(values)):
            raise FieldError(
                key, f"a list of {players} amounts, one for each player" if players else "a list of amounts"
            )
        try:
            return _amounts(key, *values)
        except TypeError:
            raise FieldError(key, "a list of amounts") from None

    def texts(self, key: str, players: int | None = None) -> list[str]:
        values = self.fields.get(key)
        if not isinstance(values, list) or set(map(type, values)) - {str} or len(values) != (players or len(values)):
            raise FieldError(
                key, f"a list of {players} strings, one for each player" if players else "a list of strings"
            )
        return values

    def seats(self, key: str, players: int) -> list[int]:
        """From a list of players' numbers, which may be absent."""
        values = self.fields.get(key, [])
        if not isinstance(values, list) or not all(type(one) is int and 1 <= one <= players for one in values):
            raise FieldError(key, "a list of players' numbers")
        return [player - 1 for player in values]

    def word(self, key: str) -> str | None:
        return str(self.fields[key]) if key in self.fields else None

    def time(self) -> int | None:
        """None unless the day is given. A zone that is not given, or not known, is taken as UTC."""
        if "day" not in self.fields:
            return None
        try:
            zone: Any = ZoneInfo(self.fields["time_zone"])
        except (KeyError, ValueError, TypeError, OSError):
            zone = UTC
        try:
            clock = self.fields.get("time", time())
            clock = time.fromisoformat(clock) if isinstance(clock, str) else clock
            day = datetime(self.fields["year"], self.fields["month"], self.fields["day"])
            return int(datetime.combine(day, clock, zone).timestamp())
        except (KeyError, ValueError, TypeError, OverflowError):
            return None


@lru_cache(maxsize=8, typed=True)  # the antes and blinds, and often the stacks, are those of the hand before
def _amounts(key: str, *values: object) -> tuple[int | None, ...]:
    return tuple([one * ONE if type(one) is int and abs(one) < _MOST else _amount(key, one) for one in values])


def _amount(key: str, value: object) -> int | None:
    if value == math.inf:
        return None
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < _MOST:
        raise FieldError(key, f"in numbers up to {_MOST - 1:,}, found {value!r}")
    # TOML's numbers are doubles, and the shortest spelling of one gives back the digits that were written.
    return millionths(Decimal(repr(value)))


def documents(text: str, line: int) -> Iterator[Document]:
    """Each table, or each of some files that were joined. They are yet to be loaded."""
    text = _FENCE.sub("", text) if "```" in text else text
    for start, end in pairwise([0, *(found.start() for found in _TABLE.finditer(f"\n{text}")), len(text)]):
        table = text[start:end]
        later = [found.start() for found in PHH_VARIANT.finditer(table)][1:] if table.count("variant") > 1 else []
        for first, last in pairwise([0, *later, len(table)]):
            # What has neither is a title, or a table of somebody's own notes.
            if "variant" in (piece := table[first:last]) or "actions" in piece:
                yield Document(line, piece, {})
            line += piece.count("\n")
