"""The kinds of grammar. Each builds its parsy parser, names its column type and writes its value back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from os.path import commonprefix
from typing import Any, Generic, TypeVar, overload

import parsy
import polars as pl
from parsy import Result

from logparse.grammar.charset import CharSet
from logparse.grammar.errors import Expected, GrammarError

T = TypeVar("T", covariant=True)
U = TypeVar("U")


class Grammar(ABC, Generic[T]):
    """Reads a value of type `T`. As in parsy, choices are ordered and nothing that matched is given back."""

    @abstractmethod
    def _build(self) -> Any: ...

    @property
    @abstractmethod
    def dtype(self) -> pl.DataType:
        """The type of a column of values."""

    @abstractmethod
    def show(self, value: Any) -> str:
        """Text that reads back as `value`."""

    @property
    def children(self) -> tuple["Grammar[Any]", ...]:
        return ()

    @cached_property
    def parser(self) -> Any:
        """The parsy parser."""
        return self._build()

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
    def __rshift__(self, other: "Grammar[Any] | str") -> "Grammar[Any]":
        """Both in turn, keeping the second value."""
        return Sequence(((None, self), ("value", as_grammar(other))))

    def __rrshift__(self, other: str) -> "Grammar[T]":
        return Text(other) >> self

    def __lshift__(self, other: "Grammar[Any] | str") -> "Grammar[T]":
        """Both in turn, keeping the first value."""
        return Sequence((("value", self), (None, as_grammar(other))))

    def __or__(self, other: "Grammar[U]") -> "Grammar[T | U]":
        return Choice((self, other))

    def optional(self) -> "Grammar[T | None]":
        return Option(self)

    def many(self, least: int = 0, most: int | None = None) -> "Grammar[list[T]]":
        return Repeat(self, Text(""), least, most)

    def sep_by(self, separator: "Grammar[Any] | str", least: int = 0, most: int | None = None) -> "Grammar[list[T]]":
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
        dtype: pl.DataType,
        *,
        bulk: Callable[[pl.Expr], pl.Expr] | None = None,
        back: Callable[[U], Any] = str,
    ) -> "Grammar[U]":
        """Change the value. `bulk` does the same to a column, and must not fail; `back` undoes it for writing.

        Without `bulk`, `function` may reject a value by raising ValueError with what it expected.
        """
        return Converted(self, function, dtype, bulk, back)


def as_grammar(part: Grammar[Any] | str) -> Grammar[Any]:
    return Text(part) if isinstance(part, str) else part


@dataclass(frozen=True, eq=False)
class Text(Grammar[None]):
    exactly: str

    def _build(self) -> Any:
        def parse(stream: str, index: int) -> Any:
            if stream.startswith(self.exactly, index):
                return Result.success(index + len(self.exactly), None)
            # Point at the first word that differs, not at the start of a long phrase.
            shared = commonprefix([self.exactly, stream[index : index + len(self.exactly)]])  # noqa: RUF071
            start = max(shared.rfind(" "), shared.rfind("\n")) + 1
            start = len(shared) if self.exactly.startswith("\n", len(shared)) else start
            return Result.failure(index + start, _in_words(self.exactly[start:]))

        return parsy.Parser(parse)

    @property
    def dtype(self) -> pl.DataType:
        return pl.Null()

    def show(self, value: Any) -> str:
        return self.exactly


def _in_words(text: str) -> str:
    first_line = text.strip().partition("\n")[0]
    if text.startswith("\n"):
        return f"a new line with {first_line!r}" if first_line else "a new line"
    return repr(first_line or text)


@dataclass(frozen=True, eq=False)
class Commit(Text):
    """In a sequence: once the text has fitted this far, a failure is final and no other choice is tried."""

    exactly: str = ""


@dataclass(frozen=True, eq=False)
class Chars(Grammar[str]):
    allowed: CharSet
    least: int
    most: int | None
    what: str
    filler: str = ""  # written where the value is not kept

    @property
    def regex(self) -> str:
        return f"{self.allowed.regex}{{{self.least},{'' if self.most is None else self.most}}}"

    def _build(self) -> Any:
        return parsy.regex(self.regex).desc(self.what)

    @property
    def dtype(self) -> pl.DataType:
        return pl.String()

    def show(self, value: Any) -> str:
        return self.filler if value is None else str(value)


@dataclass(frozen=True, eq=False)
class Words(Grammar[T]):
    """The longest of some words, each standing for a value."""

    meanings: Mapping[str, T]
    what: str

    @property
    def longest_first(self) -> list[str]:
        return sorted(self.meanings, key=len, reverse=True)

    def _build(self) -> Any:
        words = parsy.regex("|".join(map(re.escape, self.longest_first)))
        return words.desc(self.what).map(self.meanings.__getitem__)

    @cached_property
    def column(self) -> pl.Series:
        return pl.Series(
            [int(one) if type(one) is not bool and isinstance(one, int) else one for one in self.meanings.values()]
        )

    @property
    def dtype(self) -> pl.DataType:
        return self.column.dtype

    @cached_property
    def _first_spellings(self) -> dict[Any, str]:
        return {meaning: word for word, meaning in reversed(list(self.meanings.items()))}

    def show(self, value: Any) -> str:
        unkept = value is None and None not in self._first_spellings
        return next(iter(self.meanings)) if unkept else self._first_spellings[value]


@dataclass(frozen=True, eq=False)
class Until(Grammar[str]):
    """All of the line before the first `ending`, which is read too."""

    ending: str

    def _build(self) -> Any:
        return parsy.regex(f"(.*?){re.escape(self.ending)}", group=1).desc(f"text that ends in {self.ending!r}")

    @property
    def dtype(self) -> pl.DataType:
        return pl.String()

    def show(self, value: Any) -> str:
        return f"{value or ''}{self.ending}"


@dataclass(frozen=True, eq=False)
class Free(Grammar[str]):
    """In a sequence: as little text as lets the rest of the sequence fit to the end of the line."""

    def _build(self) -> Any:
        return self.before(())

    def before(self, rest: tuple[Any, ...], cue: str = "") -> Any:
        """The parser for when the parsers of `rest` follow, whose text starts with `cue`."""
        following = parsy.seq(*rest)

        def parse(stream: str, index: int) -> Any:
            end = stream.find("\n", index) % (len(stream) + 1)
            nearest, reach = index, 0
            for place in (place for place in range(index, end + 1) if stream.startswith(cue, place)):
                result = following(stream, place)
                if result.status and result.index == end:
                    return Result.success(place, stream[index:place])
                if (got := max(result.furthest, result.index) - place) > reach:
                    nearest, reach = place, got
            # The rest is sure to fail. It does so where it gets furthest, for the sake of the message.
            return Result.success(nearest, stream[index:nearest])

        return parsy.Parser(parse)

    @property
    def dtype(self) -> pl.DataType:
        return pl.String()

    def show(self, value: Any) -> str:
        return str(value or "")


@dataclass(frozen=True, eq=False)
class Raw(Grammar[Any]):
    """Any parsy parser. It cannot be inspected, so lines that use it are read one by one."""

    wrapped: Any
    column_type: pl.DataType
    back: Callable[[Any], str]

    def _build(self) -> Any:
        return self.wrapped

    @property
    def dtype(self) -> pl.DataType:
        return self.column_type

    def show(self, value: Any) -> str:
        return self.back(value)


@dataclass(frozen=True, eq=False)
class Sequence(Grammar[T]):
    """Parts in turn. The named ones are the fields of `kind`; without a `kind`, the named one is the value."""

    parts: tuple[tuple[str | None, Grammar[Any]], ...]
    kind: Callable[..., T] | None = None

    @property
    def children(self) -> tuple[Grammar[Any], ...]:
        return tuple(part for _, part in self.parts)

    @property
    def fields(self) -> dict[str, Grammar[Any]]:
        return {name: part for name, part in self.parts if name}

    def _build(self) -> Any:
        parsers, committed = [], False
        for part in self.children:
            committed |= isinstance(part, Commit)
            parsers.append(_final(part.parser) if committed else part.parser)
        for place, part in reversed(list(enumerate(self.children[:-1]))):
            if isinstance(part, Free):
                following = self.children[place + 1]
                cue = following.exactly[:1] if isinstance(following, Text) else ""
                parsers[place] = part.before(tuple(parsers[place + 1 :]), cue)

        def gather(values: list[Any]) -> Any:
            named = {name: value for (name, _), value in zip(self.parts, values, strict=True) if name}
            return self.kind(**named) if self.kind else named["value"]

        return parsy.seq(*parsers).map(gather)

    @property
    def dtype(self) -> pl.DataType:
        types = {name: part.dtype for name, part in self.fields.items()}
        return pl.Struct(types) if self.kind else types["value"]

    def show(self, value: Any) -> str:
        def field(name: str | None) -> Any:
            if name is None or value is None:
                return None
            return field_of(value, name) if self.kind else value

        return "".join(part.show(field(name)) for name, part in self.parts)


def field_of(record: Any, name: str) -> Any:
    return record[name] if isinstance(record, dict) else getattr(record, name)


def _final(parser: Any) -> Any:
    def parse(stream: str, index: int) -> Any:
        result = parser(stream, index)
        if not result.status:
            raise GrammarError(stream, result.furthest, result.expected, committed=True)
        return result

    return parsy.Parser(parse)


@dataclass(frozen=True, eq=False)
class Choice(Grammar[T]):
    alternatives: tuple[Grammar[T], ...]

    @property
    def children(self) -> tuple[Grammar[Any], ...]:
        return self.alternatives

    def _build(self) -> Any:
        return reduce(or_, (one.parser for one in self.alternatives))

    @property
    def dtype(self) -> pl.DataType:
        types = [one.dtype for one in self.alternatives if one.dtype != pl.Null] or [pl.Null()]
        if any(other != types[0] for other in types):
            raise TypeError(f"one column cannot hold a choice between {' and '.join(map(str, types))}")
        return types[0]

    def show(self, value: Any) -> str:
        """Written by the first alternative that reads it back."""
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


@dataclass(frozen=True, eq=False)
class Wrapper(Grammar[T]):
    inner: Grammar[Any]

    @property
    def children(self) -> tuple[Grammar[Any], ...]:
        return (self.inner,)

    @property
    def dtype(self) -> pl.DataType:
        return self.inner.dtype

    def show(self, value: Any) -> str:
        return self.inner.show(value)


@dataclass(frozen=True, eq=False)
class Option(Wrapper[T]):
    def _build(self) -> Any:
        return self.inner.parser.optional()

    def show(self, value: Any) -> str:
        return "" if value is None else self.inner.show(value)


@dataclass(frozen=True, eq=False)
class Repeat(Wrapper[T]):
    separator: Grammar[Any]
    least: int
    most: int | None

    @property
    def children(self) -> tuple[Grammar[Any], ...]:
        return self.inner, self.separator

    def _build(self) -> Any:
        item = self.inner.parser
        following = self.separator.parser >> item

        def advancing(stream: str, index: int) -> Any:
            result = following(stream, index)
            # parsy would repeat an empty match for ever.
            return Result.failure(index, "more text") if result.index == index else result

        most = float("inf") if self.most is None else self.most - 1
        some = item.times(1) + parsy.Parser(advancing).times(max(self.least - 1, 0), most)
        return some if self.least else some | parsy.seq().map(list)

    @property
    def dtype(self) -> pl.DataType:
        return pl.List(self.inner.dtype)

    def show(self, value: Any) -> str:
        items = [None] * self.least if value is None else value
        return self.separator.show(None).join(map(self.inner.show, items))


@dataclass(frozen=True, eq=False)
class Described(Wrapper[T]):
    what: str = ""
    where: str = ""
    unlisted: bool = False

    def _build(self) -> Any:
        inner = self.inner.parser

        def reworded(expected: frozenset[Any], at_start: bool) -> frozenset[Expected]:
            if at_start and self.unlisted:
                return frozenset()
            wants = (Expected(one) if isinstance(one, str) else one for one in expected)
            label = self.what if at_start else ""
            return frozenset(Expected(label or one.what, one.context or self.where) for one in wants)

        def parse(stream: str, index: int) -> Any:
            try:
                result = inner(stream, index)
            except GrammarError as error:
                expected = reworded(error.expected, error.index == index)
                raise GrammarError(stream, error.index, expected, committed=True) from None
            expected = reworded(result.expected, result.furthest == index)
            return Result(result.status, result.index, result.value, result.furthest, expected)

        return parsy.Parser(parse)


@dataclass(frozen=True, eq=False)
class Matched(Wrapper[str]):
    def _build(self) -> Any:
        inner = self.inner.parser

        def parse(stream: str, index: int) -> Any:
            result = inner(stream, index)
            return (
                Result.success(result.index, stream[index : result.index]).aggregate(result)
                if result.status
                else result
            )

        return parsy.Parser(parse)

    @property
    def dtype(self) -> pl.DataType:
        return pl.String()

    def show(self, value: Any) -> str:
        return self.inner.show(None) if value is None else str(value)


@dataclass(frozen=True, eq=False)
class Converted(Wrapper[T]):
    function: Callable[[Any], T]
    column_type: pl.DataType
    bulk: Callable[[pl.Expr], pl.Expr] | None
    back: Callable[[Any], Any]

    def _build(self) -> Any:
        inner = self.inner.parser

        def parse(stream: str, index: int) -> Any:
            result = inner(stream, index)
            if not result.status:
                return result
            try:
                return Result.success(result.index, self.function(result.value)).aggregate(result)
            except ValueError as error:
                return Result.failure(index, str(error))

        return parsy.Parser(parse)

    @property
    def dtype(self) -> pl.DataType:
        return self.column_type

    def show(self, value: Any) -> str:
        return self.inner.show(None if value is None else self.back(value))
