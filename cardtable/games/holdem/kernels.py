"""A hand of fixed-limit hold'em at the table, as kernels. A move is `FOLD`, `CALL` or `RAISE`."""

from typing import Annotated

import numpy as np

from cardtable.games.holdem.betting import (
    ANTE,
    BLIND,
    CALL,
    ENDED,
    FOLD,
    NOBODY,
    RAISE,
    Public,
    act,
    close_round,
    open_round,
    post,
    raise_limits,
    sit,
    to_call,
)
from cardtable.games.holdem.pots import award
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.rules.bits import count, has
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Ints, Record
from cardtable.runtime.seeds import shuffled_deck

BOARD_SIZES = (0, 3, 4, 5)  # by street


class State(Record):
    """A game in play, with its hidden cards."""

    public: Public
    hands: Annotated[Ints, MOST_PLAYERS]
    deck: Annotated[Ints, 5]


@kernel
def button_for(index: int, players: int) -> int:
    """The button's seat. It moves on with each deal of a match, and stays put for that deal's mirrored games."""
    return index // players % players


@kernel
def blind_seats(button: int, players: int) -> tuple[int, int]:
    """The small blind and the big. Heads-up, the button has the small one."""
    small = (button + (players > 2)) % players
    return small, (small + 1) % players


@kernel
def start(public: Public, button: int) -> None:
    """Post the forced bets and open the betting."""
    rules = public.rules
    sit(public, button)
    public.number = 1
    public.over = public.board = public.moves = public.returned = 0
    for seat in range(rules.players):
        public.shown[seat] = public.totals[seat] = 0
        if rules.stack:
            public.stacks[seat] = rules.stack
        post(public, seat, rules.ante, as_int64(ANTE))
    small, big = blind_seats(button, rules.players)
    post(public, small, rules.small_blind, as_int64(BLIND))
    post(public, big, rules.big_blind, as_int64(BLIND))
    open_round(public, big, rules.big_blind)


@kernel
def deal(state: State, seed: int, button: int) -> None:
    deck = shuffled_deck(seed)
    for seat in range(state.public.rules.players):
        state.hands[seat] = 1 << deck[2 * seat] | 1 << deck[2 * seat + 1]
    for place in range(5):
        state.deck[place] = deck[51 - place]
    start(state.public, button)


@kernel
def legal(public: Public) -> int:
    """The moves open to the mover, as a bit set. Folding is not one of them when checking is free."""
    if public.mover == NOBODY:
        return 0
    may_fold, may_raise = to_call(public, public.mover) > 0, raise_limits(public, public.mover)[1] > 0
    return may_fold << FOLD | 1 << CALL | may_raise << RAISE


@kernel
def bet(public: Public, move: int) -> None:
    """Make a legal move, and go on to the next seat with a choice, if there is one. No card is turned."""
    seat = public.mover
    act(public, seat, move, raise_limits(public, seat)[0] if move == RAISE else as_int64(0))
    public.history[public.moves] = move
    public.moves += 1
    while public.mover == NOBODY and public.street < ENDED:
        top, uncalled = close_round(public)
        if uncalled:
            public.returned_to, public.returned = top, uncalled
        if count(public.live) == 1:
            public.street = ENDED
        if public.street < ENDED:
            open_round(public, public.button, as_int64(0))


@kernel
def apply(state: State, move: int) -> None:
    """Make a legal move, turn up any cards that are due, and pay the winners if it ends the hand."""
    public = state.public
    bet(public, move)
    contested = count(public.live) > 1
    for place in range(count(public.board), BOARD_SIZES[min(public.street, 3)] if contested else 0):
        public.cards[place] = state.deck[place]
        public.board |= 1 << state.deck[place]
    if public.street == ENDED:
        boards = np.empty(1, np.int64)
        boards[0], public.over = public.board, True
        award(public, state.hands, boards, as_int64(0), as_int64(1), public.totals)
        for seat in range(public.rules.players):
            public.totals[seat] -= public.paid[seat]
            if contested and has(public.live, seat):
                public.shown[seat] = state.hands[seat]
