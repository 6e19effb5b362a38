"""Reading records one at a time from an open file. A record may span lines, and a bad one costs only itself."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from logparse.grammar.errors import GrammarError, pointed
from logparse.grammar.nodes import Grammar

T = TypeVar("T", covariant=True)

MOST_LINES = 10_000  # of one record, so that text with no start in it is not all held at once


@dataclass(frozen=True)
class Parsed(Generic[T]):
    """A record that fits the grammar. `line` is its first."""

    line: int
    value: T


@dataclass(frozen=True)
class Failed:
    """A record that does not fit the grammar.

    `line` and `column` are those of the fault, and `excerpt` is that line. `stray` text is part of no record.
    """

    line: int
    column: int
    cause: str
    excerpt: str
    stray: bool = False

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.cause}\n{pointed(self.excerpt, self.column)}"


class Records(Generic[T]):
    """A reader of records that may run over several lines.

    `start` is a regular expression for how a record's first line starts. Without it, each line is a record.

    The grammar sees a record's lines joined by `\n`, with no space at their ends and no blank lines.
    """

    def __init__(self, grammar: Grammar[T], *, start: str = "") -> None:
        self.grammar, self.start = grammar, re.compile(start)

    def read(self, lines: Iterable[str], first_line: int = 1) -> Iterator[Parsed[T] | Failed]:
        """Each record or its fault, in order. No more than one record is read ahead."""
        held: list[tuple[int, str]] = []
        for number, line in enumerate(map(str.rstrip, lines), first_line):
            if held and line and (self.start.match(line) or len(held) == MOST_LINES):
                yield from self._outcomes(held)
                held = []
            if line:
                held.append((number, line))
            if held and not self.start.pattern:
                yield from self._outcomes(held)
                held = []
        yield from self._outcomes(held)

    def _outcomes(self, lines: list[tuple[int, str]]) -> Iterator[Parsed[T] | Failed]:
        while lines:
            length = self._length(lines)
            own, lines = lines[:length], lines[length:]
            try:
                yield Parsed(own[0][0], self.grammar.parse(_joined(own)))
            except GrammarError as error:
                number, excerpt = own[error.line - 1]
                yield Failed(number, error.column, error.cause, excerpt, stray=not self.start.match(own[0][1]))

    def _length(self, lines: list[tuple[int, str]]) -> int:
        """How many of the lines are the first record's. The rest may be a record whose start is damaged."""
        text = _joined(lines)
        try:
            result = self.grammar.parser(text, 0) if len(lines) > 1 else None
        except GrammarError:
            return len(lines)
        if not result or not result.status or not text.startswith("\n", result.index):
            return len(lines)
        length = text.count("\n", 0, result.index) + 1
        # If the grammar tried the next line, that may be this record's own: unless it is set apart and nothing like it.
        set_apart = lines[length][0] > lines[length - 1][0] + 1
        return length if result.furthest <= result.index + set_apart else len(lines)


def _joined(lines: list[tuple[int, str]]) -> str:
    return "\n".join(text for _, text in lines)
