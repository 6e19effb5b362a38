"""Cribbage's rules, as kernels. A move is two cards for the crib, and then a card. Nobody has to say go."""

from typing import Annotated

from cardtable.games.cribbage.rules import RulesRecord
from cardtable.games.cribbage.scoring import JACK, LIMIT, extended, fitting, peg_points, pips, ranks_of, show_points
from cardtable.rules.bits import lowest, rank_bits
from cardtable.rules.cards import NO_CARD
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Int8s, Ints, Record
from cardtable.runtime.seeds import derive, shuffled_deck

DISCARDING, PEGGING, SHOWING, SCORED = range(4)
# What follows a play.
OTHER_PLAYS, PLAYS_AGAIN, NEW_COUNT = range(3)
SHOWS = 3  # the non-dealer's hand, the dealer's, and the crib
REMEMBERED = 7  # hands whose play stays in view: this one first, then those before it


class Public(Record):
    """All that every seat knows of a game in play."""

    rules: RulesRecord
    over: int
    number: int  # of the hand, from 1
    phase: int
    mover: int
    dealer: int
    count: int
    line: int
    moves: int  # cards played in this hand
    played: Annotated[Ints, 2]
    shows: int  # counted in this hand
    totals: Annotated[Ints, 2]
    pegged: Annotated[Ints, 2]  # these three are the game's totals by where they came from
    from_hands: Annotated[Ints, 2]
    from_cribs: Annotated[Ints, 2]
    shown: Annotated[Ints, (REMEMBERED, SHOWS)]
    starters: Annotated[Int8s, 8]  # REMEMBERED of them, padded so that the records stay aligned
    cards: Annotated[Int8s, (REMEMBERED, 8)]  # in the order played
    seats: Annotated[Int8s, (REMEMBERED, 8)]
    counts: Annotated[Int8s, (REMEMBERED, 8)]  # with each card


class State(Record):
    """A game in play, with its hidden cards."""

    public: Public
    hands: Annotated[Ints, 2]
    laid: Annotated[Ints, 2]
    cut: int


@kernel
def pair_move(cards: int) -> int:
    """The move that lays two cards away. It is 52 or more, so never a card."""
    return 52 * lowest(cards & cards - 1) + lowest(cards)


@kernel
def pair_cards(move: int) -> int:
    return 1 << move // 52 | 1 << move % 52


@kernel
def playable(hand: int, total: int) -> int:
    for rank in range(13):
        if total + pips(rank) > LIMIT:
            hand &= ~rank_bits(rank)
    return hand


@kernel
def next_turn(total: int, own_ranks: int, other_ranks: int) -> int:
    if fitting(other_ranks, total):
        return OTHER_PLAYS
    return PLAYS_AGAIN if fitting(own_ranks, total) else NEW_COUNT


@kernel
def shown_by(dealer: int, show: int) -> int:
    return dealer if show else 1 - dealer


@kernel
def deal(state: State, seed: int) -> None:
    """Start the game's next hand. Seat 1 deals first."""
    public = state.public
    for age in range(REMEMBERED - 1, 0, -1):
        public.starters[age] = public.starters[age - 1]
        for show in range(SHOWS):
            public.shown[age, show] = public.shown[age - 1, show]
        for move in range(8):
            public.cards[age, move] = public.cards[age - 1, move]
            public.seats[age, move] = public.seats[age - 1, move]
            public.counts[age, move] = public.counts[age - 1, move]
    public.number += 1
    deck = shuffled_deck(derive(seed, public.number))
    state.hands[0] = state.hands[1] = 0
    for place in range(12):
        state.hands[place // 6] |= 1 << deck[place]
    state.cut = deck[12]
    begin(state, public.number % 2)


@kernel
def begin(state: State, dealer: int) -> None:
    """Ready the table for the hands and the cut that are in `state`."""
    public = state.public
    public.dealer, public.mover, public.phase = dealer, 1 - dealer, DISCARDING
    public.count = public.line = public.moves = public.shows = 0
    public.starters[0] = NO_CARD
    for seat in range(2):
        state.laid[seat] = public.played[seat] = 0
    for show in range(SHOWS):
        public.shown[0, show] = 0


@kernel
def apply(state: State, move: int) -> None:
    """Make a legal move, and count the shows if they come next."""
    public = state.public
    if public.phase == DISCARDING:
        discard(state, pair_cards(move))
    else:
        peg(state, move)
    while public.phase == SHOWING:
        _show(state)


@kernel
def discard(state: State, cards: int) -> None:
    public = state.public
    seat = public.mover
    state.hands[seat] &= ~cards
    state.laid[seat], public.mover = cards, 1 - seat
    if seat == public.dealer:
        public.starters[0] = state.cut
        public.phase = PEGGING if public.rules.pegging else SHOWING
        _award(public, seat, 2 * (state.cut % 13 == JACK))


@kernel
def peg(state: State, card: int) -> None:
    public = state.public
    seat, move = public.mover, public.moves
    state.hands[seat] &= ~(1 << card)
    public.played[seat] |= 1 << card
    public.line, public.count = extended(public.line, card % 13), public.count + pips(card % 13)
    public.cards[0, move], public.seats[0, move], public.counts[0, move] = card, seat, public.count
    public.moves += 1
    _peg_up(public, seat, peg_points(public.line, public.count))
    turn = next_turn(public.count, ranks_of(state.hands[seat]), ranks_of(state.hands[1 - seat]))
    if turn == NEW_COUNT:
        end_count(state)
    elif turn == OTHER_PLAYS:
        public.mover = 1 - seat


@kernel
def end_count(state: State) -> None:
    """End a count: the last card takes a point for go, unless it made 31, and the other player leads."""
    public = state.public
    seat = as_int64(public.seats[0, public.moves - 1])
    _peg_up(public, seat, 1 * (public.count < LIMIT))
    public.count = public.line = 0
    public.mover = 1 - seat if state.hands[1 - seat] else seat
    if public.moves == 8 and not public.over:
        public.phase = SHOWING


@kernel
def to_show(state: State, show: int) -> int:
    if show == SHOWS - 1:
        return int(state.laid[0] | state.laid[1])
    seat = shown_by(state.public.dealer, show)
    return int(state.hands[seat] | state.public.played[seat])


@kernel
def _show(state: State) -> None:
    public = state.public
    show = public.shows
    seat, crib = shown_by(public.dealer, show), show == SHOWS - 1
    public.shown[0, show] = to_show(state, show)
    public.shows += 1
    points = show_points(public.shown[0, show], state.cut, crib)
    if crib:
        public.from_cribs[seat] += points
        public.phase, public.over = SCORED, public.number == public.rules.most_hands
    else:
        public.from_hands[seat] += points
    _award(public, seat, points)


@kernel
def _peg_up(public: Public, seat: int, points: int) -> None:
    public.pegged[seat] += points
    _award(public, seat, points)


@kernel
def _award(public: Public, seat: int, points: int) -> None:
    public.totals[seat] += points
    may_end = public.phase == SCORED or not public.rules.whole_deals
    if may_end and max(public.totals[0], public.totals[1]) >= public.rules.target:
        public.phase, public.over = SCORED, 1
