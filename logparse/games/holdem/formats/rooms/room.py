"""`Room`: one poker room's hand histories, and `says`, with which its sentences are written."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from string import ascii_letters, digits
from typing import TypeAlias

import polars as pl

from cardtable.games.holdem.events import Street
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.rooms import statements as s
from logparse.games.holdem.formats.rooms import titles
from logparse.games.holdem.formats.tokens import LOCAL_MONEY, SPACED_MONEY, cards, text_after
from logparse.grammar import ANYTHING, REST, Grammar, Lines, chars, integer, one_of, record
from logparse.grammar.spelling import in_own_case

# A frame for each kind of statement, with a column for each field and the `source`, `hand`, `line` and `row`.
Statements: TypeAlias = Mapping[object, pl.DataFrame]

HERO = "(hero)"
ALL_IN = one_of({" and is all-in": True}).optional()
PASSES = {"folds": t.FOLD, "checks": t.CHECK}

_FIELDS: dict[str, Grammar[object]] = {
    **dict.fromkeys(("player", "title", "table", "about", "_any"), ANYTHING),
    **dict.fromkeys(
        ("amount", "dead", "stack", "low", "added", "pot", "rake", "fee", "prize", "_amount"), SPACED_MONEY
    ),
    "high": LOCAL_MONEY,
    **dict.fromkeys(("place", "button", "_place"), integer("a seat's number", most_digits=4)),
    "finish": integer("a place", most_digits=7),
    **dict.fromkeys(("number", "tournament"), chars(f"{digits}{ascii_letters}-", "an id")),
    **dict.fromkeys(("stamp", "_rest"), REST),
    "cards": cards([" ", "] [", "][", ", ", ","], 5),
    "all_in": ALL_IN,
    "_after": text_after(digits),
}
_STREETS = {
    spelled(street.name): street for street in list(Street)[1:] for spelled in (str.upper, str.title, str.lower)
}


@dataclass(frozen=True)
class Room:
    """How one room writes its hands.

    `stamp` is its times' `strftime` pattern, or None for Unix time. `uncalled` says what its winnings make of an
    uncalled bet that has no line. `winners` reads a summary's winnings, and `has_total` says that every whole hand has
    a `Total`. In an `anonymous` room, names but `HERO` hold for one hand only.

    The functions are for what a table of sentences cannot say. `tidy` rewrites the lines' `text` before it is read.
    `describe` adds the columns of a transcript's hands, and any `reason` to skip one, to what their headings state.
    `complete` adds the statements that the room leaves unwritten.
    """

    site: str
    sentences: Lines[object]
    stamp: str | None
    uncalled: int | None = t.UNCALLED_EITHER_WAY
    winners: Lines[object] | None = None
    has_total: bool = False
    anonymous: bool = False
    tidy: Callable[[pl.DataFrame], pl.DataFrame] = lambda lines: lines
    describe: Callable[[pl.DataFrame, Statements], pl.DataFrame] = lambda hands, _: titles.described(hands)
    complete: Callable[[pl.DataFrame, Statements], Statements] = lambda _, statements: statements

    @property
    def states_all(self) -> bool:
        """Whether the room states its pots and refunds, so that a hand's balance shows if any line moved money."""
        return self.uncalled is None


def says(kind: type, template: str, /, **fields: Grammar[object] | Mapping[str, object] | list[str]) -> Grammar[object]:
    """A sentence that makes a statement. A field has its usual grammar, unless you give one or its words."""
    usual = {**_FIELDS, "number": one_of(_STREETS, "a street")} if kind is s.Turned else _FIELDS
    given = {name: one if isinstance(one, Grammar) else one_of(one) for name, one in fields.items()}
    return record(
        kind, template, **{name: usual[name] for name in re.findall(r"{(\w+)}", template) if name in usual} | given
    )


def sentences(*records: Grammar[object], notices: Iterable[str], remarks: Iterable[str] = ()) -> Lines[object]:
    """A room's sentences. Any other line is a `Remark` if it starts with one of `notices` or has one of `remarks`."""
    others = [says(s.Remark, "{_notice}{_rest}", _notice=one_of(list(notices)).hidden())]
    if remarks:
        others.append(says(s.Remark, "{_any}{_remark}{_rest}", _remark=one_of(list(remarks)).hidden()))
    return Lines(*records, *others, respell=in_own_case([*records, *others]))


def without_padding(lines: pl.DataFrame) -> pl.DataFrame:
    """The lines with no spaces just inside their brackets."""
    tighter = {"[  ": "[", "[ ": "[", "( ": "(", "  ]": "]", " ]": "]", " )": ")"}
    return lines.with_columns(pl.col("text").str.replace_many(tighter, leftmost=True))
