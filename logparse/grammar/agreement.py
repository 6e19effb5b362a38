"""Proof that a grammar means the same as a regular expression.

parsy never gives back what a choice or a repetition has matched; a regular expression does, if that lets the
rest match. The two agree when giving back could never help: when what each such part may start with is
never also the start of what follows it.
"""

from itertools import combinations
from typing import TypeAlias

from logparse.grammar.charset import CharSet
from logparse.grammar.nodes import (
    Chars,
    Choice,
    Commit,
    Converted,
    Free,
    Grammar,
    Option,
    Raw,
    Repeat,
    Sequence,
    Text,
    Until,
    Words,
    Wrapper,
)

# The first few characters that some text may have. The empty tuple stands for any text.
Start: TypeAlias = tuple[CharSet, ...]
Starts: TypeAlias = frozenset[Start]

_LOOKAHEAD = 12
_MOST_STARTS = 400
_ANYTHING: Starts = frozenset({()})
_LINE_END: Starts = frozenset({(CharSet.of("\n"),)})


class DisagreementError(Exception):
    """The reason that a grammar cannot be read in bulk, and is left to parsy."""


def spine(node: Grammar[object]) -> list[Grammar[object]]:
    """The parts that every match goes through once, in order."""
    if isinstance(node, Sequence) or (isinstance(node, Wrapper) and not isinstance(node, Option | Repeat)):
        return [part for child in node.children for part in spine(child)]
    return [node]


def prove_regular(line: Grammar[object]) -> None:
    """Raise `DisagreementError` unless a regular expression reads whole lines just as `line` does."""
    _check(line, _LINE_END, on_spine=True, outermost=True)


def _check(node: Grammar[object], follow: Starts, on_spine: bool = False, outermost: bool = False) -> None:
    match node:
        case Raw():
            raise DisagreementError("a raw parser or pattern cannot be inspected")
        case Converted(bulk=None):
            raise DisagreementError(f"the conversion {getattr(node.function, '__name__', '')} has no `bulk` form")
        case Until() if not on_spine:
            raise DisagreementError(f"until({node.ending!r}) is inside a choice, option or list")
        case Free():
            raise DisagreementError("ANYTHING is inside another part of the line, or beside until()")
        case Chars() if node.least != node.most:
            _keep_apart(frozenset({(node.allowed,)}), follow, node.what)
        case Words():
            words = node.meanings
            tails = {
                long[len(short) :] for short in words for long in words if long != short and long.startswith(short)
            }
            _keep_apart(frozenset(map(_spelled, tails)), follow, node.what)
        case Sequence():
            for part in reversed(node.children):
                if isinstance(part, Commit) and not outermost:
                    raise DisagreementError("a commit point is inside another part of the line")
                if isinstance(part, Free) and outermost and not any(isinstance(one, Until) for one in spine(node)):
                    follow = _ANYTHING
                    continue
                _check(part, follow, on_spine)
                follow = _starts(part, follow)
        case Choice():
            _check_choice(node, follow)
        case Option():
            _keep_apart(_starts(node.inner, _ANYTHING), follow, "an optional part")
            _check(node.inner, follow)
        case Repeat():
            item = _starts(node.inner, _ANYTHING)
            another = _starts(node.separator, item)
            if () in item:
                raise DisagreementError("an item of a list may be empty")
            _keep_apart(another if node.least else another | item, follow, "a list")
            _check(node.inner, follow | another)
            _check(node.separator, item)
        case Wrapper():
            _check(node.inner, follow, on_spine)


def _check_choice(node: Choice[object], follow: Starts) -> None:
    for earlier, later in combinations(node.alternatives, 2):
        if _overlap(_starts(earlier, _ANYTHING), _starts(later, follow)):
            raise DisagreementError("two alternatives of a choice may start alike")
    for alternative in node.alternatives:
        _check(alternative, follow)


def _keep_apart(more: Starts, follow: Starts, what: str) -> None:
    if _overlap(more, follow):
        raise DisagreementError(f"{what} could swallow the start of what follows it")


def _overlap(these: Starts, those: Starts) -> bool:
    return any(all(map(CharSet.overlaps, this, that)) for this in these for that in those)


def _spelled(text: str) -> Start:
    return tuple(map(CharSet.of, text[:_LOOKAHEAD]))


def _starts(node: Grammar[object], follow: Starts) -> Starts:
    """How the text may start where `node` is followed by `follow`."""
    match node:
        case Text():
            return frozenset((_spelled(node.exactly) + start)[:_LOOKAHEAD] for start in follow)
        case Chars():
            return frozenset({(node.allowed,)}) | (frozenset() if node.least else follow)
        case Words():
            few = len(node.meanings) <= _MOST_STARTS
            return frozenset(_spelled(word if few else word[0]) for word in node.meanings)
        case Sequence():
            for part in reversed(node.children):
                follow = _starts(part, follow)
            return follow
        case Choice():
            return frozenset().union(*(_starts(alternative, follow) for alternative in node.alternatives))
        case Option():
            return _starts(node.inner, follow) | follow
        case Repeat():
            return _starts(node.inner, _ANYTHING) | (frozenset() if node.least else follow)
        case Wrapper():
            return _starts(node.inner, follow)
    return _ANYTHING
