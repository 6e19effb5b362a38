"""The two ways to read a column of text by one record: with parsy, and with polars. They give the same answer."""

from collections.abc import Collection
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import NamedTuple

import polars as pl

from logparse.grammar import bulk
from logparse.grammar.agreement import DisagreementError, has_line_ends, prove_regular
from logparse.grammar.cutting import UNCUT, cuts
from logparse.grammar.errors import GrammarError
from logparse.grammar.nodes import Commit, Free, Sequence, field_of
from logparse.grammar.regexes import EVERYTHING, all_texts

# Lines are taken apart a slice at a time, so that the pieces in between stay in the processor's cache.
_SLICE_BYTES = 1 << 21
_MOST_LISTED = 500  # texts of a record that is read by looking them up
_TEXT, _DOUBTED = pl.col(UNCUT), "_doubted"


class Outcome(NamedTuple):
    """Which texts fit, the `values` of those by field, and which failed after a commit point."""

    fitting: pl.Series
    values: list[pl.Series]
    committed: pl.Series


class ByParsy:
    """Reads one text at a time. It gives only the fields that are `wanted`."""

    def __init__(self, record: Sequence[object], wanted: Collection[str]) -> None:
        self._record, self._types = record, {name: record.fields[name].dtype for name in wanted}

    def __call__(self, texts: pl.Series, _one_line: bool = True) -> Outcome:
        values, fitting, committed = [], [], []
        for text in texts:
            try:
                values.append(self._record.parse(text))
                outcome = True, False
            except GrammarError as error:
                outcome = False, error.committed
            fitting.append(outcome[0])
            committed.append(outcome[1])
        columns = [
            pl.Series(name, [plain(field_of(one, name)) for one in values], dtype)
            for name, dtype in self._types.items()
        ]
        return Outcome(pl.Series(fitting, dtype=pl.Boolean), columns, pl.Series(committed, dtype=pl.Boolean))


class InBulk:
    """Reads all the texts at once, and asks parsy about the few that it cannot be sure of.

    Raises `DisagreementError` if the record cannot be read so.
    """

    def __init__(self, record: Sequence[object], wanted: Collection[str]) -> None:
        try:
            prove_regular(record)
            self._tabs = ""
        except DisagreementError:
            # A word that ends at a space, and then SPACES, can be read in two ways only where there is a tab.
            prove_regular(record, absent="\t")
            self._tabs = "\t" if has_line_ends(record) else "^[^\n]*\t"
        self._by_parsy, self._whole = ByParsy(record, wanted), _Expressions(record, wanted)
        self._has_checks = bulk.has_checks(record)
        points = [place for place, part in enumerate(record.children) if isinstance(part, Commit)]
        opening = Sequence[object]((*record.parts[: points[0]], (None, EVERYTHING)), dict) if points else None
        self._opening = opening and _Expressions(opening, ())
        # Free text ends once the rest fits to the end of some line, which need not be the last.
        self._may_end_early = (
            any(isinstance(one, Free) for one in record.children) and record.children[-1] != EVERYTHING
        )
        try:
            pl.DataFrame({UNCUT: [""]}).select(self._whole.fits[False])
        except pl.exceptions.ComputeError:
            raise DisagreementError("its regular expression would be too large. Give it smaller counts") from None

    def __call__(self, texts: pl.Series, one_line: bool = True) -> Outcome:
        try:
            fitting, values, doubted = self._whole.read(texts, one_line)
            committed = fitting & False
            if self._opening and not fitting.all():
                opened, _, doubts = self._opening.read(texts.filter(~fitting), one_line)
                committed = _spread(opened, ~fitting)
                doubted |= _spread(doubts, ~fitting)
        except (pl.exceptions.ComputeError, pl.exceptions.InvalidOperationError):
            if not self._has_checks:  # a conversion's own expression may refuse a value so
                raise
            return self._by_parsy(texts)
        if self._may_end_early and not one_line:
            doubted |= fitting & texts.str.contains("\n", literal=True)
        if self._tabs:
            doubted |= texts.str.contains(self._tabs).fill_null(False)
        if not doubted.any():
            return Outcome(fitting, values, committed)
        asked, sure = self._by_parsy(texts.filter(doubted)), fitting & ~doubted
        also = _spread(asked.fitting, doubted)
        order = sure.arg_true().append(also.arg_true()).arg_sort()
        values = [
            own.filter(sure.filter(fitting)).append(other).gather(order)
            for own, other in zip(values, asked.values, strict=True)
        ]
        return Outcome(sure | also, values, (committed & ~doubted) | _spread(asked.committed, doubted))


class _Expressions:
    """A record's expressions, built once."""

    def __init__(self, record: Sequence[object], wanted: Collection[str]) -> None:
        self.fits = {one_line: bulk.fits(record, _TEXT, one_line) for one_line in (False, True)}
        parts = [
            (name if name in wanted else f"_{place}" if bulk.has_checks(part) else None, part)
            for place, (name, part) in enumerate(record.parts)
        ]
        needed = Sequence[object](tuple(parts), dict)
        self._types = {name: record.fields[name].dtype for name in wanted}
        checked = {name: part for name, part in needed.fields.items() if bulk.has_checks(part)}
        self._steps = list(cuts(needed, pl.col)) if needed.fields else []
        self._values = [bulk.value(part, pl.col(name)).alias(f"{name} ") for name, part in needed.fields.items()]
        doubts = (bulk.doubted(part, pl.col(name), pl.col(f"{name} ")) for name, part in checked.items())
        self._results = [pl.col(f"{name} ").alias(name) for name in wanted]
        self._results += [pl.any_horizontal(doubts).alias(_DOUBTED)] if checked else []
        self._listed = all_texts(record, _MOST_LISTED)

    def read(self, texts: pl.Series, one_line: bool) -> tuple[pl.Series, list[pl.Series], pl.Series]:
        """Which texts fit the regular expression, their values, and which of all the texts fail a check."""
        if self._listed and len(texts) > 4 * len(self._listed):
            return self._looked_up(texts, list(dict.fromkeys(self._listed)))
        frame = texts.to_frame(UNCUT)
        fitting = frame.select(self.fits[one_line]).to_series()
        values = pl.DataFrame(schema=self._types)
        if self._results and fitting.any():
            rows = max(_SLICE_BYTES * len(frame) // int(1 + frame.estimated_size()), 1)
            values = pl.concat(map(self._values_of, frame.filter(fitting).iter_slices(rows)))
        doubted = _spread(values.drop_in_place(_DOUBTED), fitting) if _DOUBTED in values else fitting & False
        return fitting, values.get_columns(), doubted

    def _looked_up(self, texts: pl.Series, listed: list[str]) -> tuple[pl.Series, list[pl.Series], pl.Series]:
        """The same, for a record that few texts fit: each of those is taken apart just once."""
        places = texts.cast(pl.Enum(listed), strict=False).to_physical()
        fitting, values = places.is_not_null(), self._values_of(pl.DataFrame({UNCUT: listed}))
        return fitting, [one.gather(places.drop_nulls()) for one in values], fitting & False

    def _values_of(self, frame: pl.DataFrame) -> pl.DataFrame:
        for step in (*self._steps, self._values):
            frame = frame.with_columns(step)
        return frame.select(self._results)


def _spread(flags: pl.Series, chosen: pl.Series) -> pl.Series:
    """A flag for every row, from those of the `chosen` rows."""
    none = chosen & False
    return none.scatter(chosen.arg_true().filter(flags), True) if flags.any() else none


def plain(value: object) -> object:
    """A value as polars takes it: records as dicts, and cards and enums as their bare values."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, dict):
        return {name: plain(member) for name, member in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, Enum):
        return value.value
    return int(value) if isinstance(value, int) and not isinstance(value, bool) else value
