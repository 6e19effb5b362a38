"""The opponent's cards: every set of ranks that they may hold, weighed by what players keep and how they peg."""

import numpy as np

from cardtable.games.cribbage.kernels import Public
from cardtable.games.cribbage.players.groups import group_weight
from cardtable.games.cribbage.players.pegging import plain, possible_ranks
from cardtable.games.cribbage.scoring import above_lowest, copies, extended, fitting, lowest_rank, one, pips, ranks_of
from cardtable.players.schema import weigh
from cardtable.rules.bits import count
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, WeightTree

LAPSE = 0.02  # the chance of a card played for no reason that the model knows
_MOST_GROUPS = 1 + 13 + 91 + 455 + 1820  # of up to four cards


@kernel
def groups_from(possible: int, size: int) -> tuple[Ints, Floats]:
    """Each set of ranks of that size, with the number of ways to deal it."""
    groups, ways, highest = np.zeros(_MOST_GROUPS, np.int64), np.ones(_MOST_GROUPS), np.zeros(_MOST_GROUPS, np.int64)
    first, end = 0, 1
    for _ in range(size):
        first, smaller = end, range(first, end)
        for place in smaller:
            for rank in range(highest[place], 13):
                taken = copies(groups[place], rank)
                if taken < copies(possible, rank):
                    groups[end], highest[end] = groups[place] + one(rank), rank
                    ways[end] = ways[place] * (copies(possible, rank) - taken) / (taken + 1)
                    end += 1
    return groups[first:end], ways[first:end]


@kernel
def likely_groups(possible: int, size: int, played: int, by_role: WeightTree, dealing: bool) -> tuple[Ints, Floats]:
    """Each set of ranks of that size, with its chance of being kept with `played`, or of being laid away."""
    groups, chances = groups_from(possible, size)
    total = 0.0
    for place, group in enumerate(groups):
        chances[place] *= np.exp(min(max(group_weight(by_role, dealing, group + played), -40.0), 40.0))
        total += chances[place]
    for place in range(len(chances)):
        chances[place] /= total
    return groups, chances


@kernel
def play_chance(line: int, total: int, rank: int, ranks: int, style: Floats) -> float:
    """The chance that a player who holds `ranks` plays `rank`."""
    options, odds, choices = fitting(ranks, total), 0.0, 0
    if not above_lowest(options | one(rank)):
        return 1.0
    chosen = weigh(style, plain(line, total, rank, ranks - one(rank)))
    while options:
        other, options, choices = lowest_rank(options), above_lowest(options), choices + 1
        odds += np.exp(min(weigh(style, plain(line, total, other, ranks - one(other))) - chosen, 40.0))
    return (1 - LAPSE) / odds + LAPSE / choices


@kernel
def likelihood(public: Public, age: int, moves: int, seat: int, ranks: int, style: Floats) -> float:
    """The likelihood of a seat's plays in a remembered hand, if it began the play with `ranks`."""
    chance, line = 1.0, 0
    for move in range(moves):
        rank = as_int64(public.cards[age, move]) % 13
        before = public.counts[age, move] - pips(rank)
        line *= before > 0
        if public.seats[age, move] == seat:
            chance *= play_chance(line, before, rank, ranks, style)
            ranks -= one(rank)
        line = extended(line, rank)
    return chance


@kernel
def hidden_hands(public: Public, hand: int, laid: int, kept: WeightTree, styles: Floats) -> tuple[Ints, Floats]:
    """What the mover's opponent may have left; and by style, the chance of that together with their plays so far."""
    seat = 1 - public.mover
    played, left = ranks_of(public.played[seat]), 4 - count(public.played[seat])
    groups, priors = likely_groups(possible_ranks(public, hand, laid), left, played, kept, seat == public.dealer)
    chances = np.empty((len(styles), len(groups)))
    for style in range(len(styles)):
        for place, group in enumerate(groups):
            explains = likelihood(public, as_int64(0), public.moves, seat, group + played, styles[style])
            chances[style, place] = priors[place] * explains
    return groups, chances
