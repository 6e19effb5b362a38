"""Melds, deadwood and layoffs, as kernels on bit sets."""

import numpy as np

from cardtable.rules.bits import count, lowest, rank_bits
from cardtable.rules.cards import DECK, ONE_RANK, ONE_SUIT
from cardtable.runtime.jit import kernel

_NOT_ACES = DECK & ~ONE_RANK
_NOT_KINGS = DECK & ~(ONE_RANK << 12)


def _suit_points() -> list[int]:
    """The points of each set of cards of one suit."""
    table = [0]
    for rank in range(13):
        table += [total + min(rank + 1, 10) for total in table]
    return table


_SUIT_POINTS = np.array(_suit_points())


@kernel
def value(card: int) -> int:
    return min(card % 13 + 1, 10)


@kernel
def points(cards: int) -> int:
    low = _SUIT_POINTS[cards & ONE_SUIT] + _SUIT_POINTS[cards >> 13 & ONE_SUIT]
    return int(low + _SUIT_POINTS[cards >> 26 & ONE_SUIT] + _SUIT_POINTS[cards >> 39 & ONE_SUIT])


@kernel
def highest_value(cards: int) -> int:
    """The value of the costliest card, or 0 if there is none."""
    ranks, highest = (cards | cards >> 13 | cards >> 26 | cards >> 39) & ONE_SUIT, 0
    while ranks:
        ranks, highest = ranks >> 1, highest + 1
    return min(highest, 10)


@kernel
def above(cards: int) -> int:
    """The cards one rank higher in the same suits."""
    return (cards & _NOT_KINGS) << 1


@kernel
def below(cards: int) -> int:
    return (cards & _NOT_ACES) >> 1


@kernel
def runs_through(card: int) -> tuple[int, int, int]:
    """The other two cards of each run of three with `card`. One that would pass the ace or king has fewer."""
    up, down = above(1 << card), below(1 << card)
    return up | down, up | above(up), down | below(down)


@kernel
def in_runs(cards: int) -> int:
    middles = cards & above(cards) & below(cards)
    return middles | middles << 1 | middles >> 1


@kernel
def in_sets(cards: int) -> int:
    clubs, diamonds, hearts, spades = cards, cards >> 13, cards >> 26, cards >> 39
    ranks = (clubs & diamonds & (hearts | spades) | hearts & spades & (clubs | diamonds)) & ONE_SUIT
    return cards & ranks * ONE_RANK


@kernel
def in_some_meld(hand: int, card: int) -> bool:
    """Whether `card` would form a meld with cards of `hand`, be it a useful one or not."""
    together = hand | 1 << card
    return (in_runs(together) | in_sets(together)) >> card & 1 == 1


@kernel
def would_meld(hand: int) -> int:
    """The cards that would form a meld with two cards of `hand`."""
    up, down = above(hand), below(hand)
    clubs, diamonds, hearts, spades = hand, hand >> 13, hand >> 26, hand >> 39
    pairs = (clubs & diamonds | hearts & spades | (clubs | diamonds) & (hearts | spades)) & ONE_SUIT
    return up & down | up & above(up) | down & below(down) | pairs * ONE_RANK


@kernel
def best_melds(hand: int) -> tuple[int, int]:
    """The cards to put in sets and those to put in runs, for the least deadwood.

    Once the sets are chosen the best runs are simply all that remain, so only sets are searched.
    """
    candidates, runs = in_sets(hand), in_runs(hand)
    if not candidates & runs:
        return candidates, runs
    best_sets, best_runs = 0, runs
    sets = candidates
    while sets:
        if in_sets(sets) == sets:
            runs = in_runs(hand & ~sets)
            if points(sets | runs) > points(best_sets | best_runs):
                best_sets, best_runs = sets, runs
        sets = sets - 1 & candidates
    return best_sets, best_runs


@kernel
def unmelded(hand: int) -> int:
    sets, runs = best_melds(hand)
    return hand & ~(sets | runs)


@kernel
def deadwood(hand: int) -> int:
    return points(unmelded(hand))


@kernel
def is_set(cards: int) -> bool:
    return count(cards) >= 3 and cards & ~rank_bits(lowest(cards) % 13) == 0


@kernel
def is_run(cards: int) -> bool:
    return count(cards) >= 3 and count(cards & above(cards)) == count(cards) - 1


@kernel
def can_lay_off(cards: int, sets: int, runs: int) -> int:
    """Those of `cards` that fit on the knocker's melds, one extending another if need be."""
    reached, before = runs, 0
    while reached != before:
        before = reached
        reached |= (above(reached) | below(reached)) & cards
    ranks = (sets | sets >> 13 | sets >> 26 | sets >> 39) & ONE_SUIT
    return cards & (reached | ranks * ONE_RANK)


@kernel
def best_layoffs(hand: int, sets: int, runs: int) -> int:
    """The cards to lay off so that what is left has the least deadwood."""
    candidates = can_lay_off(hand, sets, runs)
    best, least = 0, deadwood(hand)
    laid = candidates
    while laid:
        if can_lay_off(laid, sets, runs) == laid and deadwood(hand & ~laid) < least:
            best, least = laid, deadwood(hand & ~laid)
        laid = laid - 1 & candidates
    return best
