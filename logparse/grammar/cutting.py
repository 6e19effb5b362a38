"""Cutting text that is known to fit a sequence into the text of each field."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import polars as pl

from logparse.grammar.agreement import spine, takes_the_rest
from logparse.grammar.nodes import Free, Grammar, Sequence, Text, Until
from logparse.grammar.regexes import may_hold, regex, width

_Parts: TypeAlias = list[tuple[str | None, Grammar[object]]]

UNCUT, _LENGTH = "_uncut", "_length"


def cuts(node: Sequence[object], column: Callable[[str], pl.Expr]) -> Iterator[list[pl.Expr]]:
    """Steps that each add some columns, which lead from the column `UNCUT` to one for each field.

    `column` is `pl.col` in a frame, and `pl.field` in a struct. Slices copy no text, so they are tried first, and
    capturing groups, which are the slowest way, last.
    """
    parts = [(name, part) for name, part in node.parts if name or width(part) != 0]
    if delimiter := _delimiter(parts):
        split = column(UNCUT).str.splitn(delimiter, len(node.fields)).struct.rename_fields(list(node.fields))
        yield [split.struct.unnest()]
        return
    skipped = 0
    for place, (name, part) in enumerate(parts):
        if not any(later for later, _ in parts[place:]):
            return
        text = column(UNCUT).str.slice(skipped) if skipped else column(UNCUT)
        following = [later for _, later in parts[place + 1 :]]
        if (size := width(part)) is not None:
            if name:
                yield [text.str.head(size).alias(name)]
            skipped += size
            continue
        if (length := _length(part, following, text)) is None:
            yield from _by_groups(parts[place:], text, column)
            return
        yield [text.alias(UNCUT), length.alias(_LENGTH)]
        text, length, skipped = column(UNCUT), column(_LENGTH), 0
        yield [text.str.slice(length), *([text.str.slice(0, length).alias(name)] if name else [])]


def _length(part: Grammar[object], following: list[Grammar[object]], text: pl.Expr) -> pl.Expr | None:
    """The number of characters that `part` takes at the start of the text, if there is a quick way to tell."""
    widths = [size for later in following if (size := width(later)) is not None]
    if len(widths) == len(following):
        return text.str.len_chars() - sum(widths)
    match spine(part), following[0]:
        case [Until(ending=ending)], _:
            return text.str.find(ending, literal=True) + len(ending)
        case _, Text(exactly=exactly) if exactly and not may_hold(part, exactly[0]):
            return text.str.find(exactly[0], literal=True)
        case [Free()], _:
            return None
    return text.str.extract(f"^{regex(part)}", 0).str.len_chars()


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


def _delimiter(parts: _Parts) -> str:
    """The text between the fields, if there are several and splitting at it gives them."""
    between = {part.exactly if isinstance(part, Text) and not name else "" for name, part in parts[1::2]}
    delimiter = between.pop() if len(between) == 1 else ""
    alternating = len(parts) % 2 and all(name for name, _ in parts[::2])
    splits = delimiter and alternating and not any(may_hold(part, delimiter[0]) for _, part in parts[:-1:2])
    return delimiter if splits else ""
