"""Reading records that may span lines. A bad one costs only itself."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

import polars as pl

from logparse.grammar.errors import GrammarError, compiled, pointed
from logparse.grammar.lines import Lines, ParsedLines
from logparse.grammar.nodes import Choice, Described, Grammar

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

    The grammar sees a record's lines joined by line ends, with no space at their ends and no blank lines.
    """

    def __init__(self, grammar: Grammar[T], *, start: str = "") -> None:
        self.grammar, self.start = grammar, compiled(start, "start")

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

    @cached_property
    def lines(self) -> Lines[object]:
        """The reader of whole records. Raises `TypeError` unless the grammar is a record or a choice of them."""
        return Lines(*alternatives(self.grammar))

    @property
    def cut(self) -> re.Pattern[bytes]:
        """A pattern for the line end before a record, at which a long file can be cut."""
        flags = self.start.flags & ~re.UNICODE | re.MULTILINE
        return re.compile(b"\n(?=%s)" % re.sub(r"^\(\?[a-z]+\)", "", self.start.pattern).encode(), flags)

    def read_in_bulk(self, lines: pl.DataFrame) -> ParsedLines:
        """Read a frame of `line` and `text`, and any `file`, into a frame for each kind of record.

        A row has the `line` that its record starts on. A rejected one also has `_lines`, the numbers of all its lines.
        """
        lines = lines.with_columns(pl.col("text").str.strip_chars_end()).filter(pl.col("text") != "")
        parsed = self.lines.read(self._grouped(lines))
        pieces = []
        for row in (several := parsed.rejected.filter(pl.col("_lines").list.len() > 1).drop("committed")).to_dicts():
            left = list(zip(row["_lines"], row["text"].split("\n"), strict=True))
            while left:
                own, left = left[: (length := self._length(left))], left[length:]
                pieces.append(row | {"line": own[0][0], "text": _joined(own), "_lines": [line for line, _ in own]})
        if len(pieces) > len(several):
            parsed = parsed.mended(several, self.lines.read(pl.DataFrame(pieces, several.schema)))
        return ParsedLines({kind: rows.drop("_lines") for kind, rows in parsed.records.items()}, parsed.rejected)

    def failure(self, text: str, numbers: Sequence[int]) -> Failed:
        """Why a rejected record was rejected, given its `text` and `_lines`."""
        return self._failed(self.lines.error(text), list(zip(numbers, text.split("\n"), strict=True)))

    def _grouped(self, lines: pl.DataFrame) -> pl.DataFrame:
        texts = lines["text"].to_list() if self.start.pattern else []
        if (opens := pl.Series(list(map(bool, map(self.start.match, texts))), dtype=pl.Boolean)).all():
            return lines.with_columns(_lines=pl.concat_list("line"))
        place = pl.int_range(pl.len())
        first = pl.col("file").ne_missing(pl.col("file").shift()) if "file" in lines else place == 0
        since = place - pl.when(first | opens).then(place).forward_fill()
        records = lines.group_by((since % MOST_LINES == 0).cum_sum().set_sorted().alias("_record"), maintain_order=True)
        joined = records.agg(pl.exclude("text").first(), pl.col("text").str.join("\n"), _lines="line")
        return joined.drop("_record")

    def _failed(self, error: GrammarError, lines: list[tuple[int, str]]) -> Failed:
        number, excerpt = lines[error.line - 1]
        return Failed(number, error.column, error.cause, excerpt, stray=not self.start.match(lines[0][1]))

    def _outcomes(self, lines: list[tuple[int, str]]) -> Iterator[Parsed[T] | Failed]:
        while lines:
            length = self._length(lines)
            own, lines = lines[:length], lines[length:]
            try:
                yield Parsed(own[0][0], self.grammar.parse(_joined(own)))
            except GrammarError as error:
                yield self._failed(error, own)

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


def alternatives(grammar: Grammar[object]) -> list[Grammar[object]]:
    """The alternatives of a choice, or else the grammar itself."""
    if isinstance(grammar, Choice | Described):
        return [one for child in grammar.children for one in alternatives(child)]
    return [grammar]


def _joined(lines: list[tuple[int, str]]) -> str:
    return "\n".join(text for _, text in lines)
