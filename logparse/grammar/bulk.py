"""The bulk executor: a proved-regular grammar as polars expressions.

One expression says which lines fit. Another takes apart text that is known to fit, so it can be simple.
"""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from logparse.grammar.agreement import descendants
from logparse.grammar.cutting import UNCUT, cuts
from logparse.grammar.nodes import (
    Chars,
    Choice,
    Converted,
    Described,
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
from logparse.grammar.regexes import EVERYTHING, FREE, REST, closer, ends_at, regex


def fits(node: Grammar[object], text: pl.Expr, one_line: bool = False) -> pl.Expr:
    """Whether all of the text fits. It is quicker if the text is known to be `one_line`."""
    # Free text at either end is left out, so that the search can start from the other and stop early.
    whole = f"^{regex(node)}$".removesuffix(f"{EVERYTHING.regex}$")
    whole = whole.removeprefix(f"^{FREE}").removesuffix(f"{REST}$") if one_line else whole
    return text.str.contains(whole).fill_null(False)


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
            return pl.when(text.is_not_null()).then(_fields(node, text))
        case Sequence():
            return _kept_part(node, text)
        case Choice():
            groups = text.str.extract_groups(f"^(?:{'|'.join(f'({regex(one)})' for one in node.alternatives)})$")
            values = (
                value(one, pl.field(str(place))).cast(node.dtype) for place, one in enumerate(node.alternatives, 1)
            )
            return groups.struct.with_fields(value=pl.coalesce(values)).struct.field("value")
        case Option():
            return value(node.inner, pl.when(text != "").then(text))
        case Repeat():
            return _items(node, text)
        case Wrapper():
            return value(node.inner, text)
    raise TypeError(f"{type(node).__name__} does not compile")


def _fields(node: Sequence[object], text: pl.Expr) -> pl.Expr:
    pieces = pl.struct(text.alias(UNCUT))
    for step in cuts(node, pl.field):
        pieces = pieces.struct.with_fields(step)
    whole = pl.struct(value(part, pl.field(name)).alias(name) for name, part in node.fields.items())
    return pieces.struct.with_fields(_whole=whole).struct.field("_whole")


def _kept_part(node: Sequence[object], text: pl.Expr) -> pl.Expr:
    (first_name, first), (_, second) = node.parts
    if first_name and isinstance(second, Text):
        return value(first, text.str.strip_suffix(second.exactly))
    if not first_name and isinstance(first, Text):
        return value(second, text.str.strip_prefix(first.exactly))
    return _fields(node, text).struct.field("value")


def _items(node: Repeat[object], text: pl.Expr) -> pl.Expr:
    separator, item = node.separator, pl.element()
    gap = separator.exactly if isinstance(separator, Text) else None
    if gap and ends_at(node.inner, gap):
        texts = text.str.split(gap)
        texts = texts if node.least else texts.list.filter(item != "")
    elif gap and (last := closer(node.inner)) not in gap:
        texts = text.str.split(last + gap, inclusive=True)
        item = item.str.strip_suffix(gap)
    elif gap == "":
        texts = text.str.extract_all(regex(node.inner))
    else:
        ending = f"(?:{regex(separator)}|$)"
        texts = text.str.extract_all(regex(node.inner) + ending)
        item = item.str.extract(f"^({regex(node.inner)}){ending}")
    return texts.list.eval(value(node.inner, item))


def has_checks(node: Grammar[object]) -> bool:
    """Whether text may fit the node's regular expression and yet be refused, as the 30th of February is."""
    return any(isinstance(one, Converted) and one.checked for one in descendants(node))


def doubted(node: Grammar[object], text: pl.Expr, its_value: pl.Expr | None = None) -> pl.Expr:
    """Whether a check fails on text that fits the node's regular expression. Such text is left to parsy.

    `its_value` saves working the value out again, where that is null just when the node's one check fails.
    """
    while isinstance(node, Described):
        node = node.inner
    if its_value is not None and isinstance(node, Converted) and node.checked and not has_checks(node.inner):
        return its_value.is_null()
    return value(_doubts(node), text).fill_null(False)


def _doubts(node: Grammar[object]) -> Grammar[object]:
    """A grammar for the same text, whose value in bulk is whether any check fails on it."""

    def flag(inner: Grammar[object], expression: Callable[[pl.Expr], pl.Expr]) -> Grammar[object]:
        return Converted(inner, bool, pl.Boolean(), expression, str)

    match node:
        case _ if not has_checks(node):
            return flag(Matched(node), pl.Expr.is_null)
        case Converted(checked=True) if has_checks(node.inner):
            return flag(Matched(node), lambda text: value(node, text).is_null() | doubted(node.inner, text))
        case Converted(checked=True):
            return flag(Matched(node), lambda text: value(node, text).is_null())
        case Sequence():
            parts = [
                (str(at), _doubts(one)) if has_checks(one) else (None, one) for at, one in enumerate(node.children)
            ]
            return flag(Sequence(tuple(parts), dict), lambda each: pl.any_horizontal(each.struct.unnest()))
        case Choice():
            return Choice(tuple(map(_doubts, node.alternatives)))
        case Option():
            return Option(_doubts(node.inner))
        case Repeat():
            return flag(replace(node, inner=_doubts(node.inner)), lambda each: each.list.any())
    return _doubts(node.children[0])
