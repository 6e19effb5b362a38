"""What a grammar says when text does not fit it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_MOST_CHOICES = 6


class Expected(NamedTuple):
    """What a grammar wanted. It has at least so many `words`, and as many are quoted of what stands in its place."""

    what: str
    context: str = ""
    words: int = 1


class GrammarError(ValueError):
    """The error for text that does not fit a grammar. `committed` says that it failed after a commit point."""

    def __init__(self, text: str, index: int, expected: Iterable[Expected | str], committed: bool = False) -> None:
        self.expected = frozenset(Expected(one) if isinstance(one, str) else one for one in expected)
        super().__init__(text, index, self.expected, committed)
        self.text, self.index, self.committed = text, index, committed

    @property
    def line(self) -> int:
        return self.text.count("\n", 0, self.index) + 1

    @property
    def column(self) -> int:
        return self.index - self.text.rfind("\n", 0, self.index)

    @property
    def wanted(self) -> str:
        """What was expected, without what was found."""
        choices = sorted({one.what for one in self.expected}) or ["something else"]
        if len(choices) > _MOST_CHOICES:
            choices[_MOST_CHOICES:] = [f"{len(choices) - _MOST_CHOICES} more"]
        wanted = " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))
        contexts = {one.context for one in self.expected}
        where = f" in {contexts.pop()}" if len(contexts) == 1 and "" not in contexts else ""
        return f"expected {wanted}{where}"

    @property
    def cause(self) -> str:
        more = max((one.words - 1 for one in self.expected), default=0)
        words = re.compile(rf"\w{{1,20}}(?: \w{{1,20}}){{0,{max(more, 0)}}}|.").match(self.text, self.index)
        found = repr(words[0]) if words else "the end of the line"
        return f"{self.wanted}, found {found}"

    def __str__(self) -> str:
        excerpt = self.text.split("\n")[self.line - 1]
        return f"line {self.line}, column {self.column}: {self.cause}\n{pointed(excerpt, self.column)}"


def pointed(line: str, column: int, width: int = 96) -> str:
    """The part of `line` around `column`, with a caret under it. Control characters are made harmless."""
    start = max(0, min(column - 1 - width // 2, len(line) - width))
    part = "".join(char if char.isprintable() else " " for char in line[start : start + width])
    before, after = "..." * (start > 0), "..." * (start + width < len(line))
    return f"    {before}{part}{after}\n    {' ' * (len(before) + column - 1 - start)}^"


def compiled(regex: str, role: str) -> re.Pattern[str]:
    """A user's regular expression. Raises `ValueError`, which names its `role`, if Python cannot compile it."""
    try:
        return re.compile(regex)
    except re.error as error:
        raise ValueError(f"{role} takes a Python regular expression, and {regex!r} is not one: {error}") from None
