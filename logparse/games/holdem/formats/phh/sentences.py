"""The strings in a PHH hand's `actions`. Players are numbered from 1."""

from typing import NamedTuple

from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.tokens import AMOUNT, cards
from logparse.grammar import Lines, integer, one_of, record


class Passes(NamedTuple):
    player: int
    kind: int


class Dealt(NamedTuple):
    player: int
    cards: int


class Raises(NamedTuple):
    player: int
    amount: int


class Turned(NamedTuple):
    cards: int


class Shows(NamedTuple):
    player: int
    cards: int


_PLAYER = integer("a player's number", most_digits=2)

ACTIONS = Lines[object](
    record(
        Passes,
        "p{player} {kind}",
        player=_PLAYER,
        kind=one_of({"f": t.FOLD, "cc": t.MATCH, "sm": t.MUCK, "sm -": t.SHOW}),
    ),
    record(Dealt, "d dh p{player} {cards}", player=_PLAYER, cards=cards("", 2)),
    record(Raises, "p{player} cbr {amount}", player=_PLAYER, amount=AMOUNT),
    record(Turned, "d db {cards}", cards=cards("", 3, board=True)),
    record(Shows, "p{player} sm {cards}", player=_PLAYER, cards=cards("", 2)),
    respell=lambda actions: actions.str.to_lowercase(),
)
