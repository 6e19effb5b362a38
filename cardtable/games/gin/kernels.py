"""Gin's rules, as kernels. A move is a card to discard, or one of the actions numbered from 52."""

from typing import Annotated

from cardtable.games.gin.events import Ending
from cardtable.games.gin.melds import best_layoffs, best_melds, deadwood, value
from cardtable.games.gin.rules import RulesRecord
from cardtable.rules.cards import NO_CARD
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Int8s, Int16s, Ints, Record
from cardtable.runtime.seeds import derive, shuffled_deck

OFFERING, DRAWING, DISCARDING, KNOCKING, SCORED = range(5)
TAKE, STOCK, DECLINE, KNOCK, PLAY_ON = range(52, 57)
BY_KNOCK, BY_GIN, BY_DROP, BY_VOID, BY_FORFEIT = map(int, Ending)
NOBODY = -1
STOCK_SIZE = 31


class Public(Record):
    """All that every seat knows of a game in play."""

    rules: RulesRecord
    over: int
    number: int  # of the hand, from 1
    phase: int
    mover: int
    starter: int
    knock_limit: int
    declines: int
    turns: int  # discards made in this hand
    stock_left: int
    pile: Annotated[Int8s, 52]  # from the bottom up
    pile_size: int
    piled: int  # the same cards as a bit set
    known: Annotated[Ints, 2]  # pickups that each seat still holds
    picked: Annotated[Ints, 2]  # these three hold all such cards of this hand
    thrown: Annotated[Ints, 2]
    refused: Annotated[Ints, 2]
    thrown_on: Annotated[Int16s, 52]  # the turn on which each thrown card was last thrown
    last_thrown: Annotated[Ints, 2]
    ending: int  # these four describe the hand last scored
    winner: int
    points: int
    laid_off: int
    totals: Annotated[Ints, 2]
    knocks: Annotated[Ints, 2]
    gins: Annotated[Ints, 2]
    undercuts: Annotated[Ints, 2]


class State(Record):
    """A game in play, with its hidden cards."""

    public: Public
    hands: Annotated[Ints, 2]
    stock: Annotated[Ints, STOCK_SIZE]  # drawn from the end
    drawn: int  # the mover's secret until the discard


@kernel
def upcard(public: Public) -> int:
    return int(public.pile[public.pile_size - 1]) if public.pile_size else NO_CARD


@kernel
def legal(public: Public, hand: int, drawn: int) -> int:
    """The moves open to the mover, who holds `hand` and has just drawn `drawn`, as a bit set."""
    if public.phase == OFFERING:
        return 1 << TAKE | 1 << DECLINE
    if public.phase == DRAWING:
        both_declined = public.declines == 2 and public.turns == 0
        return 1 << STOCK if both_declined else 1 << TAKE | 1 << STOCK
    if public.phase == DISCARDING:
        must_keep = public.rules.keep_drawn or (public.known[public.mover] >> drawn & 1 and not public.rules.throw_back)
        return hand & ~(1 << drawn) if must_keep else hand
    return 1 << KNOCK | 1 << PLAY_ON if public.phase == KNOCKING else 0


@kernel
def settle(rules: RulesRecord, caller_deadwood: int, defender_deadwood: int) -> tuple[bool, int]:
    """Whether the caller is undercut, and the winner's points."""
    if caller_deadwood == 0:
        return False, rules.gin_bonus + defender_deadwood
    if defender_deadwood < caller_deadwood + rules.tie_undercuts:
        return True, rules.undercut_bonus + caller_deadwood - defender_deadwood
    return False, defender_deadwood - caller_deadwood


@kernel
def begin(public: Public, starter: int, first_upcard: int) -> None:
    """Start a hand whose cards have been dealt."""
    public.number += 1
    public.starter = public.mover = starter
    public.phase = OFFERING if public.rules.first_offer else DRAWING
    public.knock_limit = value(first_upcard) if public.rules.upcard_limit else public.rules.knock_limit
    public.declines = public.turns = public.laid_off = 0
    public.stock_left = STOCK_SIZE
    public.pile[0], public.pile_size, public.piled = first_upcard, 1, 1 << first_upcard
    for seat in range(2):
        public.known[seat] = public.picked[seat] = public.thrown[seat] = public.refused[seat] = 0
        public.last_thrown[seat] = NO_CARD


@kernel
def deal(state: State, seed: int) -> None:
    """Start the game's next hand."""
    public = state.public
    deck = shuffled_deck(derive(seed, public.number + 1))
    state.hands[0] = state.hands[1] = 0
    for place in range(20):
        state.hands[place // 10] |= 1 << deck[place]
    for place in range(STOCK_SIZE):
        state.stock[place] = deck[21 + place]
    again = public.number == 0 or (public.ending == BY_VOID and public.rules.restart_void)
    begin(public, public.starter if again else 1 - public.starter, deck[20])


@kernel
def apply(state: State, move: int) -> None:
    """Make a legal move."""
    public = state.public
    seat = public.mover
    if move == DECLINE:
        public.refused[seat] |= 1 << upcard(public)
        public.declines += 1
        public.mover = 1 - seat
        if public.declines == 2:
            public.phase = DRAWING
    elif move in (TAKE, STOCK):
        _draw(state, move == TAKE)
    elif move == KNOCK:
        _show(state, BY_KNOCK if deadwood(state.hands[seat]) else BY_GIN)
    elif move == PLAY_ON:
        _end_turn(state)
    else:
        _discard(state, move)
        if deadwood(state.hands[seat]) <= public.knock_limit:
            public.phase = KNOCKING
        else:
            _end_turn(state)


@kernel
def _draw(state: State, pickup: bool) -> None:
    public = state.public
    seat, top = public.mover, upcard(public)
    if pickup:
        state.drawn = top
        public.pile_size -= 1
        public.piled &= ~(1 << top)
        public.known[seat] |= 1 << top
        public.picked[seat] |= 1 << top
    else:
        public.stock_left -= 1
        state.drawn = state.stock[public.stock_left]
        public.refused[seat] |= 1 << top
    state.hands[seat] |= 1 << state.drawn
    public.phase = DISCARDING


@kernel
def _discard(state: State, card: int) -> None:
    public = state.public
    seat = public.mover
    state.hands[seat] &= ~(1 << card)
    public.known[seat] &= ~(1 << card)
    public.thrown[seat] |= 1 << card
    public.piled |= 1 << card
    public.pile[public.pile_size] = public.last_thrown[seat] = card
    public.pile_size += 1
    public.turns += 1
    public.thrown_on[card] = public.turns


@kernel
def _end_turn(state: State) -> None:
    public = state.public
    out_of_stock = public.stock_left <= public.rules.stock_floor
    if out_of_stock and public.rules.drop:
        _show(state, as_int64(BY_DROP))
    elif out_of_stock or public.turns >= public.rules.most_turns:
        public.ending, public.winner, public.points = BY_VOID, NOBODY, 0
        _close(public)
    else:
        public.mover = 1 - public.mover
        public.phase = DRAWING


@kernel
def _show(state: State, ending: int) -> None:
    """Score the mover's call, with the best melds and layoffs for both."""
    public = state.public
    caller, defender = public.mover, 1 - public.mover
    caller_deadwood = deadwood(state.hands[caller])
    if public.rules.layoffs and caller_deadwood:
        sets, runs = best_melds(state.hands[caller])
        public.laid_off = best_layoffs(state.hands[defender], sets, runs)
    score_call(public, ending, caller_deadwood, deadwood(state.hands[defender] & ~public.laid_off))


@kernel
def score_call(public: Public, ending: int, caller_deadwood: int, defender_deadwood: int) -> None:
    """End the hand with the mover's call. The defender's deadwood is what is left after any layoffs."""
    caller, defender = public.mover, 1 - public.mover
    undercut, public.points = settle(public.rules, caller_deadwood, defender_deadwood)
    public.ending, public.winner = ending, defender if undercut else caller
    public.totals[public.winner] += public.points
    public.knocks[caller] += ending == BY_KNOCK
    public.gins[caller] += ending == BY_GIN
    public.undercuts[defender] += undercut
    _close(public)


@kernel
def _close(public: Public) -> None:
    public.phase = SCORED
    public.over = game_winner(public) != NOBODY or public.number >= public.rules.most_hands


@kernel
def game_winner(public: Public) -> int:
    for seat in range(2):
        if public.totals[seat] >= public.rules.target:
            return seat
    return NOBODY
