"""Oh Hell's rules, as kernels. A move is a number of tricks while bidding, and then a card."""

from typing import Annotated

from cardtable.games.ohhell.rules import MOST_PLAYERS, RulesRecord
from cardtable.rules.bits import suit_bits
from cardtable.rules.cards import NO_CARD
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Int8s, Ints, Record
from cardtable.runtime.seeds import derive, shuffled_deck

BIDDING, PLAYING, SCORED = range(3)
NO_BID = -1
UNSEEN = 52  # where no card is turned, or a log does not give it: it is no card of the deck
NO_TRUMPS = UNSEEN // 13


class Public(Record):
    """All that every seat knows of a game in play."""

    rules: RulesRecord
    over: int
    number: int  # of the hand, from 1
    phase: int
    mover: int
    size: int
    trump: int
    turned: int
    first: int  # the seat that bid first
    bids: Annotated[Ints, MOST_PLAYERS]
    taken: Annotated[Ints, MOST_PLAYERS]
    voids: Annotated[Ints, MOST_PLAYERS]  # the cards of the suits that each seat has failed to follow
    played: int
    moves: int  # cards played in this hand
    cards: Annotated[Int8s, 52]  # in the order played
    seats: Annotated[Int8s, 52]  # who played each
    led: int  # these three describe the trick on the table, or the last one
    best: int
    winner: int
    totals: Annotated[Ints, MOST_PLAYERS]
    exact_bids: Annotated[Ints, MOST_PLAYERS]


class State(Record):
    """A game in play, with its hidden cards."""

    public: Public
    hands: Annotated[Ints, MOST_PLAYERS]


@kernel
def height(card: int) -> int:
    """A card's place in its suit: 0 for the two, 12 for the ace."""
    return (card + 12) % 13


@kernel
def beats(card: int, best: int, trump: int) -> bool:
    """Whether `card` takes over a trick that `best` is winning."""
    if card // 13 == best // 13:
        return height(card) > height(best)
    return card // 13 == trump


@kernel
def playable(hand: int, led: int) -> int:
    following = hand & suit_bits(led)
    return following if following else hand


@kernel
def points(rules: RulesRecord, bid: int, tricks: int) -> int:
    if bid == tricks:
        return int(rules.bonus + rules.zero_bonus * (bid == 0) + rules.bid_points * bid * (bid if rules.squared else 1))
    off = abs(tricks - bid)
    penalty = rules.miss_penalty + rules.trick_penalty * (off * (off + 1) // 2 if rules.triangular else off)
    return int(rules.trick_points * rules.bid_points * tricks - penalty)


@kernel
def first_bidder(players: int, size: int) -> int:
    return -size % players


@kernel
def leading(public: Public) -> bool:
    return bool(public.moves % public.rules.players == 0)


@kernel
def legal(public: Public, hand: int) -> int:
    """The moves open to the mover, who holds `hand`, as a bit set."""
    if public.phase == SCORED:
        return 0
    if public.phase == PLAYING:
        return hand if leading(public) else playable(hand, public.led)
    bids: int = (1 << public.size + 1) - 1
    if public.rules.hook and (public.mover + 1) % public.rules.players == public.first:
        unclaimed = public.size
        for seat in range(public.rules.players):
            unclaimed -= max(public.bids[seat], 0)
        if unclaimed >= 0:
            bids &= ~(1 << unclaimed)
    return bids


@kernel
def deal(state: State, seed: int) -> None:
    """Start the game's next hand."""
    public = state.public
    players, size = public.rules.players, public.rules.sizes[public.number]
    public.number += 1
    deck = shuffled_deck(derive(seed, public.number))
    for seat in range(players):
        state.hands[seat] = 0
        for place in range(seat * size, (seat + 1) * size):
            state.hands[seat] |= 1 << deck[place]
    turned = deck[51] if public.rules.with_trumps[public.number - 1] else UNSEEN
    first = (public.number - 1) % players if public.rules.rotate else first_bidder(players, size)
    begin(public, size, turned // 13, turned, first)


@kernel
def begin(public: Public, size: int, trump: int, turned: int, first: int) -> None:
    """Start a hand whose cards have been dealt."""
    for seat in range(public.rules.players):
        public.taken[seat] = public.voids[seat] = 0
        public.bids[seat] = NO_BID
    public.size, public.trump, public.turned = size, trump, turned
    public.first = public.mover = first
    public.played = public.moves = 0
    public.best = NO_CARD
    public.phase = BIDDING


@kernel
def apply(state: State, move: int) -> None:
    """Make a legal move."""
    public = state.public
    seat, players = public.mover, public.rules.players
    public.mover = (seat + 1) % players
    if public.phase == BIDDING:
        public.bids[seat] = move
        if public.mover == public.first:
            public.phase = PLAYING
        return
    if leading(public):
        public.led, public.best, public.winner = move // 13, move, seat
    elif beats(move, public.best, public.trump):
        public.best, public.winner = move, seat
    if move // 13 != public.led:
        public.voids[seat] |= suit_bits(public.led)
    state.hands[seat] &= ~(1 << move)
    public.played |= 1 << move
    public.cards[public.moves], public.seats[public.moves] = move, seat
    public.moves += 1
    if leading(public):
        public.taken[public.winner] += 1
        public.mover = public.winner
        if public.moves == players * public.size:
            _score(public)


@kernel
def _score(public: Public) -> None:
    for seat in range(public.rules.players):
        public.totals[seat] += points(public.rules, public.bids[seat], public.taken[seat])
        public.exact_bids[seat] += public.bids[seat] == public.taken[seat]
    public.phase = SCORED
    public.over = public.number == public.rules.hands
