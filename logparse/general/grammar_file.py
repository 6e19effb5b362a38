"""`GrammarFile`: the records that a user's Python file defines, each of which gives a table."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from cardtable.runtime.errors import UsageError
from cardtable.runtime.user_modules import blame, run_as_module
from logparse.grammar import Failed, Grammar, Lines, ParsedLines, Records, choice
from logparse.grammar.agreement import descendants, has_line_ends, spine
from logparse.grammar.nodes import Sequence, Text, Until
from logparse.grammar.records import alternatives
from logparse.grammar.regexes import EVERYTHING


@dataclass(frozen=True)
class Reader:
    """A file's records as one reader. `kinds` is by table, and `records` is there if they may span lines."""

    kinds: Mapping[str, object]
    lines: Lines[object]
    records: Records[object] | None

    def read(self, lines: pl.DataFrame) -> ParsedLines:
        return self.records.read_in_bulk(lines) if self.records else self.lines.read_trimmed(lines)

    def failure(self, text: str, numbers: list[int]) -> Failed:
        """Why the text on those lines was rejected."""
        if self.records:
            return self.records.failure(text, numbers)
        error = self.lines.error(text)
        return Failed(numbers[0], error.column, error.cause, text)

    @property
    def cut(self) -> re.Pattern[bytes]:
        return self.records.cut if self.records else re.compile(b"\n")

    @property
    def hints(self) -> list[str]:
        """What may be a slip in the grammar, for when lines do not fit it."""
        return [
            f"until({one.ending!r}) reads its ending too, so the template should not have {one.ending!r} after it."
            for record in self.lines.records
            for one, after in zip(spine(record), spine(record)[1:], strict=False)
            if isinstance(one, Until) and isinstance(after, Text) and after.exactly.startswith(one.ending)
        ]


@dataclass(frozen=True)
class GrammarFile:
    """A grammar's file, and the only `fields` that are wanted of it, or None for all. Each process runs it once."""

    path: Path
    fields: Collection[str] | None = None

    @property
    def reader(self) -> Reader:
        if not self.path.is_file():
            raise UsageError(f"{self.path}: there is no such grammar file")
        return _reader(self.path, self.path.read_bytes(), None if self.fields is None else frozenset(self.fields))


@cache
def _reader(path: Path, _source: bytes, fields: frozenset[str] | None) -> Reader:
    try:
        names = vars(run_as_module(path, f"kibitz_grammar_{path.stem}"))
        if not (records := _records_in(names)):
            raise UsageError(f"{path} defines no record: write one at its top level, as in LINE = record(Line, ...)")
        given = [one for one in names.values() if isinstance(one, Lines)]
        resume = "|".join(one.resume.pattern for one in given if one.resume)
        lines = Lines(*records, resume=resume, respell=next((one.respell for one in given if one.respell), False))
    except UsageError:
        raise
    except Exception as error:
        raise UsageError(f"the grammar cannot be loaded: {blame(error)}") from None
    lines = lines if fields is None else lines.only(fields)
    starts = [one.start.pattern for one in names.values() if isinstance(one, Records) and one.start.pattern]
    spanning = Records(choice(*records), start="|".join(starts)) if starts else None
    if spanning:
        spanning.lines = lines
    elif any(has_line_ends(one) or EVERYTHING in descendants(one) for one in records):
        raise UsageError(f"{path} has a record of several lines: say how one starts, with Records(RECORD, start=REGEX)")
    return Reader(_tables(records, names, path), lines, spanning)


def _records_in(names: Mapping[str, object]) -> list[Sequence[object]]:
    """The records in the order in which they are tried: those of any reader, then those that are part of no other."""
    listed: list[Grammar[object]] = []
    for value in names.values():
        listed += (
            value.records
            if isinstance(value, Lines)
            else alternatives(value.grammar)
            if isinstance(value, Records)
            else []
        )
    loose = [one for value in names.values() if isinstance(value, Grammar) for one in alternatives(value)]
    parts = {part for one in (*listed, *loose) if _is_record(one) for part in descendants(one)[1:]}
    found = dict.fromkeys([*listed, *(one for one in loose if one not in parts)])
    return [one for one in found if isinstance(one, Sequence) and one.kind]


def _is_record(grammar: Grammar[object]) -> bool:
    return isinstance(grammar, Sequence) and grammar.kind is not None


def _tables(records: list[Sequence[object]], names: Mapping[str, object], path: Path) -> dict[str, object]:
    """Each kind of record by its table's name: its class's, or for a plain dict the variable's."""
    kinds: dict[str, object] = {}
    for record in (one for one in records if one.kind not in kinds.values()):
        name = getattr(record.kind, "__name__", "")
        if record.kind is dict or not name.isidentifier():
            name = next((variable for variable, value in names.items() if value is record), "record")
        table = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower().strip("_")
        if kinds.setdefault(table, record.kind) is not record.kind:
            raise UsageError(f"{path}: two classes would both give the table {table}: rename one")
    return kinds
