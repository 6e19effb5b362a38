"""The 1,326 pairs of hole cards, and how each one stands on a board.

A holding's grade is all that a model of play knows of it. Before the flop that is its place in the 13 by 13 grid;
afterwards, its level among the holdings that the board allows, and its draw.
"""

from itertools import combinations
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardtable.games.holdem.ranking import STARTING_HANDS, STRAIGHT, category, strength, suit_ranks
from cardtable.players.schema import Feature
from cardtable.rules.bits import count, lowest, suit_bits
from cardtable.rules.cards import RANKS
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats

Small: TypeAlias = NDArray[np.integer[Any]]  # grades and values are kept narrow, to stay in the cache

# By their share of the pot against one random hand, from 85% down to 32%.
BEST_FIRST = """
AA KK QQ JJ TT 99 88 AKs 77 AQs AJs AKo ATs AQo AJo KQs 66 A9s ATo KJs A8s KTs KQo A7s A9o KJo QJs 55 K9s A5s KTo
A8o A6s QTs A4s A7o K8s A3s QJo K9o A5o Q9s A6o JTs K7s QTo A2s 44 K6s A4o K8o A3o Q8s K5s J9s Q9o JTo K7o K4s A2o
K6o K3s Q7s T9s J8s 33 Q8o Q6s K5o J9o K2s Q5s K4o J7s T8s Q4s Q7o J8o K3o T9o Q3s Q6o 98s J6s T7s K2o 22 Q2s Q5o
J5s J7o T8o 97s J4s Q4o T6s J3s Q3o 98o J6o T7o 87s J2s 96s T5s Q2o J5o T4s 97o 86s J4o T6o T3s 95s J3o 76s 87o T2s
96o 85s J2o T5o 94s 75s T4o 93s 86o 65s 84s 95o T3o 92s 76o 74s T2o 54s 85o 64s 83s 94o 75o 82s 73s 93o 65o 53s 63s
84o 92o 43s 74o 54o 72s 64o 52s 62s 83o 42s 82o 73o 53o 63o 32s 43o 72o 52o 62o 42o 32o
"""

GRADES = len(STARTING_HANDS)
NO_DRAW, WEAK_DRAW, STRONG_DRAW = range(3)
LEVELS = GRADES // 3


class Traits(NamedTuple):
    strength: Annotated[float, Feature("Times the share of holdings that it beats, less a half")]
    strong: Annotated[float, Feature("Times that share to the 4th power, which picks out the best fifth")]
    best: Annotated[float, Feature("Times that share to the 20th power, which picks out the best twentieth")]
    weakest: Annotated[float, Feature("Times the share that beats it, to the 4th power")]
    suited: Annotated[float, Feature("If it is suited; after the flop, if it has eight outs to a straight or flush")]
    connected: Annotated[float, Feature("If its ranks are within two; after the flop, if it has an inside draw")]
    pair: Annotated[float, Feature("If it is a pair, before the flop")]
    high_cards: Annotated[float, Feature("If both cards are ten or higher, before the flop")]


def _traits(share: float, *marks: bool) -> Traits:
    return Traits(share - 0.5, share**4, share**20, (1 - share) ** 4, *map(float, marks))


def _starting_place(one: int, other: int) -> int:
    high, low = sorted((-one % 13, -other % 13))
    return 13 * high + low if one // 13 == other // 13 else 13 * low + high


# The lower rank first, so that holdings of the same ranks have the same key.
_PAIRS = [sorted(pair, key=lambda card: card % 13) for pair in combinations(range(52), 2)]
_RANK_KEYS = np.array([4 * (13 * (one % 13) + other % 13) for one, other in _PAIRS], np.int16)
_SUIT_KEYS = np.array([4 * (one // 13) + other // 13 for one, other in _PAIRS], np.int8)
_KEYS = 4 * len(RANKS) ** 2

HOLDINGS = np.array([1 << one | 1 << other for one, other in _PAIRS])
HOLDING_COUNT = len(HOLDINGS)
_PLACES = np.zeros((52, 52), np.int16)
_PLACES[np.triu_indices(52, 1)] = range(HOLDING_COUNT)

STARTING_GRADES = np.array([_starting_place(*pair) for pair in _PAIRS], np.uint8)
_ORDER = np.array([-BEST_FIRST.split().index(name) for name in STARTING_HANDS])
_STARTING_VALUES = (_ORDER[STARTING_GRADES] + GRADES).astype(np.int32)
STARTING_SHARES = (np.sign(_ORDER[:, None] - _ORDER[STARTING_GRADES]).mean(axis=1) + 1) / 2  # of holdings beaten


def _matchups() -> Floats:
    """Roughly, one starting hand's share of the pot against another, from a rating that follows its place in order."""
    alone = np.interp(STARTING_SHARES, (0, 0.1, 0.5, 0.9, 0.965, 0.975, 1), (0.32, 0.375, 0.5, 0.61, 0.665, 0.72, 0.89))
    log_odds = np.log(alone / (1 - alone))
    lead = log_odds[:, None] - log_odds
    return 1 / (1 + np.exp(-0.8 * lead - 0.1 * np.sign(lead)))  # type: ignore[no-any-return]


MATCHUPS = _matchups()

# By whether the flop has come, and by grade.
TRAITS = np.array(
    [
        [
            _traits(share, row < column, 0 < abs(row - column) <= 2, row == column, max(row, column) <= 4)
            for share, (row, column) in zip(STARTING_SHARES.tolist(), np.ndindex(13, 13), strict=True)
        ],
        [
            _traits((grade // 3 + 0.5) / LEVELS, grade % 3 == STRONG_DRAW, grade % 3 == WEAK_DRAW, False, False)
            for grade in range(GRADES)
        ],
    ]
)


@kernel
def place_of(hole: int) -> int:
    """Where two cards stand in `HOLDINGS`."""
    return int(_PLACES[lowest(hole), lowest(hole & hole - 1)])


@kernel
def straight_outs(cards: int) -> int:
    """The ranks that would make a straight, as bits with the ace at both ends."""
    clubs, diamonds, hearts, spades = suit_ranks(cards)
    ranks = clubs | diamonds | hearts | spades
    ranks = ranks << 1 | ranks >> 12
    two_below, two_above = ranks << 1 & ranks << 2, ranks >> 1 & ranks >> 2
    mostly_below = two_below & ranks << 3 & (ranks << 4 | ranks >> 1)
    mostly_above = two_above & ranks >> 3 & (ranks >> 4 | ranks << 1)
    return (mostly_below | two_below & two_above | mostly_above) & (1 << 14) - 1


@kernel
def grade_holdings(board: int, grades: Small, values: Small) -> None:
    """Fill in each holding's grade and its value, of which the higher is ahead. One that the board rules out gets 0."""
    if board == 0:
        for place in range(HOLDING_COUNT):
            grades[place], values[place] = STARTING_GRADES[place], _STARTING_VALUES[place]
        return
    # Holdings of the same ranks, with the same cards in a flush or a draw to one, are alike: each kind is valued once.
    scratch = np.zeros((6, _KEYS), np.int32)
    flush_cards, kind_of, sizes = scratch[0], scratch[1], scratch[2]
    worth, draws, levels = scratch[3], scratch[4], scratch[5]
    to_come = count(board) < 5
    for suits in range(16):
        one, other = count(board & suit_bits(suits // 4)) + to_come, count(board & suit_bits(suits % 4)) + to_come
        flush_cards[suits] = 3 * (one >= 3) if suits // 4 == suits % 4 else (one >= 4) + 2 * (other >= 4)
    kinds, shared_outs = 1, straight_outs(board)
    for place in range(HOLDING_COUNT):
        values[place] = 0
        if HOLDINGS[place] & board == 0:
            key = _RANK_KEYS[place] + flush_cards[_SUIT_KEYS[place]]
            if kind_of[key] == 0:
                kind_of[key], worth[kinds] = kinds, strength(HOLDINGS[place] | board)
                if to_come and category(as_int64(worth[kinds])) < STRAIGHT:
                    outs = count(straight_outs(HOLDINGS[place] | board) & ~shared_outs)
                    draws[kinds] = STRONG_DRAW if key % 4 else min(outs, STRONG_DRAW)
                kinds += 1
            values[place] = kind_of[key]
            sizes[kind_of[key]] += 1
    halves = (52 - count(board)) * (51 - count(board))
    for kind in range(1, kinds):
        beaten, mine = 0, worth[kind]
        for rival in range(kinds):
            beaten += sizes[rival] * (int(worth[rival] < mine) + (worth[rival] <= mine))
        levels[kind] = 3 * (beaten * LEVELS // halves) + draws[kind]
    for place in range(HOLDING_COUNT):
        grades[place], values[place] = levels[values[place]], worth[values[place]]
