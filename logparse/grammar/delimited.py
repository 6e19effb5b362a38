"""Grammars for the rows of a CSV file, in whichever way a program or a spreadsheet has saved it."""

import csv
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import polars as pl

from logparse.grammar.combinators import chars, chars_except, literal
from logparse.grammar.lines import Lines
from logparse.grammar.nodes import Grammar, Sequence, Text
from logparse.grammar.regexes import may_hold

T = TypeVar("T")

DELIMITERS = ",;\t|"
PADDING = chars(" ", "a space", least=0)


@dataclass(frozen=True)
class Dialect:
    """The layout of one CSV file.

    `columns` names a file's columns in order; one that the format does not know is None.
    """

    delimiter: str
    columns: tuple[str | None, ...]


@dataclass(frozen=True)
class Column:
    """The grammar of a CSV column.

    `exact` is how the format writes the value, which is the fastest to read; `loose` also allows slips.
    """

    exact: Grammar[object]
    loose: Grammar[object]

    @classmethod
    def of(cls, grammar: Grammar[object]) -> "Column":
        return cls(grammar, grammar)

    @classmethod
    def number(cls, grammar: Grammar[int]) -> "Column":
        """A whole number, which a spreadsheet may have saved as `12.0`."""
        return cls(grammar, grammar << ("." >> chars("0", "'0'")).hidden().optional())


# A column whose cells may hold anything, quotes and delimiters too.
ANY_TEXT = Column.of(chars_except("", "text"))


class Rows(Generic[T]):
    def __init__(self, kind: Callable[..., T], **columns: Column) -> None:
        self.kind = kind
        self.columns: Mapping[str, Column] = columns
        self.standard = Dialect(",", tuple(columns))
        self._grammars: dict[Dialect, Lines[T]] = {}

    def header(self, line: str) -> Dialect | None:
        """The dialect that `line` announces, if it names most of the columns."""
        for delimiter in DELIMITERS:
            if delimiter in line and len(line) < 10_000:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                names = [cell.strip().lower() for cell in cells]
                if len(set(names) & set(self.columns)) > len(self.columns) / 2:
                    first_uses = (name in self.columns and name not in names[:at] for at, name in enumerate(names))
                    return Dialect(
                        delimiter, tuple(n if use else None for n, use in zip(names, first_uses, strict=True))
                    )
        return None

    def headless(self, line: str) -> Dialect:
        """The dialect of a file with no header, from one of its rows."""
        delimiter = next((char for char in line if char in DELIMITERS), ",")
        return Dialect(delimiter, self.standard.columns)

    def missing(self, dialect: Dialect) -> list[str]:
        return [name for name in self.columns if name not in dialect.columns]

    def lines(self, dialect: Dialect) -> Lines[T]:
        if dialect not in self._grammars:
            self._grammars[dialect] = Lines(self._row(dialect, loose=False), self._row(dialect, loose=True))
        return self._grammars[dialect]

    def show(self, row: T) -> str:
        return self.lines(self.standard).show(row)

    def _row(self, dialect: Dialect, loose: bool) -> Grammar[T]:
        delimiter = dialect.delimiter
        parts: list[tuple[str | None, Grammar[object]]] = []
        for name in dialect.columns:
            cell = _any_cell(delimiter) if name is None else _cell(self.columns[name], delimiter, loose)
            parts += [(name, cell.context(f"the {name} column") if name else cell), (None, Text(delimiter))]
        parts[-1] = (None, chars(delimiter, repr(delimiter), least=0) if loose else Text(""))
        return Sequence(tuple(parts), self.kind)


def is_blank_row(text: pl.Expr) -> pl.Expr:
    """Whether a line is only delimiters, as a spreadsheet saves an empty row."""
    return text.str.contains(f'^[{DELIMITERS}" ]*$')


def _cell(column: Column, delimiter: str, loose: bool) -> Grammar[object]:
    if (column.loose if loose else column.exact) is ANY_TEXT.loose:
        return _any_cell(delimiter).convert(_unquoted, pl.String(), bulk=_all_unquoted, back=_quoted, checked=False)
    must_quote = may_hold(column.exact, delimiter)
    if not loose:
        return '"' >> column.exact << '"' if must_quote else column.exact
    opening = literal('"') if must_quote else literal('"').hidden()
    quoted = opening >> PADDING >> column.loose << PADDING << '"'
    return PADDING >> (quoted if must_quote else column.loose | quoted) << PADDING


def _unquoted(cell: str) -> str:
    cell = cell.strip(" ")
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell


def _all_unquoted(cells: pl.Expr) -> pl.Expr:
    cells = cells.str.strip_chars(" ")
    inner = cells.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"', literal=True)
    return pl.when(cells.str.starts_with('"')).then(inner).otherwise(cells)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _any_cell(delimiter: str) -> Grammar[str]:
    quoted = ('"' >> chars_except('"', "text", least=0) << '"').many(1).text()
    bare = (chars_except(f'" {delimiter}', "text", most=1) << chars_except(delimiter, "text", least=0)).text()
    return (PADDING >> (quoted | bare).optional()).text()
