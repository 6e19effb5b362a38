"""What a player keeps in mind: each opponent's range in this hand, and its dossier on that opponent."""

from typing import Annotated, NamedTuple

import numpy as np

from cardtable.games.holdem.betting import MOST_MOVES, PUBLIC, pot, raise_limits, to_call
from cardtable.games.holdem.kernels import BOARD_SIZES, bet, start
from cardtable.games.holdem.players import habits, opponents
from cardtable.games.holdem.players.habits import STORY, TILTS, Choice
from cardtable.games.holdem.players.holdings import HOLDING_COUNT, HOLDINGS, grade_holdings, place_of
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.players.schema import Feature, copy_into
from cardtable.rules.bits import has
from cardtable.runtime.jit import Floats, Ints, Record, kernel, wide
from cardtable.runtime.seeds import derive


class Modelling(NamedTuple):
    ranges: Annotated[float, Feature("From 0 to 1, how far an opponent's moves weight its cards; 0 models nobody")]
    learning: Annotated[float, Feature("How fast each opponent's own habits are learnt; 0 takes all to be alike")]


RANGES, LEARNING = range(2)

MIND = np.dtype(
    [
        ("stream", np.int64),
        ("seed", np.int64),
        ("hands", np.int64),  # begun
        ("held", np.int64),  # 0 between hands
        ("streets", np.int64),  # graded so far
        ("table", PUBLIC),  # the hand, as far as it has been followed
        ("spare_table", PUBLIC),
        ("story", STORY),
        ("spare_story", STORY),
        ("tilts", np.float64, TILTS),
        *((name, np.float64, (MOST_PLAYERS, *shape)) for name, shape in opponents.DOSSIER_SHAPES.items()),
        ("notes", np.float64, (MOST_MOVES, 8)),  # on each move, until a showdown says what it was made with
        ("ranges", np.float64, (MOST_PLAYERS, HOLDING_COUNT)),
        ("running", np.float64, (MOST_PLAYERS, HOLDING_COUNT)),  # for drawing from the ranges
        ("values", np.int32, HOLDING_COUNT),
        ("grades", np.uint8, (4, HOLDING_COUNT)),
    ]
)
MEMORY_SIZE = MIND.itemsize // 8


def new_memory(seed: int) -> Ints:
    memory = np.zeros(MEMORY_SIZE, np.int64)
    memory[0] = seed
    return memory


@kernel
def mind_in(memory: Ints) -> Record:
    return memory.view(MIND)[0]


@kernel
def choice_for(mind: Record, model: Floats, table: Record, story: Record, seat: int) -> Choice:
    owed = to_call(table, seat)
    case = habits.situation(story, seat, owed, pot(table))
    return habits.choice_in(model, mind.leanings[seat], case, story.street, owed, raise_limits(table, seat)[1] > 0)


@kernel
def heed_of(mind: Record, policy: Record, seat: int) -> float:
    """The share of the seat's moves that are taken to follow from its cards."""
    return float(min(max(policy.modelling[RANGES], 0.0), 1.0) * (1 - mind.wildness[seat]))


@kernel
def advance(table: Record, story: Record, move: int) -> None:
    habits.tell(story, table.mover, move)
    bet(table, move)
    habits.reach(story, table.street)


@kernel
def follow(mind: Record, public: Record, me: int, held: int, policy: Record) -> None:
    """Catch up with the hand, narrowing each opponent's range by the moves not yet seen."""
    table, model = mind.table, policy.expected[:]
    if not _is_same_hand(mind, public, held):
        _begin_hand(mind, public, held, model)
    while True:
        while mind.streets <= min(table.street, 3) and not table.over:
            _turn_cards(mind, public, me)
        if table.moves == public.moves:
            break
        move = wide(public.history[table.moves])
        mind.notes[table.moves, -1] = 0
        if table.mover != me and policy.modelling[RANGES] > 0:
            _read_move(mind, policy, move)
        advance(table, mind.story, move)
        table.over = public.over and table.moves == public.moves


@kernel
def _is_same_hand(mind: Record, public: Record, held: int) -> bool:
    table = mind.table
    same = mind.held == held and table.button == public.button and table.moves <= public.moves
    for place in range(table.moves):
        same &= table.history[place] == public.history[place]
    return bool(same and table.board & ~public.board == 0)


@kernel
def _begin_hand(mind: Record, public: Record, held: int, model: Floats) -> None:
    if mind.hands == 0:
        mind.seed = mind.stream
        habits.fill_tilts(model, mind.tilts[:])
        for seat in range(MOST_PLAYERS):
            opponents.judge_wildness(mind, seat)
    # A stream for each hand keeps one changed choice from changing all the later ones, so policies compare closely.
    mind.stream = derive(mind.seed, mind.hands)
    mind.hands += 1
    mind.held, mind.streets = held, 0
    mind.table.rules = public.rules
    start(mind.table, public.button)
    habits.begin(mind.story, public.rules.players, public.button)


@kernel
def _turn_cards(mind: Record, public: Record, me: int) -> None:
    street, table = mind.streets, mind.table
    for place in range(BOARD_SIZES[street]):
        table.board |= 1 << wide(public.cards[place])
    grade_holdings(table.board, mind.grades[street], mind.values[:])
    seen = table.board | mind.held
    for seat in range(public.rules.players):
        if has(table.live, seat) and seat != me:
            weights = mind.ranges[seat]
            for place in range(HOLDING_COUNT):
                weights[place] = 0.0 if HOLDINGS[place] & seen else weights[place] if street else 1.0
    mind.streets += 1


@kernel
def _read_move(mind: Record, policy: Record, move: int) -> None:
    table, tilts, learning = mind.table, mind.tilts[:], max(policy.modelling[LEARNING], 0.0)
    seat, grades = table.mover, mind.grades[table.street]
    choice = choice_for(mind, policy.expected[:], table, mind.story, seat)
    foreseen, blind = opponents.read_move(
        mind, seat, choice, tilts, grades, mind.ranges[seat], move, heed_of(mind, policy, seat)
    )
    opponents.note_move(mind, seat, choice, foreseen, move, learning)
    facts = float(seat), float(table.street), float(choice.upward), 1.0 * choice.may_raise
    copy_into(mind.notes[table.moves], (*facts, choice.fold_odds, choice.raise_odds, foreseen[move], blind[move]))


@kernel
def learn(mind: Record, public: Record, me: int, held: int, policy: Record) -> None:
    """After a hand: judge how well each opponent's moves fitted its cards if they were shown, or else its range."""
    learning = policy.modelling[LEARNING]
    if learning > 0 and policy.modelling[RANGES] > 0:
        follow(mind, public, me, held, policy)
        for place in range(public.moves):
            seat, street, upward, may_raise, fold_odds, raise_odds, foreseen, blind = mind.notes[place]
            if blind == 0:
                continue
            if public.shown[int(seat)]:
                choice = Choice(habits.stage_of(int(street)), int(upward), fold_odds, raise_odds, may_raise > 0)
                grade = wide(mind.grades[int(street), place_of(public.shown[int(seat)])])
                foreseen = habits.chances(choice, mind.tilts[:], grade)[public.history[place]]
            opponents.note_fit(mind, int(seat), foreseen, blind, learning)
        for other in range(public.rules.players):
            opponents.judge_wildness(mind, other)
    elif mind.held == 0:  # a hand that needed no move still takes its turn of the streams
        _begin_hand(mind, public, held, policy.expected[:])
    mind.held = 0
