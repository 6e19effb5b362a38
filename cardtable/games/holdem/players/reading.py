"""A player's state: each opponent's range in this hand, and what it has learnt of that opponent."""

from typing import Annotated, NamedTuple

import numpy as np

from cardtable.games.holdem.betting import MOST_MOVES, Public, pot, raise_limits, to_call
from cardtable.games.holdem.kernels import BOARD_SIZES, bet, start
from cardtable.games.holdem.players import habits, opponents
from cardtable.games.holdem.players.habits import CARD_ODDS_SHAPE, STAGES, BettingHistory, Choice
from cardtable.games.holdem.players.holdings import HOLDING_COUNT, HOLDINGS, grade_holdings, place_of
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.players.schema import Feature, copy_into
from cardtable.rules.bits import has
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Int32s, Ints, Record, UInt8s, WeightTree
from cardtable.runtime.seeds import derive


class Modelling(NamedTuple):
    ranges: Annotated[float, Feature("From 0 to 1, how far an opponent's moves weight its cards; 0 models nobody")]
    learning: Annotated[float, Feature("How fast each opponent's own habits are learnt; 0 takes all to be alike")]


RANGES, LEARNING = range(2)


class BotState(Record):
    """The layout of a player's memory."""

    stream: int
    seed: int
    hands: int  # begun
    held: int  # 0 between hands
    streets: int  # graded so far
    table: Public  # the hand, as far as it has been followed
    spare_table: Public
    history: BettingHistory
    spare_history: BettingHistory
    card_odds: Annotated[Floats, CARD_ODDS_SHAPE]
    biases: Annotated[Floats, (MOST_PLAYERS, STAGES, 3)]  # these five are the fields of `OpponentModels`
    certainty: Annotated[Floats, (MOST_PLAYERS, STAGES, 3)]
    counts: Annotated[Floats, (MOST_PLAYERS, STAGES, 3, 3)]
    evidence: Annotated[Floats, (MOST_PLAYERS, opponents.RANDOMNESS_LEVELS)]
    randomness: Annotated[Floats, MOST_PLAYERS]
    notes: Annotated[Floats, (MOST_MOVES, 8)]  # on each move, until a showdown says what it was made with
    ranges: Annotated[Floats, (MOST_PLAYERS, HOLDING_COUNT)]
    running: Annotated[Floats, (MOST_PLAYERS, HOLDING_COUNT)]  # for drawing from the ranges
    values: Annotated[Int32s, HOLDING_COUNT]
    grades: Annotated[UInt8s, (4, HOLDING_COUNT)]


BOT_STATE = BotState.dtype

MEMORY_SIZE = BOT_STATE.itemsize // 8


def new_memory(seed: int) -> Ints:
    memory = np.zeros(MEMORY_SIZE, np.int64)
    memory[0] = seed
    return memory


@kernel
def state_in(memory: Ints) -> BotState:
    state: BotState = memory.view(BOT_STATE)[0]
    return state


@kernel
def choice_for(state: BotState, model: Floats, table: Public, history: BettingHistory, seat: int) -> Choice:
    owed = to_call(table, seat)
    case = habits.situation(history, seat, owed, pot(table))
    return habits.choice_in(model, state.biases[seat], case, history.street, owed, raise_limits(table, seat)[1] > 0)


@kernel
def range_weight_of(state: BotState, policy: WeightTree, seat: int) -> float:
    """The share of the seat's moves that are taken to follow from its cards."""
    return float(min(max(policy.modelling[RANGES], 0.0), 1.0) * (1 - state.randomness[seat]))


@kernel
def advance(table: Public, history: BettingHistory, move: int) -> None:
    habits.record_move(history, table.mover, move)
    bet(table, move)
    habits.start_street(history, table.street)


@kernel
def follow(state: BotState, public: Public, me: int, held: int, policy: WeightTree) -> None:
    """Catch up with the hand, narrowing each opponent's range by the moves not yet seen."""
    table, model = state.table, policy.expected[:]
    if not _is_same_hand(state, public, held):
        _begin_hand(state, public, held, model)
    while True:
        while state.streets <= min(table.street, 3) and not table.over:
            _turn_cards(state, public, me)
        if table.moves == public.moves:
            break
        move = as_int64(public.history[table.moves])
        state.notes[table.moves, -1] = 0
        if table.mover != me and policy.modelling[RANGES] > 0:
            _read_move(state, policy, move)
        advance(table, state.history, move)
        table.over = public.over and table.moves == public.moves


@kernel
def _is_same_hand(state: BotState, public: Public, held: int) -> bool:
    table = state.table
    same = state.held == held and table.button == public.button and table.moves <= public.moves
    for place in range(table.moves):
        same &= table.history[place] == public.history[place]
    return bool(same and table.board & ~public.board == 0)


@kernel
def _begin_hand(state: BotState, public: Public, held: int, model: Floats) -> None:
    if state.hands == 0:
        state.seed = state.stream
        habits.fill_card_odds(model, state.card_odds[:])
        for seat in range(MOST_PLAYERS):
            opponents.judge_randomness(state, seat)
    # A stream for each hand keeps one changed choice from changing all the later ones, so policies compare closely.
    state.stream = derive(state.seed, state.hands)
    state.hands += 1
    state.held, state.streets = held, 0
    state.table.rules = public.rules
    start(state.table, public.button)
    habits.begin(state.history, public.rules.players, public.button)


@kernel
def _turn_cards(state: BotState, public: Public, me: int) -> None:
    street, table = state.streets, state.table
    for place in range(BOARD_SIZES[street]):
        table.board |= 1 << as_int64(public.cards[place])
    grade_holdings(table.board, state.grades[street], state.values[:])
    seen = table.board | state.held
    for seat in range(public.rules.players):
        if has(table.live, seat) and seat != me:
            weights = state.ranges[seat]
            for place in range(HOLDING_COUNT):
                weights[place] = 0.0 if HOLDINGS[place] & seen else weights[place] if street else 1.0
    state.streets += 1


@kernel
def _read_move(state: BotState, policy: WeightTree, move: int) -> None:
    table, card_odds, learning = state.table, state.card_odds[:], max(policy.modelling[LEARNING], 0.0)
    seat, grades = table.mover, state.grades[table.street]
    choice = choice_for(state, policy.expected[:], table, state.history, seat)
    predicted, blind = opponents.read_move(
        state, seat, choice, card_odds, grades, state.ranges[seat], move, range_weight_of(state, policy, seat)
    )
    opponents.note_move(state, seat, choice, predicted, move, learning)
    facts = float(seat), float(table.street), float(choice.upward), 1.0 * choice.may_raise
    copy_into(state.notes[table.moves], (*facts, choice.fold_odds, choice.raise_odds, predicted[move], blind[move]))


@kernel
def learn(state: BotState, public: Public, me: int, held: int, policy: WeightTree) -> None:
    """After a hand: judge how well each opponent's moves fitted its cards if they were shown, or else its range."""
    learning = policy.modelling[LEARNING]
    if learning > 0 and policy.modelling[RANGES] > 0:
        follow(state, public, me, held, policy)
        for place in range(public.moves):
            seat, street, upward, may_raise, fold_odds, raise_odds, predicted, blind = state.notes[place]
            if blind == 0:
                continue
            if public.shown[int(seat)]:
                choice = Choice(habits.stage_of(int(street)), int(upward), fold_odds, raise_odds, may_raise > 0)
                grade = as_int64(state.grades[int(street), place_of(public.shown[int(seat)])])
                predicted = habits.chances(choice, state.card_odds[:], grade)[public.history[place]]
            opponents.note_fit(state, int(seat), predicted, blind, learning)
        for other in range(public.rules.players):
            opponents.judge_randomness(state, other)
    elif state.held == 0:  # a hand that needed no move still takes its turn of the streams
        _begin_hand(state, public, held, policy.expected[:])
    state.held = 0
