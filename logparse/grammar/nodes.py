"""The kinds of grammar. Each has a parsy parser, names its column type, and writes its value back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial, reduce
from operator import or_
from typing import Any, Generic, TypeVar, cast, overload

import parsy
import polars as pl
from parsy import Parser, Result

from logparse.grammar import parsers
from logparse.grammar.charset import CharSet
from logparse.grammar.errors import GrammarError

T = TypeVar("T", covariant=True)
U = TypeVar("U")


class Grammar(ABC, Generic[T]):
    """A description of some text, which reads it into a value of type `T`, and writes such a value back.

    As in parsy, choices are ordered and nothing that matched is given back.
    """

    @property
    @abstractmethod
    def dtype(self) -> pl.DataType:
        """The type of a column of values."""

    @abstractmethod
    def show(self, value: object) -> str:
        """Text that reads back as `value`."""

    @property
    def children(self) -> tuple["Grammar[object]", ...]:
        return ()

    @abstractmethod
    def _new_parser(self) -> Parser: ...

    @cached_property
    def parser(self) -> Parser:
        """The parsy parser."""
        return self._new_parser()

    def parse(self, text: str) -> T:
        """Read all of `text`, or raise `GrammarError`."""
        result = self.parser(text, 0)
        if not result.status:
            raise GrammarError(text, result.furthest, result.expected)
        if result.index < len(text):
            ending = "the end of the record" if text[result.index] == "\n" else "the end of the line"
            result = Result.failure(result.index, ending).aggregate(result)
            committed = any(isinstance(part, Commit) for part in self.children)
            raise GrammarError(text, result.furthest, result.expected, committed)
        return result.value  # type: ignore[no-any-return]

    @overload
    def __rshift__(self, other: str) -> "Grammar[None]": ...
    @overload
    def __rshift__(self, other: "Grammar[U]") -> "Grammar[U]": ...
    def __rshift__(self, other: "Grammar[object] | str") -> "Grammar[object]":
        """Both in turn, keeping the second value."""
        return Sequence(((None, self), ("value", as_grammar(other))))

    def __rrshift__(self, other: str) -> "Grammar[T]":
        return Text(other) >> self

    def __lshift__(self, other: "Grammar[object] | str") -> "Grammar[T]":
        """Both in turn, keeping the first value."""
        return Sequence((("value", self), (None, as_grammar(other))))

    def __or__(self, other: "Grammar[U]") -> "Grammar[T | U]":
        return Choice((self, cast("Grammar[U]", as_grammar(other))))

    def __ror__(self, other: str) -> "Grammar[T | None]":
        return Choice((Text(other), self))

    def optional(self) -> "Grammar[T | None]":
        return Option(self)

    def many(self, least: int = 0, most: int | None = None) -> "Grammar[list[T]]":
        return Repeat(self, Text(""), least, most)

    def sep_by(self, separator: "Grammar[object] | str", least: int = 0, most: int | None = None) -> "Grammar[list[T]]":
        return Repeat(self, as_grammar(separator), least, most)

    def label(self, what: str) -> "Grammar[T]":
        """Say "expected `what`" if this fails at its first character. A deeper failure keeps its own words."""
        return Described(self, what=what)

    def context(self, where: str) -> "Grammar[T]":
        """Add "in `where`" to any failure inside this."""
        return Described(self, where=where)

    def hidden(self) -> "Grammar[T]":
        """Leave this out of what was expected, if it fails at its first character. For what is allowed but unusual."""
        return Described(self, unlisted=True)

    def text(self) -> "Grammar[str]":
        """The text that this matches, in place of its value."""
        return Matched(self)

    def convert(
        self,
        function: Callable[[T], U],
        dtype: pl.DataType | None = None,
        *,
        bulk: Callable[[pl.Expr], pl.Expr] | None = None,
        back: Callable[[U], object] = str,
        checked: bool = True,
    ) -> "Grammar[U]":
        """Change the value. `function` may refuse one by raising ValueError with what it expected.

        `Lines` needs the `dtype` of the new values, and `bulk` to do the same to a whole column. Where `bulk` gives
        null, `function` decides, unless `checked` is false. `back` undoes the change, for `show`.
        """
        if not callable(function):
            raise TypeError(f"convert() takes a function, not {function!r}")
        if function in (int, float) and dtype is None and self.dtype == pl.String:
            dtype = pl.Int64() if function is int else pl.Float64()
            bulk = bulk or partial(pl.Expr.cast, dtype=dtype, strict=False)
        return Converted(self, function, dtype or pl.Object(), bulk, back, checked)


def as_grammar(part: Grammar[object] | str) -> Grammar[object]:
    if not isinstance(part, Grammar | str):
        raise TypeError(f"expected a grammar such as integer(), or text, found {part!r}")
    return Text(part) if isinstance(part, str) else part


def _check_counts(least: int, most: int | None) -> None:
    if not isinstance(least, int) or least < 0 or not (most is None or (isinstance(most, int) and most >= least)):
        raise ValueError(f"expected whole numbers with 0 <= least <= most, found least={least!r} and most={most!r}")


@dataclass(frozen=True, eq=False)
class Text(Grammar[None]):
    exactly: str

    @property
    def dtype(self) -> pl.DataType:
        return pl.Null()

    def show(self, value: object) -> str:
        return self.exactly

    def _new_parser(self) -> Parser:
        return parsers.text(self.exactly)


@dataclass(frozen=True, eq=False)
class Commit(Text):
    """A commit point in a sequence: once the text has fitted this far, a failure is final."""

    exactly: str = ""


@dataclass(frozen=True, eq=False)
class Chars(Grammar[str]):
    allowed: CharSet
    least: int
    most: int | None
    what: str
    filler: str = ""  # written where the value is not kept

    def __post_init__(self) -> None:
        _check_counts(self.least, self.most)

    @property
    def regex(self) -> str:
        return f"{self.allowed.regex}{{{self.least},{'' if self.most is None else self.most}}}"

    @property
    def dtype(self) -> pl.DataType:
        return pl.String()

    def show(self, value: object) -> str:
        return self.filler if value is None else str(value)

    def _new_parser(self) -> Parser:
        return parsy.regex(self.regex).desc(self.what)


@dataclass(frozen=True, eq=False)
class Words(Grammar[T]):
    """The longest of some words, each standing for a value."""

    meanings: Mapping[str, T]
    what: str

    @property
    def longest_first(self) -> list[str]:
        return sorted(self.meanings, key=len, reverse=True)

    @cached_property
    def column(self) -> pl.Series:
        values = [int(one) if type(one) is not bool and isinstance(one, int) else one for one in self.meanings.values()]
        kinds = {type(one) for one in values if one is not None}
        if len(kinds) > 1 and not (kinds == {int, float} or kinds == {int, Decimal}):
            names = " and ".join(sorted(kind.__name__ for kind in kinds))
            raise TypeError(f"one column cannot hold the values of one_of(), which are {names}")
        return pl.Series(values, strict=False)

    @property
    def dtype(self) -> pl.DataType:
        return self.column.dtype

    @cached_property
    def _first_spellings(self) -> dict[object, str]:
        return {meaning: word for word, meaning in reversed(list(self.meanings.items()))}

    def show(self, value: object) -> str:
        unkept = value is None and None not in self._first_spellings
        return next(iter(self.meanings)) if unkept else self._first_spellings[value]

    def _new_parser(self) -> Parser:
        return parsers.words(self.meanings, self.what)


@dataclass(frozen=True, eq=False)
class Until(Grammar[str]):
    """All of the line before the first `ending`, which is read too."""

    ending: str

    @property
    def dtype(self) -> pl.DataType:
        return pl.String()

    def show(self, value: object) -> str:
        return f"{value or ''}{self.ending}"

    def _new_parser(self) -> Parser:
        return parsers.until(self.ending)


@dataclass(frozen=True, eq=False)
class Free(Grammar[str]):
    """Free text in a sequence: as little as lets the rest of the sequence fit to the end of the line."""

    @property
    def dtype(self) -> pl.DataType:
        return pl.String()

    def show(self, value: object) -> str:
        return str(value or "")

    def _new_parser(self) -> Parser:
        return parsers.free([], "")


@dataclass(frozen=True, eq=False)
class Raw(Grammar[object]):
    """Any parsy parser. It cannot be inspected, so lines that use it are read one by one."""

    wrapped: Parser
    column_type: pl.DataType
    back: Callable[[Any], str]
    name: str = "raw()"

    @property
    def dtype(self) -> pl.DataType:
        return self.column_type

    def show(self, value: object) -> str:
        return self.back(value)

    def _new_parser(self) -> Parser:
        return self.wrapped


@dataclass(frozen=True, eq=False)
class Sequence(Grammar[T]):
    """Parts in turn. The named ones are the fields of `kind`; without a `kind`, the named one is the value."""

    parts: tuple[tuple[str | None, Grammar[object]], ...]
    kind: Callable[..., T] | None = None

    @property
    def children(self) -> tuple[Grammar[object], ...]:
        return tuple(part for _, part in self.parts)

    @property
    def fields(self) -> dict[str, Grammar[object]]:
        return {name: part for name, part in self.parts if name}

    @property
    def dtype(self) -> pl.DataType:
        types = {name: part.dtype for name, part in self.fields.items()}
        return pl.Struct(types) if self.kind else types["value"]

    def show(self, value: object) -> str:
        def field(name: str | None) -> object:
            if name is None or value is None:
                return None
            return field_of(value, name) if self.kind else value

        return "".join(part.show(field(name)) for name, part in self.parts)

    def _new_parser(self) -> Parser:
        parts, found, committed = self.children, [], False
        for part in parts:
            committed |= isinstance(part, Commit)
            found.append(parsers.final(part.parser) if committed else part.parser)
        for place, part in reversed(list(enumerate(parts[:-1]))):
            if isinstance(part, Free):
                following = parts[place + 1]
                cue = following.exactly[:1] if isinstance(following, Text) else ""
                found[place] = parsers.free(found[place + 1 :], cue)

        def gather(values: list[object]) -> object:
            named = {name: value for (name, _), value in zip(self.parts, values, strict=True) if name}
            return self.kind(**named) if self.kind else named["value"]

        return parsy.seq(*found).map(gather)


def field_of(record: object, name: str) -> object:
    return record[name] if isinstance(record, dict) else getattr(record, name)


@dataclass(frozen=True, eq=False)
class Choice(Grammar[T]):
    alternatives: tuple[Grammar[T], ...]

    @property
    def children(self) -> tuple[Grammar[object], ...]:
        return self.alternatives

    @property
    def dtype(self) -> pl.DataType:
        types = [one.dtype for one in self.alternatives if one.dtype != pl.Null] or [pl.Null()]
        if set(types) == {pl.Int64(), pl.Float64()}:
            return pl.Float64()
        if any(other != types[0] for other in types):
            between = " and ".join(dict.fromkeys(map(str, types)))
            raise TypeError(f"one column cannot hold a choice between {between}: add .text() to keep it as text")
        return types[0]

    def show(self, value: object) -> str:
        """The text of the first alternative that reads the value back."""
        for one in self.alternatives:
            try:
                text = one.show(value)
                if one.parse(text) == value:
                    return text
            except (ValueError, LookupError, AttributeError, TypeError):
                continue
        if value is None:
            return self.alternatives[0].show(None)
        raise ValueError(f"no alternative can write {value!r}")

    def _new_parser(self) -> Parser:
        return reduce(or_, (one.parser for one in self.alternatives))


@dataclass(frozen=True, eq=False)
class Wrapper(Grammar[T]):
    inner: Grammar[object]

    @property
    def children(self) -> tuple[Grammar[object], ...]:
        return (self.inner,)

    @property
    def dtype(self) -> pl.DataType:
        return self.inner.dtype

    def show(self, value: object) -> str:
        return self.inner.show(value)


@dataclass(frozen=True, eq=False)
class Option(Wrapper[T]):
    def show(self, value: object) -> str:
        return "" if value is None else self.inner.show(value)

    def _new_parser(self) -> Parser:
        return self.inner.parser.optional()


@dataclass(frozen=True, eq=False)
class Repeat(Wrapper[T]):
    separator: Grammar[object]
    least: int
    most: int | None

    def __post_init__(self) -> None:
        _check_counts(self.least, self.most)

    @property
    def children(self) -> tuple[Grammar[object], ...]:
        return self.inner, self.separator

    @property
    def dtype(self) -> pl.DataType:
        return pl.List(self.inner.dtype)

    def show(self, value: object) -> str:
        items = [None] * self.least if value is None else cast(Iterable[object], value)
        return self.separator.show(None).join(map(self.inner.show, items))

    def _new_parser(self) -> Parser:
        return parsers.repeated(self.inner.parser, self.separator.parser, self.least, self.most)


@dataclass(frozen=True, eq=False)
class Described(Wrapper[T]):
    what: str = ""
    where: str = ""
    unlisted: bool = False

    def _new_parser(self) -> Parser:
        return parsers.described(self.inner.parser, self.what, self.where, self.unlisted)


@dataclass(frozen=True, eq=False)
class Matched(Wrapper[str]):
    @property
    def dtype(self) -> pl.DataType:
        return pl.String()

    def show(self, value: object) -> str:
        return self.inner.show(None) if value is None else str(value)

    def _new_parser(self) -> Parser:
        return parsers.matched(self.inner.parser)


@dataclass(frozen=True, eq=False)
class Converted(Wrapper[T]):
    function: Callable[[Any], T]
    column_type: pl.DataType
    bulk: Callable[[pl.Expr], pl.Expr] | None
    back: Callable[[Any], object]
    checked: bool = False

    @property
    def dtype(self) -> pl.DataType:
        return self.column_type

    def show(self, value: object) -> str:
        return self.inner.show(None if value is None else self.back(value))

    def _new_parser(self) -> Parser:
        return parsers.converted(self.inner.parser, self.function)
