"""The bulk executor: a proved-regular grammar as polars expressions.

One expression says which lines fit. Another takes apart text that is known to fit, so it can be simple.
"""

from collections.abc import Iterable
from functools import lru_cache

import polars as pl

from logparse.grammar.agreement import spine
from logparse.grammar.charset import CharSet, escape
from logparse.grammar.nodes import (
    Chars,
    Choice,
    Commit,
    Converted,
    Free,
    Grammar,
    Matched,
    Option,
    Repeat,
    Sequence,
    Text,
    Until,
    Words,
    Wrapper,
)

_FREE, _REST = ".*?", Chars(CharSet.without(""), 0, None, "").regex


def fits(line: Grammar[object], text: pl.Expr) -> pl.Expr:
    return _matches(spine(line), text, "$")


def commits(line: Grammar[object], text: pl.Expr) -> pl.Expr | None:
    """Whether the text fits as far as the commit point, if there is one."""
    parts = spine(line)
    points = [place for place, part in enumerate(parts) if isinstance(part, Commit)]
    return _matches(parts[: points[0]], text, "") if points else None


def _matches(parts: Iterable[Grammar[object]], text: pl.Expr, end: str) -> pl.Expr:
    pending = ""
    for part in parts:
        if isinstance(part, Until):
            # A lazy regular expression would go on to a later ending, which parsy never tries.
            text = text.str.extract(f"^{pending}(.*)").str.splitn(part.ending, 2).struct[1]
            pending = ""
        else:
            pending += regex(part)
    # Free text at either end is left out, so that the search can start from the other and stop early.
    whole = f"^{pending}{end}".removeprefix(f"^{_FREE}").removesuffix(f"{_REST}$")
    return text.str.contains(whole).fill_null(False)


@lru_cache(maxsize=4096)
def regex(node: Grammar[object]) -> str:
    """A regular expression for the node, with no capturing group."""
    match node:
        case Text():
            return escape(node.exactly)
        case Chars():
            return node.regex
        case Words():
            return f"(?:{'|'.join(map(escape, node.longest_first))})"
        case Until():
            return f".*?{escape(node.ending)}"
        case Free():
            return _FREE
        case Choice():
            return f"(?:{'|'.join(map(regex, node.alternatives))})"
        case Option():
            return f"(?:{regex(node.inner)})?"
        case Repeat():
            item, most = regex(node.inner), "" if node.most is None else node.most - 1
            some = f"{item}(?:{regex(node.separator)}{item}){{{max(node.least - 1, 0)},{most}}}"
            return some if node.least else f"(?:{some})?"
    return "".join(map(regex, node.children))


def may_hold(node: Grammar[object], character: str) -> bool:
    """Whether `character` can occur in text that fits the node."""
    match node:
        case Text():
            return character in node.exactly
        case Chars():
            return character in node.allowed
        case Words():
            return any(character in word for word in node.meanings)
    return not node.children or any(may_hold(child, character) for child in node.children)


def value(node: Grammar[object], text: pl.Expr) -> pl.Expr:
    """The node's value, from text that fits it exactly. Null text gives a null value."""
    match node:
        case Text():
            return pl.when(text.is_null()).then(None)
        case Chars() | Matched() | Free():
            return text
        case Words() if node.dtype == pl.Int64 and node.column.to_list() == list(range(len(node.column))):
            # Words that simply number their values, as cards do, are the quickest to look up.
            return text.cast(pl.Enum(list(node.meanings)), strict=False).to_physical().cast(node.dtype)
        case Words():
            return text.replace_strict(list(node.meanings), node.column, default=None, return_dtype=node.dtype)
        case Until():
            return text.str.strip_suffix(node.ending)
        case Converted() if node.bulk:
            return pl.when(text.is_not_null()).then(node.bulk(value(node.inner, text))).cast(node.dtype)
        case Sequence() if node.kind:
            return pl.when(text.is_not_null()).then(fields(node, text))
        case Sequence():
            return _kept_part(node, text)
        case Choice():
            groups = text.str.extract_groups(f"^(?:{'|'.join(f'({regex(one)})' for one in node.alternatives)})$")
            values = (value(one, pl.field(str(place))) for place, one in enumerate(node.alternatives, 1))
            return groups.struct.with_fields(value=pl.coalesce(values).cast(node.dtype)).struct.field("value")
        case Option():
            return value(node.inner, pl.when(text != "").then(text))
        case Repeat():
            return _items(node, text)
        case Wrapper():
            return value(node.inner, text)
    raise TypeError(f"{type(node).__name__} does not compile")


def pieces(node: Sequence[object], text: pl.Expr) -> pl.Expr:
    """A struct of the text of each field."""
    if delimiter := _delimiter(node):
        return text.str.splitn(delimiter, len(node.fields)).struct.rename_fields(list(node.fields))
    groups = "".join(f"({regex(part)})" if name else regex(part) for name, part in node.parts)
    return text.str.extract_groups(f"^{groups}$".removesuffix(f"{_REST}$")).struct.rename_fields(list(node.fields))


def _delimiter(node: Sequence[object]) -> str:
    """The text between the fields, if splitting at it gives them. That is several times as fast as capturing."""
    parts = [(name, part) for name, part in node.parts if name or not isinstance(part, Text) or part.exactly]
    between = {part.exactly if isinstance(part, Text) and not name else "" for name, part in parts[1::2]}
    delimiter = between.pop() if len(between) == 1 else ""
    alternating = len(parts) % 2 and all(name for name, _ in parts[::2])
    return (
        delimiter
        if delimiter and alternating and not any(may_hold(part, delimiter[0]) for _, part in parts[:-1:2])
        else ""
    )


def fields(node: Sequence[object], text: pl.Expr) -> pl.Expr:
    values = {name: value(part, pl.field(name)) for name, part in node.fields.items()}
    return pieces(node, text).struct.with_fields(**values)


def _kept_part(node: Sequence[object], text: pl.Expr) -> pl.Expr:
    (first_name, first), (_, second) = node.parts
    if first_name and isinstance(second, Text):
        return value(first, text.str.strip_suffix(second.exactly))
    if not first_name and isinstance(first, Text):
        return value(second, text.str.strip_prefix(first.exactly))
    return fields(node, text).struct.field("value")


def _items(node: Repeat[object], text: pl.Expr) -> pl.Expr:
    separator, item = node.separator, pl.element()
    if isinstance(separator, Text) and separator.exactly and not may_hold(node.inner, separator.exactly[0]):
        texts = text.str.split(separator.exactly)
        if not node.least:
            texts = texts.list.filter(item != "")
    elif isinstance(separator, Text) and not separator.exactly:
        texts = text.str.extract_all(regex(node.inner))
    else:
        ending = f"(?:{regex(separator)}|$)"
        texts = text.str.extract_all(regex(node.inner) + ending)
        item = item.str.extract(f"^({regex(node.inner)}){ending}")
    return texts.list.eval(value(node.inner, item))
