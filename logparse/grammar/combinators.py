"""The functions that grammars are written with."""

import re
from collections.abc import Callable, Iterable, Mapping
from inspect import signature
from itertools import pairwise
from typing import Any, TypeVar, cast, overload

import parsy
import polars as pl
from parsy import Parser

from logparse.grammar.agreement import spine
from logparse.grammar.charset import CharSet
from logparse.grammar.errors import compiled
from logparse.grammar.nodes import Chars, Choice, Commit, Free, Grammar, Raw, Sequence, Text, Until, Words, as_grammar
from logparse.grammar.regexes import EVERYTHING

T = TypeVar("T")

_TEMPLATE_PIECE = re.compile(r"\{(\w+|!)\}|((?:[^{}]|\{\{|\}\})+)|(.)", re.DOTALL)


def literal(text: str) -> Grammar[None]:
    return Text(text)


def chars(allowed: str, what: str, least: int = 1, most: int | None = None) -> Grammar[str]:
    """As many of the allowed characters as there are."""
    if not allowed:
        raise ValueError("chars() needs at least one character to allow")
    return Chars(CharSet.of(allowed), least, most, what, allowed[0] * least)


def chars_except(excluded: str, what: str, least: int = 1, most: int | None = None) -> Grammar[str]:
    """As many characters as there are before an excluded one, or the end of the line."""
    return Chars(CharSet.without(excluded), least, most, what)


SPACES = chars(" \t", "a space")
REST = chars_except("", "text", least=0)
# All that is left of a record of several lines, such as a message with its stack trace.
REST_OF_RECORD: Grammar[str] = EVERYTHING
# In a record's template: free text, such as a name, which ends as soon as the rest of the record fits the line.
ANYTHING: Grammar[str] = Free()


def until(ending: str) -> Grammar[str]:
    """Free text, such as a name: all before the first `ending`, which is read too."""
    if not isinstance(ending, str) or not ending:
        raise ValueError(f"until() takes the text that ends it, not {ending!r}")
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


def choice(*alternatives: Grammar[T]) -> Grammar[T]:
    """The first alternative that fits."""
    return Choice(tuple(cast(Iterable[Grammar[T]], map(as_grammar, alternatives))))


def record(kind: Callable[..., T], template: str, /, **fields: Grammar[object]) -> Grammar[T]:
    """Text in the shape of `template`, read into `kind`: `record(Bid, "{seat} bids {!}{bid}", seat=..., bid=...)`.

    `{!}` is a commit point. A field whose name starts with `_` is read and dropped. Write `{{` for a brace.
    """
    if not callable(kind) or not isinstance(template, str):
        raise TypeError('record() takes a class and then a template, as in record(Bid, "{player} bids {tricks}", ...)')
    parts: list[tuple[str | None, Grammar[object]]] = []
    used = []
    for name, text, stray in _TEMPLATE_PIECE.findall(template):
        if stray:
            raise ValueError(
                f"the template {template!r} has a lone {stray!r}: write a field as {{name}}, and a brace twice"
            )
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
    _check_runs(template, parts)
    return Sequence(tuple(parts), kind)


def _check_runs(template: str, parts: list[tuple[str | None, Grammar[object]]]) -> None:
    """Raise if a run of characters is sure to read the text that should follow it, so that nothing could ever fit."""
    pieces = [(name, one) for name, part in parts for one in spine(part) if not isinstance(one, Commit)]
    for (name, run), (_, after) in pairwise(pieces):
        greedy = isinstance(run, Chars) and run.most is None and run.allowed
        if greedy and isinstance(after, Text) and after.exactly and after.exactly[0] in greedy:
            raise ValueError(
                f"nothing can fit the template {template!r}: {f'`{name}`' if name else 'a dropped field'} reads every "
                f"{after.exactly[0]!r}, and gives none back for the {after.exactly!r} after it. "
                "Leave that character out of it, or write ANYTHING"
            )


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
    """The text that a Python regular expression matches. Like `raw`, it is never read in bulk."""
    parser = parsy.regex(compiled(regex, "pattern()")).desc(what)
    return cast(Grammar[str], Raw(parser, pl.String(), str, f"pattern({regex!r})"))
