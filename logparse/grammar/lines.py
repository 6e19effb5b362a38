"""Reading many lines at once, each by the first of some records that fits all of it."""

from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Generic, TypeAlias, TypeVar

import polars as pl

from logparse.grammar import bulk
from logparse.grammar.agreement import DisagreementError, prove_regular
from logparse.grammar.errors import GrammarError
from logparse.grammar.nodes import Grammar, Sequence, field_of
from logparse.grammar.spelling import Respell, Speller

T = TypeVar("T", covariant=True)
_Found: TypeAlias = dict[object, list[pl.DataFrame]]  # the rows of each kind of record

_TEXT, _ROW = pl.col("text"), "_row"
# Lines are taken apart a slice at a time, so that the pieces in between stay in the processor's cache.
_SLICE_BYTES = 1 << 19


@dataclass(frozen=True)
class ParsedLines:
    """The lines' other columns, such as their numbers, stand beside each record's fields.

    `rejected` keeps the `text`, and says whether a line was `committed`: recognised, but then faulty.
    """

    records: dict[object, pl.DataFrame]
    rejected: pl.DataFrame

    def __getitem__(self, kind: object) -> pl.DataFrame:
        return self.records[kind]


class Lines(Generic[T]):
    """The kinds of line in a log.

    `resume` is a regular expression for where a record may start in mid-line. A line that nothing recognises
    is tried again from there, which recovers a record that another program's output has run into.

    With `respell`, a line that does not fit is tried again with single spaces, and in the records' own letter case.
    It may also be a function, which rewrites a column of such lines for their second try.
    """

    def __init__(self, *records: Grammar[T], resume: str | None = None, respell: bool | Respell = False) -> None:
        self.records: list[Sequence[T]] = [one for one in records if isinstance(one, Sequence) and one.kind]
        if len(self.records) != len(records) or not records:
            raise TypeError("each kind of line must be made with record()")
        self.resume, self.respell = resume, respell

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

    def read(self, lines: pl.DataFrame, *, in_bulk: bool = True) -> ParsedLines:
        """Read the column `text`. Both executors give the same answer; `in_bulk=False` uses parsy alone."""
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

    def explain(self) -> str:
        """Which records are read in bulk, and why the others are not."""
        outcomes = (f"read by parsy: {how}" if isinstance(how, str) else "compiled" for how in self._compiled)
        names = (getattr(one.kind, "__name__", one.kind) for one in self.records)
        return "\n".join(f"{name}: {outcome}" for name, outcome in zip(names, outcomes, strict=True))

    @cached_property
    def _compiled(self) -> "list[_Compiled | str]":
        return list(map(_compile, self.records))

    @cached_property
    def _respelled(self) -> Respell:
        return self.respell if callable(self.respell) else Speller(self.records).respell

    def _tails(self, texts: pl.Series) -> pl.Series:
        return texts.str.extract(f"((?:{self.resume}).*)")

    def _parse_or_resume(self, line: str) -> T:
        try:
            return self._parse_whole(line)
        except GrammarError as error:
            tail = None if error.committed or not self.resume else self._tails(pl.Series([line]))[0]
            if tail is None or tail == line:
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
        tails = whole.with_columns(self._tails(whole["text"])).filter(whole["text"] != _TEXT)
        still = self._sort_out(tails, found, in_bulk)
        still = whole.join(still.select(_ROW, "committed"), on=_ROW)
        return pl.concat([rejected.join(tails, on=_ROW, how="anti"), still])

    def _sort_out(self, lines: pl.DataFrame, found: _Found, in_bulk: bool) -> pl.DataFrame:
        """Add each record's rows to `found`, and give the lines that are left."""
        faulty = []
        for place, one in enumerate(self.records):
            compiled = self._compiled[place] if in_bulk and len(lines) else ""
            texts = lines["text"]
            fitting, values, committed = _one_by_one(one, texts) if isinstance(compiled, str) else compiled(texts)
            found[one.kind].append(lines.drop("text").filter(fitting).hstack(values))
            if committed.any():
                faulty.append(lines.filter(committed).with_columns(committed=True))
            if (taken := fitting | committed).any():
                lines = lines.filter(~taken)
        return pl.concat([*faulty, lines.with_columns(committed=False)])


class _Compiled:
    """A record's expressions, built once."""

    def __init__(self, record: Sequence[object]) -> None:
        prove_regular(record)
        self.fits, self.commits = bulk.fits(record, _TEXT), bulk.commits(record, _TEXT)
        self.pieces = bulk.pieces(record, _TEXT).struct.unnest()
        self.values = {name: bulk.value(part, pl.col(name)) for name, part in record.fields.items()}
        self.types = {name: part.dtype for name, part in record.fields.items()}

    def __call__(self, texts: pl.Series) -> tuple[pl.Series, list[pl.Series], pl.Series]:
        frame = texts.to_frame()
        fitting = frame.select(self.fits).to_series()
        values = pl.DataFrame(schema=self.types)
        if self.values and fitting.any():
            slices = frame.filter(fitting).iter_slices(
                max(_SLICE_BYTES * len(frame) // int(1 + frame.estimated_size()), 1)
            )
            values = pl.concat(one.select(self.pieces).select(**self.values) for one in slices)
        committed = fitting if self.commits is None else frame.select(self.commits).to_series()
        return fitting, values.get_columns(), committed & ~fitting


def _compile(record: Sequence[object]) -> _Compiled | str:
    """The record's expressions, or why it has none."""
    try:
        compiled = _Compiled(record)
        compiled(pl.Series("text", [""]))
    except DisagreementError as why:
        return str(why)
    except pl.exceptions.ComputeError:
        return "its regular expression would be too large"
    return compiled


def _in_order(frames: list[pl.DataFrame]) -> pl.DataFrame:
    filled = [frame for frame in frames if len(frame)]
    whole = pl.concat(filled or frames[:1], how="diagonal_relaxed")
    missing = {name: dtype for frame in frames for name, dtype in frame.schema.items() if name not in whole}
    whole = whole.with_columns(pl.lit(None, dtype).alias(name) for name, dtype in missing.items())
    return (whole.sort(_ROW) if len(filled) > 1 else whole).drop(_ROW)


def _one_by_one(record: Sequence[object], texts: pl.Series) -> tuple[pl.Series, list[pl.Series], pl.Series]:
    values, fitting, committed = [], [], []
    for text in texts:
        try:
            values.append(record.parse(text))
            outcome = True, False
        except GrammarError as error:
            outcome = False, error.committed
        fitting.append(outcome[0])
        committed.append(outcome[1])
    columns = [
        pl.Series(name, [_plain(field_of(one, name)) for one in values], part.dtype)
        for name, part in record.fields.items()
    ]
    return pl.Series(fitting, dtype=pl.Boolean), columns, pl.Series(committed, dtype=pl.Boolean)


def _plain(value: object) -> object:
    """A value as polars takes it: records as dicts, and cards and enums as bare numbers."""
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if isinstance(value, dict):
        return {name: _plain(member) for name, member in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return int(value) if isinstance(value, int) and not isinstance(value, bool) else value
