"""What each discard is worth, exactly, if the starter and the opponent's two cards are any of the 46 unseen."""

import numpy as np

from cardtable.games.cribbage.players.discarding import RANK_PAIRS, expected_hand, pair_place, pairs_in
from cardtable.games.cribbage.players.inference import groups_from
from cardtable.games.cribbage.players.pegging import ALL_RANKS
from cardtable.games.cribbage.scoring import JACK, copies, one, rank_points, ranks_of, suited
from cardtable.rules.bits import count, has, lowest, suit_bits
from cardtable.rules.cards import DECK
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, RecordArray
from stats.games.cribbage.positions import LoggedDiscard

KINDS = ("a pair", "a fifteen", "a five and another", "next in rank", "one rank apart", "far apart")

_PAIRS = len(RANK_PAIRS)
_THREES = 46 * 45 * 44 // 6


@kernel
def crib_points(threes: Ints) -> Floats:
    """A crib's points by the two ranks laid away and the three that join them, whichever is the starter."""
    points, place = np.empty((_PAIRS, len(threes))), 0
    for high in range(13):
        for low in range(high + 1):
            for column, three in enumerate(threes):
                points[place, column] = rank_points(one(low) + one(high) + three)
            place += 1
    return points


@kernel
def _suit_points(laid: int, unseen: int) -> float:
    """The crib's mean points for nobs and a flush."""
    points = 0.0
    for suit in range(4):
        left = count(unseen & suit_bits(suit))
        points += has(laid, 13 * suit + JACK) * left / 46 + has(unseen, 13 * suit + JACK) * 2 / 46 * (left - 1) / 45
    left = count(unseen & suit_bits(lowest(laid) // 13))
    return points + 5 * suited(laid) * left * (left - 1) * (left - 2) / 6 / _THREES


@kernel
def _ways(three: int, possible: int) -> int:
    ways = 1
    while three:
        rank = lowest(three) >> 2
        for taken in range(copies(three, rank)):
            ways = ways * (copies(possible, rank) - taken) // (taken + 1)
        three &= ~(15 << 4 * rank)
    return ways


@kernel
def judge(discards: RecordArray[LoggedDiscard], found: Floats) -> None:
    """Fill in each discard's loss against the best, its crib's expected points, and the index of its kind."""
    threes, _ = groups_from(as_int64(ALL_RANKS), as_int64(3))
    points, chances = crib_points(threes), np.empty(len(threes))
    for row, discard in enumerate(discards):
        unseen, best, worth = DECK & ~discard.dealt, -np.inf, 0.0
        possible = ALL_RANKS - ranks_of(discard.dealt)
        for column, three in enumerate(threes):
            chances[column] = _ways(three, possible) / _THREES
        for laid in pairs_in(discard.dealt):
            crib, by_three = _suit_points(laid, unseen), points[pair_place(laid)]
            for column in range(len(threes)):
                crib += chances[column] * by_three[column]
            value = expected_hand(discard.dealt & ~laid, discard.dealt) + (crib if discard.dealing else -crib)
            best = max(best, value)
            if laid == discard.laid:
                worth, found[row, 1] = value, crib
        found[row, 0], found[row, 2] = (best - worth) * (best - worth > 1e-9), _kind(ranks_of(discard.laid))


@kernel
def _kind(ranks: int) -> int:
    if count(ranks) == 1:
        return 0
    if rank_points(ranks) or copies(ranks, as_int64(4)):
        return 1 if rank_points(ranks) else 2
    return 3 if ranks & ranks >> 4 else 4 if ranks & ranks >> 8 else 5
