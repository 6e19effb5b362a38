"""Reading many lines at once, each by the first of some records that fits all of it."""

import os
from collections.abc import Collection
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, Self, TypeAlias, TypeVar

import polars as pl

from logparse.grammar.agreement import DisagreementError, descendants
from logparse.grammar.errors import GrammarError, compiled
from logparse.grammar.executors import ByParsy, InBulk
from logparse.grammar.nodes import Converted, Grammar, Sequence
from logparse.grammar.spelling import Respell, Speller
from logparse.grammar.text import decode, encoding_of, numbered_lines

T = TypeVar("T", covariant=True)
_Found: TypeAlias = dict[object, list[pl.DataFrame]]  # the rows of each kind of record

MOST_EXPLAINED = 10_000  # rejected lines of a file, since parsy takes them one by one

_TEXT, _ROW = pl.col("text"), "_row"


@dataclass(frozen=True)
class ParsedLines:
    """The lines' other columns, such as their numbers, stand beside each record's fields.

    A field with the name of such a column gets `_` after it. `rejected` keeps the `text`, and says whether a line was
    `committed`: recognised, but then faulty.
    """

    records: dict[object, pl.DataFrame]
    rejected: pl.DataFrame

    def __getitem__(self, kind: object) -> pl.DataFrame:
        return self.records[kind]

    def mended(self, tried: pl.DataFrame, again: "ParsedLines") -> "ParsedLines":
        """The result with `again` in place of the rejected lines that were `tried` again. Rows must have a `line`."""
        key = [name for name in ("file", "line") if name in tried]
        untried = self.rejected.join(tried, on=key, how="anti")
        records = {kind: pl.concat([rows, again[kind]]).sort(key) for kind, rows in self.records.items()}
        return ParsedLines(records, pl.concat([untried, again.rejected]).sort(key))


class Lines(Generic[T]):
    """The kinds of line in a log.

    `resume` is a Python regular expression for where a record may start in mid-line. A line that nothing recognises
    is tried again from there, which recovers a record that another program's output has run into.

    With `respell`, a line that does not fit is tried again with single spaces, and in the records' own letter case.
    It may also be a function, which rewrites a column of such lines for their second try.
    """

    def __init__(self, *records: Grammar[T], resume: str | None = None, respell: bool | Respell = False) -> None:
        self.records: list[Sequence[T]] = [one for one in records if isinstance(one, Sequence) and one.kind]
        if len(self.records) != len(records) or not records:
            raise TypeError("each kind of line must be made with record()")
        self.resume, self.respell = compiled(resume, "resume") if resume else None, respell
        self._wanted = [list(one.fields) for one in self.records]
        for one in self.records:
            _check_columns(one)

    def parse(self, line: str) -> T:
        """Read one line with parsy. If nothing fits, the error is that of the records that got furthest."""
        try:
            return self._parse_or_resume(line)
        except GrammarError as error:
            if not self.respell or (respelled := self._respelled(pl.Series("text", [line]))[0]) == line:
                raise
            first = error
        try:
            return self._parse_or_resume(respelled)
        except GrammarError as error:
            indent = len(line) - len(line.lstrip())
            if error.index + indent <= first.index:
                raise first from None
            raise GrammarError(
                line[:indent] + respelled, error.index + indent, error.expected, first.committed
            ) from None

    def error(self, line: str) -> GrammarError:
        """Why a rejected line was rejected."""
        try:
            self.parse(line)
        except GrammarError as error:
            return error
        raise ValueError(f"{line!r} fits")

    def show(self, value: object) -> str:
        """The line that reads back as `value`, by the first record of its type."""
        return next(one for one in self.records if one.kind is type(value)).show(value)

    def read(self, lines: pl.DataFrame | str | os.PathLike[str], *, in_bulk: bool = True) -> ParsedLines:
        """Read a file, or a frame's column `text`. `in_bulk=False` uses parsy alone, and gives the same answer.

        A file's rows have their `line`, and its rejected lines also a `column` and a `reason`.
        """
        if not isinstance(lines, pl.DataFrame):
            return self._read_file(Path(lines), in_bulk)
        found: _Found = {one.kind: [] for one in self.records}
        lines = lines.with_row_index(_ROW)
        rejected = self._sort_out_or_resume(lines, found, in_bulk)
        if self.respell and len(rejected):
            respelled = rejected.drop("committed").with_columns(self._respelled(rejected["text"]))
            if len(respelled := respelled.filter(rejected["text"] != _TEXT)):
                still = self._sort_out_or_resume(respelled, found, in_bulk)
                rejected = rejected.join(respelled.join(still, on=_ROW, how="anti"), on=_ROW, how="anti")
        records = {kind: _in_order(frames) for kind, frames in found.items()}
        return ParsedLines(records, _in_order([rejected.sort(_ROW)]))

    def read_trimmed(self, lines: pl.DataFrame, *, in_bulk: bool = True) -> ParsedLines:
        """Read the lines that are not blank, each without the space at its end unless it needs that to fit."""
        lines = lines.with_columns(_TEXT.str.strip_chars_end(" \t\f"), _untrimmed=_TEXT).filter(_TEXT != "")
        first = self.read(lines, in_bulk=in_bulk)
        again = first.rejected.filter(pl.col("_untrimmed") != _TEXT).drop("committed").with_columns(text="_untrimmed")
        if len(again):
            first = first.mended(again, self.read(again, in_bulk=in_bulk))
        records = {kind: rows.drop("_untrimmed") for kind, rows in first.records.items()}
        return ParsedLines(records, first.rejected.drop("_untrimmed"))

    def only(self, fields: Collection[str]) -> Self:
        """A reader of the same lines that gives only the fields of those names, and so is quicker."""
        narrowed = copy(self)
        narrowed._wanted = [[name for name in one.fields if name in fields] for one in self.records]
        vars(narrowed).pop("_compiled", None)
        return narrowed

    @property
    def is_all_in_bulk(self) -> bool:
        return not any(isinstance(one, str) for one in self._compiled)

    def explain(self) -> str:
        """Which records are read in bulk. For each other, the piece that keeps it out and what to write instead."""
        outcomes = (f"read by parsy: {how}" if isinstance(how, str) else "compiled" for how in self._compiled)
        return "\n".join(f"{name_of(one)}: {outcome}" for one, outcome in zip(self.records, outcomes, strict=True))

    def _read_file(self, path: Path, in_bulk: bool) -> ParsedLines:
        data = path.read_bytes()
        if data and not (encoding := encoding_of(data)):
            raise ValueError(f"{path} is not text")
        parsed = self.read_trimmed(numbered_lines(decode(data, encoding) if data else ""), in_bulk=in_bulk)
        errors = [self.error(text) for text in parsed.rejected["text"][:MOST_EXPLAINED]]
        unexplained = len(parsed.rejected) - len(errors)
        too_many = f"it fits no record. Only the first {MOST_EXPLAINED:,} lines are explained"
        rejected = parsed.rejected.with_columns(
            column=pl.Series([error.column for error in errors] + [1] * unexplained, dtype=pl.Int64),
            reason=pl.Series([error.cause for error in errors] + [too_many] * unexplained, dtype=pl.String),
        )
        return ParsedLines(parsed.records, rejected)

    @cached_property
    def _compiled(self) -> list[InBulk | str]:
        """Each record's reader in bulk, or why it has none."""
        found: list[InBulk | str] = []
        for one, wanted in zip(self.records, self._wanted, strict=True):
            try:
                found.append(InBulk(one, wanted))
            except DisagreementError as why:
                found.append(str(why))
        return found

    @cached_property
    def _respelled(self) -> Respell:
        return self.respell if callable(self.respell) else Speller(self.records).respell

    def _tail(self, line: str) -> str | None:
        """The line from where a record may start, if that is not its own start."""
        found = self.resume.search(line) if self.resume else None
        return line[found.start() :] if found and found.start() else None

    def _parse_or_resume(self, line: str) -> T:
        try:
            return self._parse_whole(line)
        except GrammarError as error:
            if error.committed or (tail := self._tail(line)) is None:
                raise
        try:
            return self._parse_whole(tail)
        except GrammarError as error:
            index = error.index + len(line) - len(tail)
            raise GrammarError(line, index, error.expected, error.committed) from None

    def _parse_whole(self, line: str) -> T:
        errors = []
        for one in self.records:
            try:
                return one.parse(line)
            except GrammarError as error:
                if error.committed:
                    raise
                errors.append(error)
        furthest = max(error.index for error in errors)
        raise GrammarError(
            line, furthest, [one for error in errors if error.index == furthest for one in error.expected]
        )

    def _sort_out_or_resume(self, lines: pl.DataFrame, found: _Found, in_bulk: bool) -> pl.DataFrame:
        rejected = self._sort_out(lines, found, in_bulk)
        if not self.resume or rejected["committed"].all():
            return rejected
        whole = rejected.filter(~pl.col("committed")).drop("committed")
        tails = whole.with_columns(pl.Series("text", map(self._tail, whole["text"]), pl.String)).drop_nulls("text")
        still = self._sort_out(tails, found, in_bulk)
        still = whole.join(still.select(_ROW, "committed"), on=_ROW)
        return pl.concat([rejected.join(tails, on=_ROW, how="anti"), still])

    def _sort_out(self, lines: pl.DataFrame, found: _Found, in_bulk: bool) -> pl.DataFrame:
        """Add each record's rows to `found`, and give the lines that are left."""
        faulty, one_line = [], not lines["text"].str.contains("\n", literal=True).any()
        for place, one in enumerate(self.records):
            compiled = self._compiled[place] if in_bulk and len(lines) else ""
            read = ByParsy(one, self._wanted[place]) if isinstance(compiled, str) else compiled
            fitting, values, committed = read(lines["text"], one_line)
            others = lines.drop("text").filter(fitting)
            found[one.kind].append(others.hstack([its.alias(its.name + "_" * (its.name in others)) for its in values]))
            if committed.any():
                faulty.append(lines.filter(committed).with_columns(committed=True))
            if (taken := fitting | committed).any():
                lines = lines.filter(~taken)
        return pl.concat([*faulty, lines.with_columns(committed=False)])


def name_of(record: Sequence[object]) -> str:
    return str(getattr(record.kind, "__name__", record.kind))


def _check_columns(record: Sequence[object]) -> None:
    """Raise `TypeError`, naming the field, unless each has a type that a column can hold."""
    for name, part in record.fields.items():
        try:
            if "Object" in str(part.dtype) and any(isinstance(one, Converted) for one in descendants(part)):
                raise TypeError("convert() needs the type of its values' column, as in convert(function, pl.Float64())")
        except TypeError as error:
            raise TypeError(f"in the field `{name}` of {name_of(record)}, {error}") from None


def _in_order(frames: list[pl.DataFrame]) -> pl.DataFrame:
    filled = [frame for frame in frames if len(frame)]
    whole = pl.concat(filled or frames[:1], how="diagonal_relaxed")
    missing = {name: dtype for frame in frames for name, dtype in frame.schema.items() if name not in whole}
    whole = whole.with_columns(pl.lit(None, dtype).alias(name) for name, dtype in missing.items())
    return (whole.sort(_ROW) if len(filled) > 1 else whole).drop(_ROW)
