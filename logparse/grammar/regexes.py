"""A grammar as a regular expression for polars, and what can be told of the text that fits it."""

from functools import lru_cache
from itertools import product
from math import prod

from logparse.grammar.charset import CharSet, escape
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
)

FREE, REST = ".*?", Chars(CharSet.without(""), 0, None, "").regex
EVERYTHING = Chars(CharSet(frozenset(), negated=True), 0, None, "text")  # line ends too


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
            return _up_to_first(node.ending)
        case Free():
            return FREE
        case Choice():
            return f"(?:{'|'.join(map(regex, node.alternatives))})"
        case Option():
            return f"(?:{regex(node.inner)})?"
        case Repeat(most=0):
            return ""
        case Repeat() if isinstance(node.separator, Text) and not node.separator.exactly:
            return f"(?:{regex(node.inner)}){{{node.least},{node.most or ''}}}"
        case Repeat():
            item, most = regex(node.inner), "" if node.most is None else node.most - 1
            some = f"{item}(?:{regex(node.separator)}{item}){{{max(node.least - 1, 0)},{most}}}"
            return some if node.least else f"(?:{some})?"
    return "".join(map(regex, node.children))


def _up_to_first(ending: str) -> str:
    """A regular expression for text that has `ending` at its end, and nowhere else.

    A lazy `.*?` would go on to a later ending, which parsy never tries. So this is the automaton whose state is how
    much of the ending has been seen, with the states between the first and the last taken out one by one.
    """
    paths: dict[tuple[int, int], str] = {}

    def add(start: int, end: int, path: str) -> None:
        paths[start, end] = f"(?:{paths[start, end]}|{path})" if (start, end) in paths else path

    for seen in range(len(ending)):
        ends = {
            char: max(size for size in range(seen + 2) if (ending[:seen] + char).endswith(ending[:size]))
            for char in sorted(set(ending))
        }
        add(seen, 0, CharSet.without(char for char, end in ends.items() if end).regex)
        for char in filter(ends.get, ends):
            add(seen, ends[char], escape(char))
    for state in range(len(ending) - 1, 0, -1):
        loop = f"(?:{paths.pop((state, state))})*" if (state, state) in paths else ""
        into = {start: paths.pop((start, end)) for start, end in list(paths) if end == state}
        out_of = {end: paths.pop((start, end)) for start, end in list(paths) if start == state}
        for start, end in product(into, out_of):
            add(start, end, into[start] + loop + out_of[end])
    return f"(?:{paths[0, 0]})*{paths[0, len(ending)]}"


def may_hold(node: Grammar[object], character: str) -> bool:
    """Whether `character` can occur in text that fits the node."""
    match node:
        case Text():
            return character in node.exactly
        case Chars():
            return character in node.allowed
        case Words():
            return any(character in word for word in node.meanings)
        case Until():
            return character != "\n" or character in node.ending
        case Free():
            return character != "\n"
    return not node.children or any(may_hold(child, character) for child in node.children)


def ends_at(node: Grammar[object], delimiter: str) -> bool:
    """Whether a search for the delimiter finds the one after the node's text, as it has a character that that lacks."""
    return any(not may_hold(node, character) for character in delimiter)


def closer(node: Grammar[object]) -> str:
    """The character that ends any text that fits the node and is nowhere else in it, as a bracket may. Or nothing."""
    match node:
        case Text():
            return last if node.exactly.count(last := node.exactly[-1:]) == 1 else ""
        case Sequence():
            *others, end = node.children
            return "" if not (last := closer(end)) or any(may_hold(one, last) for one in others) else last
        case Described() | Matched() | Converted():
            return closer(node.inner)
    return ""


def all_texts(node: Grammar[object], most: int) -> list[str] | None:
    """Every text that fits a node which is made only of fixed words, unless there are more than `most`."""
    match node:
        case Text():
            return [node.exactly]
        case Words():
            return list(node.meanings) if len(node.meanings) <= most else None
        case Sequence() | Described():
            choices = [all_texts(one, most) or [] for one in node.children]
            return list(map("".join, product(*choices))) if 0 < prod(map(len, choices)) <= most else None
    return None


def width(node: Grammar[object]) -> int | None:
    """The number of characters in any text that fits the node, or None if that varies."""
    match node:
        case Text():
            return len(node.exactly)
        case Chars():
            return node.least if node.least == node.most else None
        case Words() | Choice():
            widths = set(map(len, node.meanings) if isinstance(node, Words) else map(width, node.alternatives))
            return widths.pop() if len(widths) == 1 else None
        case Option() | Repeat():
            return None
    each = [size for child in node.children if (size := width(child)) is not None]
    return sum(each) if each and len(each) == len(node.children) else None
