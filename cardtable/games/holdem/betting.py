"""Hold'em's betting, as kernels, for any limit. Money is whole numbers of any unit, and sets of seats are bits.

A check is a `CALL` of nothing and a bet is the first `RAISE`. `act` checks nothing, so that a log's odd move can
be followed once `fault` has named it.
"""

from typing import Annotated

from cardtable.games.holdem.rules import FIXED, MOST_BETS, MOST_PLAYERS, POT, RulesRecord
from cardtable.rules.bits import count, has, lowest
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Int8s, Ints, Record

FOLD, CALL, RAISE = range(3)
PREFLOP, FLOP, TURN, RIVER, ENDED = range(5)
BLIND, ANTE, DEAD = range(3)
OUT_OF_HAND, OUT_OF_TURN, OVER_STACK, NO_RAISE, CLOSED, TOO_SMALL, TOO_LARGE = range(1, 8)

NOBODY = -1
BOTTOMLESS = 1 << 61  # the stack of a seat whose chips are unknown or unlimited
MOST_MOVES = 4 * (MOST_BETS + 1) * MOST_PLAYERS

_NOT_ACTED = -BOTTOMLESS


class Public(Record):
    """All that every seat knows of a game in play."""

    rules: RulesRecord
    button: int
    street: int
    mover: int
    live: int  # the seats that have not folded
    all_in: int
    waiting: int  # the seats that have yet to act in this round
    to_match: int  # the highest bet of the round
    full_bet: int  # the same, before any all-ins too short to count as raises
    raise_size: int
    raises: int  # bets and raises in this round, the big blind among them
    extra: int  # what the house adds to the pot
    stacks: Annotated[Ints, MOST_PLAYERS]
    bets: Annotated[Ints, MOST_PLAYERS]  # in this round
    acted_at: Annotated[Ints, MOST_PLAYERS]  # `to_match` after each seat's last move in this round
    paid: Annotated[Ints, MOST_PLAYERS]  # in the whole hand, less what was returned
    dead: Annotated[Ints, MOST_PLAYERS]  # the part of that which others need not match
    # The rest is kept only at the table.
    number: int
    over: int
    board: int
    shown: Annotated[Ints, MOST_PLAYERS]
    totals: Annotated[Ints, MOST_PLAYERS]
    returned_to: int  # the uncalled bet, if there was one
    returned: int
    moves: int
    history: Annotated[Int8s, MOST_MOVES]  # each move; replaying them tells whose it was
    cards: Annotated[Int8s, 8]  # the board in the order dealt


@kernel
def sit(public: Public, button: int) -> None:
    """Start a hand under `public.rules`, with stacks that never run out."""
    public.button, public.street, public.mover = button, PREFLOP, NOBODY
    public.live = (1 << public.rules.players) - 1
    public.all_in = public.waiting = public.to_match = public.raises = public.extra = 0
    for seat in range(MOST_PLAYERS):
        public.stacks[seat] = BOTTOMLESS
        public.bets[seat] = public.paid[seat] = public.dead[seat] = 0


@kernel
def next_seat(seats: int, after: int) -> int:
    """The first of `seats` clockwise from `after`."""
    later = seats >> after + 1 << after + 1
    return lowest(later if later else seats) if seats else NOBODY


@kernel
def pot(public: Public) -> int:
    total: int = public.extra
    for seat in range(public.rules.players):
        total += public.paid[seat]
    return total


@kernel
def _pay(public: Public, seat: int, amount: int) -> int:
    amount = min(amount, public.stacks[seat])
    public.stacks[seat] -= amount
    public.paid[seat] += amount
    if public.stacks[seat] == 0:
        public.all_in |= 1 << seat
    return amount


@kernel
def post(public: Public, seat: int, amount: int, kind: int) -> int:
    """Make a forced bet, or as much of it as the seat has. A `DEAD` one goes whole to the main pot."""
    amount = _pay(public, seat, amount)
    if kind == BLIND:
        public.bets[seat] += amount
    elif kind == DEAD:
        public.dead[seat] += amount
    return amount


@kernel
def declare_all_in(public: Public, seat: int) -> None:
    """Take a log's word that a seat has nothing left."""
    public.stacks[seat] = 0
    public.all_in |= 1 << seat
    _pass_turn(public, public.mover - 1 if public.mover != NOBODY else seat)


@kernel
def _pass_turn(public: Public, after: int) -> None:
    able = public.live & ~public.all_in
    public.waiting &= able if count(public.live) > 1 else 0
    if count(able) == 1:
        # With nobody left to bet against, the last seat has only the bets already made to answer.
        last, highest = lowest(able), 0
        for seat in range(public.rules.players):
            if has(public.live, seat) and seat != last:
                highest = max(highest, public.bets[seat])
        if public.bets[last] >= highest:
            public.waiting = 0
    public.mover = next_seat(public.waiting, after)


@kernel
def open_round(public: Public, after: int, least: int) -> None:
    """Start the betting with the seat that follows `after`. A call is of `least`, even if the blinds fell short."""
    public.to_match = least
    for seat in range(public.rules.players):
        public.to_match = max(public.to_match, public.bets[seat])
        public.acted_at[seat] = _NOT_ACTED
    public.full_bet, public.raises = public.to_match, public.to_match > 0
    public.raise_size = public.rules.small_bet if public.street < TURN else public.rules.big_bet
    public.waiting = public.live
    _pass_turn(public, after)


@kernel
def to_call(public: Public, seat: int) -> int:
    return int(min(public.to_match - public.bets[seat], public.stacks[seat]))


@kernel
def _counts_as_raise(public: Public, rise: int) -> bool:
    """Whether a rise is a full raise. In fixed limit, an all-in for half a bet is as good as a whole one."""
    return bool(rise >= ((public.raise_size + 1) // 2 if public.rules.limit == FIXED else public.raise_size))


@kernel
def raise_limits(public: Public, seat: int) -> tuple[int, int]:
    """The least and the most that the seat may make its bet in this round. Both are 0 if it may not raise."""
    everything, answerable = public.bets[seat] + public.stacks[seat], False
    for other in range(public.rules.players):
        if other != seat and has(public.live, other) and public.bets[other] + public.stacks[other] > public.to_match:
            answerable = True
            break
    capped = 0 < public.rules.bets <= public.raises
    reopened = _counts_as_raise(public, public.to_match - public.acted_at[seat])
    if capped or not answerable or not reopened or everything <= public.to_match:
        return 0, 0
    if public.rules.limit == FIXED:
        size = min(public.full_bet + public.raise_size, everything)
        return size, size
    least, most = public.to_match + public.raise_size, everything
    if public.rules.limit == POT:
        most = max(least, 2 * public.to_match - public.bets[seat] + pot(public))
    return min(least, everything), min(most, everything)


@kernel
def fault(public: Public, seat: int, move: int, to: int) -> int:
    """The gravest thing that is wrong with a move, or 0. `to` is the seat's bet in this round after a raise."""
    if not has(public.live, seat) or (has(public.all_in, seat) and move != FOLD):
        return OUT_OF_HAND
    if move == RAISE and to > public.bets[seat] + public.stacks[seat]:
        return OVER_STACK
    if move == RAISE and to <= public.to_match:
        return NO_RAISE
    if seat != public.mover:
        return OUT_OF_TURN
    if move != RAISE:
        return 0
    least, most = raise_limits(public, seat)
    return CLOSED if most == 0 else TOO_SMALL if to < least else TOO_LARGE if to > most else 0


@kernel
def act(public: Public, seat: int, move: int, to: int) -> int:
    """Make a move, and give the chips that it adds. After one out of turn, the turn stays where it was."""
    after, added = seat if seat == public.mover or public.mover == NOBODY else public.mover - 1, 0
    if move == FOLD:
        public.live &= ~(1 << seat)
    else:
        added = _pay(public, seat, max((to if move == RAISE else public.to_match) - public.bets[seat], 0))
        public.bets[seat] += added
    bet = public.bets[seat]
    if bet > public.to_match:
        if _counts_as_raise(public, bet - (public.full_bet if public.rules.limit == FIXED else public.to_match)):
            public.full_bet = bet
            public.raises += 1
        if public.rules.limit != FIXED:
            public.raise_size = max(public.raise_size, bet - public.to_match)
        public.to_match, public.waiting, after = bet, public.live, seat
    public.acted_at[seat] = public.to_match
    public.waiting &= ~(1 << seat)
    _pass_turn(public, after)
    return added


@kernel
def close_round(public: Public) -> tuple[int, int]:
    """Gather the bets and go to the next street. Gives the seat whose bet nobody matched, and what it takes back."""
    top, highest, second = 0, 0, 0
    for seat in range(public.rules.players):
        bet, public.bets[seat] = public.bets[seat], 0
        second = max(second, min(bet, highest))
        if bet > highest:
            top, highest = seat, bet
    if highest > second:
        public.paid[top] -= highest - second
        public.stacks[top] += highest - second
        public.all_in &= ~(1 << top)
    public.street += 1
    public.mover, public.waiting, public.to_match = NOBODY, 0, 0
    return top, highest - second
