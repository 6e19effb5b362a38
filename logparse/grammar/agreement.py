"""Proof that a grammar means the same as a regular expression.

parsy never gives back what a choice or a repetition has matched; a regular expression does, if that lets the
rest match. The two agree when giving back could never help: when what each such part may start with is
never also the start of what follows it.
"""

from dataclasses import dataclass
from functools import partial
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
from logparse.grammar.regexes import EVERYTHING, REST, may_hold

# The first few characters that some text may have. The empty tuple stands for any text.
Start: TypeAlias = tuple[CharSet, ...]
Starts: TypeAlias = frozenset[Start]

_LOOKAHEAD = 12
_MOST_STARTS = 400
_ANYTHING: Starts = frozenset({()})
_END: Starts = frozenset({(CharSet.of(""),)})  # no character at all


class DisagreementError(Exception):
    """The reason that a grammar cannot be read in bulk, and what to write instead."""


def spine(node: Grammar[object]) -> list[Grammar[object]]:
    """The parts that every match goes through once, in order."""
    if isinstance(node, Sequence) or (isinstance(node, Wrapper) and not isinstance(node, Option | Repeat)):
        return [part for child in node.children for part in spine(child)]
    return [node]


def descendants(node: Grammar[object]) -> list[Grammar[object]]:
    """The node, and all the nodes within it."""
    return [node, *(one for child in node.children for one in descendants(child))]


def takes_the_rest(node: Grammar[object]) -> bool:
    """Whether the node reads all that is left of the line or the record, whatever that is."""
    return isinstance(node, Chars) and node.regex in (REST, EVERYTHING.regex)


def has_line_ends(node: Grammar[object]) -> bool:
    """Whether the node spells out a line end."""
    leaves = (one for one in descendants(node) if not (one.children or one is EVERYTHING or isinstance(one, Raw)))
    return any(may_hold(one, "\n") for one in leaves)


def prove_regular(line: Grammar[object], absent: str = "") -> None:
    """Raise `DisagreementError` unless a regular expression reads text just as `line` does.

    The proof need not hold for text that has any of the `absent` characters.
    """
    _Proof(absent).check(line, _END, outermost=True)


@dataclass(frozen=True)
class _Proof:
    absent: str

    def check(self, node: Grammar[object], follow: Starts, outermost: bool = False) -> None:
        match node:
            case Raw():
                raise DisagreementError(
                    f"{node.name} cannot be inspected. Write it with chars(), chars_except(), until() or one_of()"
                )
            case Converted(bulk=None):
                name = getattr(node.function, "__name__", "...")
                raise DisagreementError(
                    f"convert({name}) works on one value. Give it the same as an expression, in bulk="
                )
            case Until() if "\n" in node.ending[:-1]:
                raise DisagreementError(
                    f"until({node.ending!r}) runs over a line's end. Write REST, and then that text"
                )
            case Free():
                raise DisagreementError(
                    "ANYTHING is inside another piece. Make it a field of its own, or write until()"
                )
            case Chars() if node.least != node.most:
                advice = "Leave that character out of the run, or give the run a fixed length"
                self._keep_apart(frozenset({(node.allowed,)}), follow, node.what, advice)
            case Words():
                words = node.meanings
                tails = {
                    long[len(short) :] for short in words for long in words if long != short and long.startswith(short)
                }
                self._keep_apart(frozenset(map(_spelled, tails)), follow, node.what, "Put what follows into the words")
            case Sequence():
                self._check_sequence(node, follow, outermost)
            case Choice():
                for earlier, later in combinations(node.alternatives, 2):
                    if self._overlap(_starts(earlier, _ANYTHING), _starts(later, follow)):
                        raise DisagreementError(
                            "two alternatives of a choice may start alike. Read their common start first, "
                            "or write a record for each"
                        )
                for alternative in node.alternatives:
                    self.check(alternative, follow)
            case Option():
                advice = "Write one record with it, and then one without"
                self._keep_apart(_starts(node.inner, _ANYTHING), follow, "an optional part", advice)
                self.check(node.inner, follow)
            case Repeat():
                item = _starts(node.inner, _ANYTHING)
                another = _starts(node.separator, item)
                if () in item:
                    raise DisagreementError("an item of a list may be empty or any text. Write chars_except() for it")
                if any(isinstance(part, Converted) and part.checked for part in descendants(node.separator)):
                    raise DisagreementError("a list's separator has a value that is checked. Write chars() for it")
                advice = "End the list with text that no item or separator starts with"
                self._keep_apart(another if node.least else another | item, follow, "a list", advice)
                self.check(node.inner, follow | another)
                self.check(node.separator, item)
            case Wrapper():
                self.check(node.inner, follow)

    def _check_sequence(self, node: Sequence[object], follow: Starts, outermost: bool) -> None:
        parts = node.parts
        if outermost and parts and takes_the_rest(parts[-1][1]) and not has_line_ends(node):
            parts = parts[:-1]  # it cannot fail, so nothing before it is ever given back
        for name, part in reversed(parts):
            if isinstance(part, Commit) and not outermost:
                raise DisagreementError("a commit point is inside another record. Move {!} to the outer template")
            try:
                if not (isinstance(part, Free) and outermost):
                    self.check(part, follow)
            except DisagreementError as why:
                raise DisagreementError(f"in `{name}`, {why}" if outermost and name else why) from None
            follow = _starts(part, follow)

    def _keep_apart(self, more: Starts, follow: Starts, what: str, advice: str) -> None:
        if self._overlap(more, follow):
            raise DisagreementError(f"{what} could swallow the start of what follows it. {advice}")

    def _overlap(self, these: Starts, those: Starts) -> bool:
        return any(all(map(partial(CharSet.overlaps, but=self.absent), this, that)) for this in these for that in those)


def _spelled(text: str) -> Start:
    return tuple(map(CharSet.of, text[:_LOOKAHEAD]))


def _starts(node: Grammar[object], follow: Starts) -> Starts:
    """How the text may start where `node` is followed by `follow`."""
    match node:
        case Text():
            return frozenset((_spelled(node.exactly) + start)[:_LOOKAHEAD] for start in follow)
        case Chars(least=1, most=1):
            return frozenset((node.allowed, *start)[:_LOOKAHEAD] for start in follow)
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
