"""Choosing two cards for the crib. A hand's fifteen choices are numbered in the order of `pairs_in`."""

from typing import Annotated, NamedTuple

import numpy as np

from cardtable.games.cribbage.players.groups import group_weight
from cardtable.games.cribbage.scoring import JACK, copies, one, rank_points, ranks_of, suited
from cardtable.players.schema import TIE, Feature, weigh
from cardtable.rules.bits import count, lowest, suit_bits
from cardtable.rules.cards import DECK
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints, WeightTree

# The crib tables have an entry for each of these, at `pair_place`.
RANK_PAIRS = tuple((low, high) for high in range(13) for low in range(high + 1))


class Keeping(NamedTuple):
    bare_hand: Annotated[float, Feature("The points of the four cards by themselves", 1.0, 0.03)]
    expected_hand: Annotated[float, Feature("Their mean points over the 46 starters", 0.0, 0.03)]
    own_crib: Annotated[float, Feature("The crib table's points, for the dealer", 1.0, 0.05)]
    their_crib: Annotated[float, Feature("The crib table's points, for the non-dealer", -1.0, 0.05)]
    laid_points: Annotated[float, Feature("The points of the two cards by themselves, less if given away", 0.0, 0.03)]
    laid_touching: Annotated[float, Feature("They are next in rank; less if given away", 0.0, 0.05)]
    laid_suited: Annotated[float, Feature("They are of one suit; less if given away", 0.0, 0.02)]


@kernel
def pairs_in(hand: int) -> Ints:
    pairs, place = np.empty(15, np.int64), 0
    while hand:
        first = hand & -hand
        others = hand = hand ^ first
        while others:
            pairs[place], place = first | others & -others, place + 1
            others &= others - 1
    return pairs


@kernel
def pair_place(laid: int) -> int:
    first, second = lowest(laid) % 13, lowest(laid & laid - 1) % 13
    return max(first, second) * (max(first, second) + 1) // 2 + min(first, second)


@kernel
def bare_points(kept: int) -> int:
    return rank_points(ranks_of(kept)) + 4 * suited(kept)


@kernel
def expected_hand(kept: int, dealt: int) -> float:
    unseen, ranks, total = DECK & ~dealt, ranks_of(kept), 0
    seen = ranks_of(dealt)
    for rank in range(13):
        total += (4 - copies(seen, rank)) * rank_points(ranks + one(rank))
    for suit in range(4):
        ways = (kept >> 13 * suit + JACK & 1) + (kept & ~suit_bits(suit) == 0)  # nobs, and a flush of five
        total += ways * count(unseen & suit_bits(suit))
    return total / count(unseen) + 4 * suited(kept)


@kernel
def keeping(dealt: int, laid: int, dealing: bool, crib: WeightTree) -> Keeping:
    kept, ranks, sign = dealt & ~laid, ranks_of(laid), 2.0 * dealing - 1
    return Keeping(
        1.0 * bare_points(kept),
        expected_hand(kept, dealt),
        crib.dealer[pair_place(laid)] * dealing,
        crib.non_dealer[pair_place(laid)] * (1 - dealing),
        sign * rank_points(ranks),
        sign * (ranks & ranks >> 4 != 0),
        sign * suited(laid),
    )


@kernel
def discard_scores(dealt: int, dealing: bool, policy: WeightTree) -> Floats:
    values = np.empty(15)
    for place, laid in enumerate(pairs_in(dealt)):
        values[place] = weigh(policy.discard, keeping(dealt, laid, dealing, policy.crib))
        values[place] += group_weight(policy.keep, dealing, ranks_of(dealt & ~laid))
    return values


@kernel
def bare_scores(dealt: int) -> Floats:
    values = np.empty(15)
    for place, laid in enumerate(pairs_in(dealt)):
        values[place] = bare_points(dealt & ~laid)
    return values


@kernel
def best_of(values: Floats) -> int:
    """The places of the highest values, as a bit set."""
    highest, places = -np.inf, 0
    for value in values:
        highest = max(highest, value)
    for place, value in enumerate(values):
        places |= (value >= highest - TIE) << place
    return places
