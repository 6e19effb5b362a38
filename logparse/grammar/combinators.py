"""The functions that grammars are written with."""

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from inspect import signature
from string import digits
from typing import Any, TypeVar, cast, overload

import parsy
import polars as pl
from parsy import Parser

from logparse.grammar.charset import CharSet
from logparse.grammar.nodes import Chars, Choice, Commit, Free, Grammar, Raw, Sequence, Text, Until, Words, as_grammar

T = TypeVar("T")

_TEMPLATE_PIECE = re.compile(r"\{(\w+|!)\}|((?:[^{}]|\{\{|\}\})+)|(.)", re.DOTALL)


def literal(text: str) -> Grammar[None]:
    return Text(text)


def chars(allowed: str, what: str, least: int = 1, most: int | None = None) -> Grammar[str]:
    """As many of the allowed characters as there are."""
    return Chars(CharSet.of(allowed), least, most, what, allowed[0] * least)


def chars_except(excluded: str, what: str, least: int = 1, most: int | None = None) -> Grammar[str]:
    return Chars(CharSet.without(excluded), least, most, what)


SPACES = chars(" \t", "a space")
REST = chars_except("", "text", least=0)
# In a record's template: free text, such as a name, which ends as soon as the rest of the record fits the line.
ANYTHING: Grammar[str] = Free()


def until(ending: str) -> Grammar[str]:
    """Free text, such as a name: all before the first `ending`, which is read too."""
    return Until(ending)


@overload
def one_of(words: Mapping[str, T], what: str = "") -> Grammar[T]: ...  # type: ignore[overload-overlap]
@overload
def one_of(words: Iterable[str], what: str = "") -> Grammar[str]: ...
def one_of(words: Iterable[str], what: str = "") -> Grammar[object]:
    """The longest word that fits, or its value in a mapping. A value is written as its first word."""
    meanings = dict(words) if isinstance(words, Mapping) else {word: word for word in words}
    if not meanings or "" in meanings:
        raise ValueError("one_of needs at least one word, and no empty one")
    return Words(meanings, what or " or ".join(map(repr, meanings)))


def integer(what: str = "a whole number", *, signed: bool = False, most_digits: int = 18) -> Grammar[int]:
    if not 1 <= most_digits <= 18:
        raise ValueError("an integer column holds from 1 to 18 digits")
    number = chars(digits, what, most=most_digits)
    text = (literal("-").optional() >> number).text().label(what) if signed else number
    return text.convert(int, pl.Int64(), bulk=lambda column: column.cast(pl.Int64, strict=False))


def decimal(places: int, what: str = "a number", *, signed: bool = False) -> Grammar[Decimal]:
    """An exact number with at most `places` digits after the point."""
    dtype = pl.Decimal(18 + places, places)
    number = chars(digits, what, most=18) << ("." >> chars(digits, "a digit", most=places)).optional()
    text = (literal("-").optional() >> number if signed else number).text().label(what)
    return text.convert(Decimal, dtype, bulk=lambda column: column.cast(dtype, strict=False))


def choice(*alternatives: Grammar[T]) -> Grammar[T]:
    """The first alternative that fits."""
    return Choice(tuple(cast(Iterable[Grammar[T]], map(as_grammar, alternatives))))


def record(kind: Callable[..., T], template: str, /, **fields: Grammar[object]) -> Grammar[T]:
    """Text in the shape of `template`, read into `kind`: `record(Bid, "{seat} bids {!}{bid}", seat=..., bid=...)`.

    `{!}` is a commit point. A field whose name starts with `_` is read and dropped. Write `{{` for a brace.
    """
    parts: list[tuple[str | None, Grammar[object]]] = []
    used = []
    for name, text, stray in _TEMPLATE_PIECE.findall(template):
        if stray:
            raise ValueError(f"the template {template!r} has a lone {stray!r}")
        if text:
            parts.append((None, Text(text.replace("{{", "{").replace("}}", "}"))))
        elif name == "!":
            parts.append((None, Commit()))
        elif name not in fields or (name in used and name[0] != "_"):
            raise ValueError(f"the template {template!r} needs one grammar for each use of {name!r}")
        else:
            used.append(name)
            parts.append((None if name[0] == "_" else name, as_grammar(fields[name])))
    if unused := sorted(set(fields) - set(used)):
        raise ValueError(f"the template {template!r} has no place for {', '.join(unused)}")
    if "{!}" in template and any(part is ANYTHING for _, part in parts):
        raise ValueError(f"the template {template!r} cannot have both a commit point and ANYTHING")
    _check_fields(kind, [name for name, _ in parts if name])
    return Sequence(tuple(parts), kind)


def _check_fields(kind: Callable[..., object], names: list[str]) -> None:
    try:
        parameters = signature(kind)
    except ValueError:  # as for `dict`
        return
    try:
        parameters.bind(**dict.fromkeys(names))
    except TypeError as error:
        takes = f"{getattr(kind, '__name__', kind)} takes {', '.join(parameters.parameters) or 'no field'}"
        raise TypeError(f"{takes}, but the template gives {', '.join(names) or 'none'} ({error})") from None


def raw(parser: Parser, dtype: pl.DataType, back: Callable[[Any], str] = str) -> Grammar[Any]:
    """Any parsy parser, with the type of its values' column."""
    return Raw(parser, dtype, back)


def pattern(regex: str, what: str) -> Grammar[str]:
    """The text that a Python regular expression matches. Like `raw`, it does not compile."""
    return raw(parsy.regex(regex).desc(what), pl.String())
