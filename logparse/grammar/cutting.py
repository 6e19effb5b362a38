"""Cutting text that is known to fit a sequence into the text of each field."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import polars as pl

from logparse.grammar.agreement import takes_the_rest
from logparse.grammar.nodes import Free, Grammar, Sequence, Text, Until
from logparse.grammar.regexes import ends_at, regex, width

_Parts: TypeAlias = list[tuple[str | None, Grammar[object]]]

UNCUT, _LENGTH = "_uncut", "_length"


def cuts(node: Sequence[object], column: Callable[[str], pl.Expr]) -> Iterator[list[pl.Expr]]:
    """Steps that each add some columns, which lead from the column `UNCUT` to one for each field.

    `column` is `pl.col` in a frame, and `pl.field` in a struct. Splitting and slicing are tried first, and capturing
    groups, which are the slowest way, last.
    """
    parts, skipped = [(name, part) for name, part in node.parts if name or width(part) != 0], 0
    while any(name for name, _ in parts):
        text = column(UNCUT).str.slice(skipped) if skipped else column(UNCUT)
        (name, part), widths = parts[0], [width(later) for _, later in parts[1:]]
        taken, delimiter = _delimited(parts)
        if taken:
            names = [name or f"_skipped{place}" for place, (name, _) in enumerate(parts[:taken]) if place % 2 == 0]
            yield [text.str.splitn(delimiter, len(names) + 1).struct.rename_fields([*names, UNCUT]).struct.unnest()]
            parts, skipped = parts[taken:], 0
            continue
        if len(parts) == 1:
            yield [text.alias(name or "")]
        elif (size := width(part)) is not None:
            yield from [[text.str.head(size).alias(name)]] if name else []
            skipped += size
        elif isinstance(part, Free) and None in widths:
            yield from _by_groups(parts, text, column)
            return
        else:
            matched = (
                text.str.extract(f"^{regex(part)}", 0)
                if None in widths
                else text.str.head(-sum(filter(None, widths)) or 2**31)
            )
            yield [text.alias(UNCUT), matched.alias(name or _LENGTH)]
            yield [column(UNCUT).str.slice(column(name or _LENGTH).str.len_chars())]
            skipped = 0
        parts = parts[1:]


def _delimited(parts: _Parts) -> tuple[int, str]:
    """How many of the first parts are pieces that each end at one same text, with that text, and the text."""
    if isinstance(first := parts[0][1], Until):
        return 1, first.ending  # its value is the same without the ending
    taken, delimiter = 0, ""
    for (_, piece), (name, after) in zip(parts[::2], parts[1::2], strict=False):
        text = after.exactly if isinstance(after, Text) and not name else ""
        if text != (delimiter or text) or not ends_at(piece, text) or isinstance(piece, Text):
            break
        taken, delimiter = taken + 2, text
    return taken, delimiter


def _by_groups(parts: _Parts, text: pl.Expr, column: Callable[[str], pl.Expr]) -> Iterator[list[pl.Expr]]:
    """Capture each field, but for one that is all the rest of the text: the search can stop short of that."""
    last_name, last = parts[-1]
    open_ended = takes_the_rest(last)
    parts = parts[:-1] if open_ended else parts
    groups = "".join(f"({regex(part)})" if name else regex(part) for name, part in parts)
    names = [name for name, _ in parts if name]
    if open_ended and last_name:
        captured = text.str.extract_groups(f"^({groups})").struct.rename_fields([_LENGTH, *names])
        yield [text.alias(UNCUT), captured.struct.unnest()]
        yield [column(UNCUT).str.slice(column(_LENGTH).str.len_chars()).alias(last_name)]
    else:
        yield [
            text.str.extract_groups(f"^{groups}{'' if open_ended else '$'}").struct.rename_fields(names).struct.unnest()
        ]
