"""What is wrong with a log: gathered by source while it is read, then given its file's name and words."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

import polars as pl

from logparse.grammar import Lines
from logparse.grammar.errors import pointed

Severity: TypeAlias = Literal["error", "warning"]

# Past this many of one severity in a file, problems are counted but not described.
MOST_DESCRIBED = 1000
_LONGEST_EXCERPT = 400
_SKIPPED = "skipped: "


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong in a log, with its place.

    An error costs a hand, or a file that cannot be opened. A warning costs nothing.
    """

    file: str
    line: int
    column: int
    severity: Severity
    message: str
    excerpt: str = ""
    excerpt_start: int = 1  # the column of the excerpt's first character

    @property
    def pointer(self) -> str:
        """The excerpt with a caret under the column."""
        return pointed(self.excerpt, self.column - self.excerpt_start + 1) if self.excerpt else ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message}\n{self.pointer}".rstrip()


class Cause(NamedTuple):
    """A problem's message.

    `{card}` in the message becomes the card as the log spells it, and gives the column if none is set. `line` is
    for a fault that lies below the first line of its row.
    """

    message: str
    column: int = 0
    card: int | None = None
    line: int = 0


class Diagnostic(NamedTuple):
    source: int
    line: int
    severity: Severity
    cause: Cause

    def as_problem(self, file: str, text: str, spell: Callable[[int], str]) -> Problem:
        message, column, card, _ = self.cause
        if card is not None:
            message = message.replace("{card}", spell(card))
            column = column or text.rfind(spell(card)) + 1
        column = max(column, 1)
        start = max(0, min(column - _LONGEST_EXCERPT // 2, len(text) - _LONGEST_EXCERPT))
        return Problem(file, self.line, column, self.severity, message, text[start:][:_LONGEST_EXCERPT], start + 1)


@dataclass
class Diagnostics:
    """The problems and counts of a reading, by source.

    `counts` is keyed by source and by read, duplicate, broken, stray, error, warning, or a reason to skip.
    """

    described: list[Diagnostic] = field(default_factory=list)
    counts: Counter[tuple[int, str]] = field(default_factory=Counter)
    strays: list[pl.DataFrame] = field(default_factory=list, compare=False)  # until a format's job has looked at them

    def count(self, what: str, rows: pl.DataFrame) -> None:
        for source, number in rows["source"].value_counts().rows():
            self.counts[source, what] += number

    def stray(self, lines: pl.DataFrame) -> None:
        """Count lines, each with a `source` and a `line`, that are no part of the format."""
        if len(lines):
            self.strays.append(lines.select("source", "line").unique())
            self.count("stray", self.strays[-1])

    def add(self, source: int, line: int, severity: Severity, cause: Cause) -> None:
        self.counts[source, severity] += 1
        if self.counts[source, severity] <= MOST_DESCRIBED:
            self.described.append(Diagnostic(source, line, severity, cause))

    def lose(self, source: int, line: int, cause: Cause) -> None:
        """Add an error that costs one hand."""
        self.add(source, line, "error", cause)
        self.counts[source, "broken"] += 1

    def report(self, severity: Severity, rows: pl.DataFrame, describe: Callable[[dict[str, Any]], Cause]) -> None:
        """Add a problem for each row, which has a `source` and a `line`."""
        if rows.is_empty():
            return
        room = {source: MOST_DESCRIBED - self.counts[source, severity] for source in rows["source"].unique()}
        first = rows.filter(pl.int_range(pl.len()).over("source") < pl.col("source").replace_strict(room))
        for row in first.to_dicts():
            cause = describe(row)
            self.described.append(Diagnostic(row["source"], cause.line or row["line"], severity, cause))
        self.count(severity, rows)

    def broken(self, hands: pl.DataFrame, describe: Callable[[dict[str, Any]], Cause]) -> None:
        """Add an error for each row, which stands for a hand that is lost."""
        self.report("error", hands, describe)
        self.count("broken", hands)

    def skip(self, hands: pl.DataFrame, reason: str | pl.Expr) -> None:
        """Count each row as a hand that is no fault, but is not for us. `reason` names its kind, as in "Omaha"."""
        reasons = hands.with_columns(reason=pl.lit(reason) if isinstance(reason, str) else reason)
        for source, why, number in reasons.group_by("source", "reason", maintain_order=True).len().rows():
            self.counts[source, _SKIPPED + why] += number

    def skipped(self) -> dict[int, dict[str, int]]:
        """By source, the number of hands skipped for each reason."""
        by_source: dict[int, dict[str, int]] = {}
        for (source, what), number in self.counts.items():
            if what.startswith(_SKIPPED):
                by_source.setdefault(source, {})[what.removeprefix(_SKIPPED)] = number
        return by_source

    def keeping(self, numbers: Mapping[int, int]) -> "Diagnostics":
        """The findings of the sources in `numbers`, renumbered by it."""
        described = [one._replace(source=numbers[one.source]) for one in self.described if one.source in numbers]
        counts = {(numbers[source], what): count for (source, what), count in self.counts.items() if source in numbers}
        return Diagnostics(described, Counter(counts))

    def absorb(self, other: "Diagnostics") -> None:
        room = Counter({key: MOST_DESCRIBED - self.counts[key] for key in other.counts})
        for diagnostic in other.described:
            room[diagnostic.source, diagnostic.severity] -= 1
            if room[diagnostic.source, diagnostic.severity] >= 0:
                self.described.append(diagnostic)
        self.counts.update(other.counts)


def grammar_cause(lines: Lines[object]) -> Callable[[dict[str, Any]], Cause]:
    """A function that describes a rejected line in parsy's words."""

    def describe(row: dict[str, Any]) -> Cause:
        error = lines.error(row["text"])
        return Cause(error.cause, error.column)

    return describe
