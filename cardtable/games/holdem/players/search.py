"""Hold'em's side of the search: the rest of the hand is played out against the opponents' modelled ranges.

Each sample has its own run-out, and a few dozen holdings from each range. An opponent moves as the model says that
it would with one of them, which narrows the rest; the mover replies by its policy, and is paid against them all.
"""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from cardtable.games.holdem.betting import ENDED, FOLD, RAISE, RIVER, Public, pot
from cardtable.games.holdem.kernels import BOARD_SIZES, legal
from cardtable.games.holdem.players import habits, heuristic, opponents, outlook, reading
from cardtable.games.holdem.players.choose import HEURISTIC, finish
from cardtable.games.holdem.players.holdings import HOLDING_COUNT, grade_holdings, place_of
from cardtable.games.holdem.players.outlook import Outlook
from cardtable.games.holdem.players.reading import BotState
from cardtable.games.holdem.players.strategy import HoldemStrategy
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.games.holdem.view import HoldemView
from cardtable.rules.bits import count, has, lowest, pick
from cardtable.rules.cards import DECK
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Int8s, Int32s, Ints, Record, UInt8s, WeightTree
from cardtable.runtime.seeds import below, derive, uniform

_EACH = 32  # holdings from each range in a sample
_LINES = 2  # times that a move is played out on a sample

# In a play-out, a hand's positive potential goes by its draw, and the negative by the street.
_POSITIVE = np.array([[0.0, 0.0, 0.0], [0.17, 0.28, 0.44], [0.09, 0.16, 0.25], [0.0, 0.0, 0.0]])
_NEGATIVE = np.array([0.0, 0.17, 0.09, 0.0])


class _Sample(Record):
    """One sample of the cards to come and of the opponents' holdings, with a hand being played out on it."""

    table: Public
    history: habits.BettingHistory
    scares: Annotated[Floats, 4]
    weights: Annotated[Floats, (MOST_PLAYERS, _EACH)]
    dealt: Annotated[Ints, (MOST_PLAYERS, _EACH)]
    all_values: Annotated[Int32s, (4, HOLDING_COUNT)]  # by street
    all_grades: Annotated[UInt8s, (4, HOLDING_COUNT)]
    values: Annotated[Int32s, (4, MOST_PLAYERS, _EACH)]
    grades: Annotated[UInt8s, (4, MOST_PLAYERS, _EACH)]
    cards: Annotated[Int8s, 8]


class HoldemSearcher:
    samples = 150
    caution = 0.7
    memory_size = reading.MEMORY_SIZE

    def __init__(self, strategy: HoldemStrategy) -> None:
        self._policy = strategy.informed_policy().record()

    def candidates(self, view: HoldemView, stream: Ints) -> list[int]:
        favourite = heuristic.decide(view.public, view.held, self._policy, _as_memory(stream))
        return [favourite, *(move for move in view.legal if move != favourite)]

    def trials(self, view: HoldemView, stream: Ints) -> Callable[[Ints, Floats], None]:
        """A function that values moves on fresh samples.

        A move's value is the big blinds that the hand brings from here on, so a fold's is 0.
        """
        memory, sample = _as_memory(stream), _Sample.zeros()

        def run(moves: Ints, values: Floats) -> None:
            _try_moves(view.public, view.held, self._policy, sample, moves, values, memory)

        return run

    def finish(self, view: HoldemView, memory: Ints) -> None:
        finish(HEURISTIC, view.public, view.seat, view.held, self._policy, memory)


def _as_memory(stream: Ints) -> Ints:
    """The stream as a player's memory. If it is only a stream, the opponents are met as strangers."""
    return stream if len(stream) == reading.MEMORY_SIZE else reading.new_memory(below(stream, 1 << 60))


@kernel
def _try_moves(
    public: Public, held: int, policy: WeightTree, sample: _Sample, moves: Ints, values: Floats, memory: Ints
) -> None:
    state, stream = reading.state_in(memory), np.empty(1, np.int64)
    reading.follow(state, public, public.mover, held, policy)
    seen = heuristic.outlook_of(state, public, policy, memory)
    outlook.prepare_draws(state, public.live & ~(1 << public.mover))
    for row in range(len(values)):
        _deal(state, public, sample, memory)
        seed = below(memory, as_int64(1 << 60))
        for column in range(len(moves)):
            chips = 0.0
            for line in range(_LINES * (moves[column] != FOLD)):
                stream[0] = derive(seed, line)
                chips += _play_out(state, policy, sample, seen, moves[column], stream)
            values[row, column] = chips / (_LINES * public.rules.big_blind)


@kernel
def _deal(state: BotState, public: Public, sample: _Sample, stream: Ints) -> None:
    """Draw the cards to come and the opponents' holdings, and grade those on each street."""
    board, rivals = as_int64(0), public.live & ~(1 << public.mover)
    for street in range(4):
        for place in range(count(board), BOARD_SIZES[street]):
            dealt = street <= public.street
            sample.cards[place] = public.cards[place] if dealt else pick(stream, DECK & ~board & ~state.held)
            board |= 1 << as_int64(sample.cards[place])
        if street > public.street:
            grade_holdings(board, sample.all_grades[street], sample.all_values[street])
        sample.scares[street] = outlook.scare(board, heuristic.latest_cards(sample.cards[:], street))
    for seat in range(public.rules.players):
        if has(rivals, seat):
            for one in range(_EACH):
                sample.dealt[seat, one] = outlook.holding_at(state.running[seat], (uniform(stream) + one) / _EACH)
        else:
            sample.dealt[seat, 0] = place_of(state.held)
        for street in range(public.street, 4):
            now = street == public.street
            grades = state.grades[street] if now else sample.all_grades[street]
            values = state.values[:] if now else sample.all_values[street]
            for one in range(_EACH if has(rivals, seat) else 1):
                sample.grades[street, seat, one] = grades[sample.dealt[seat, one]]
                sample.values[street, seat, one] = values[sample.dealt[seat, one]]


@kernel
def _play_out(state: BotState, policy: WeightTree, sample: _Sample, seen: Outlook, move: int, stream: Ints) -> float:
    """The chips won from here on. A last opponent's fold is not drawn but counted at its chance, for less luck."""
    sample.table, sample.history = state.table, state.history
    table, history, weights = sample.table, sample.history, sample.weights[:]
    me, chips, reached = table.mover, 0.0, 1.0
    sunk = table.paid[me]
    for seat in range(table.rules.players):
        for one in range(_EACH * has(table.live, seat)):
            weights[seat, one] = 1.0 if sample.values[RIVER, seat, one] else 1e-9  # the run-out took one of its cards
    reading.advance(table, history, move)
    while table.street < ENDED and has(table.live, me):
        seat = table.mover
        if seat == me:
            triple = heuristic.triple_for(state, policy, table, history, _quick_outlook(state, policy, sample, seen))
            move = heuristic.draw_move(triple, legal(table), stream)
        else:
            choice = reading.choice_for(state, policy.expected[:], table, history, seat)
            grades = sample.grades[table.street]
            range_weight, blind = (
                reading.range_weight_of(state, policy, seat),
                opponents.blind_chances(state, seat, choice),
            )
            predicted = habits.predict_moves(choice, state.card_odds[:], grades[seat], weights[seat])
            folds, calls, raises = opponents.blend(range_weight, predicted, blind)
            if count(table.live) == 2:
                chips += reached * folds * (pot(table) - table.paid[me] + sunk)
                reached, folds = reached * (1 - folds), 0.0
            move = heuristic.draw_move((folds, calls + 1e-12, raises), legal(table), stream)
            habits.narrow(
                choice,
                state.card_odds[:],
                grades[seat],
                weights[seat],
                move,
                range_weight,
                (1 - range_weight) * blind[move],
            )
        reading.advance(table, history, move)
    share = _strength(sample, me, as_int64(RIVER)) if has(table.live, me) else 0.0
    return float(chips + reached * (share * pot(table) - table.paid[me] + sunk))


@kernel
def _strength(sample: _Sample, me: int, street: int) -> float:
    chance, mine, rivals = 1.0, sample.values[street, me, 0], sample.table.live & ~(1 << me)
    while rivals:
        seat = lowest(rivals)
        chance *= outlook.share_beaten(as_int64(mine), sample.values[street, seat], sample.weights[seat])
        rivals &= rivals - 1
    return chance


@kernel
def _quick_outlook(state: BotState, policy: WeightTree, sample: _Sample, seen: Outlook) -> Outlook:
    """The mover's outlook within a play-out. It has not seen the sample's later cards."""
    table = sample.table
    me, street, positive, negative, folding = table.mover, table.street, seen.positive, seen.negative, 0.0
    if street != state.table.street:
        rivals = count(table.live) - 1
        positive = _POSITIVE[street, sample.grades[street, me, 0] % 3] / (0.8 + 0.2 * rivals)
        negative = min(_NEGATIVE[street] * (0.4 + 0.6 * rivals), 0.5)
    if has(legal(table), as_int64(RAISE)):
        folding = outlook.fold_chance(state, policy, table, sample.history, sample.grades[street], sample.weights[:])
    return Outlook(_strength(sample, me, street), positive, negative, folding, sample.scares[street])
