"""The chance of winning after each discard, summed over every starter and every pair that may join the crib."""

import numpy as np

from cardtable.games.cribbage.kernels import Public, pair_cards
from cardtable.games.cribbage.players.board import DEALER_TO_SHOW, OTHER_TO_SHOW, before_pegging
from cardtable.games.cribbage.players.groups import group_weight
from cardtable.games.cribbage.players.inference import likely_groups
from cardtable.games.cribbage.scoring import JACK, copies, nobs, one, rank_points, ranks_of, show_points
from cardtable.rules.bits import count, lowest
from cardtable.rules.cards import DECK
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, WeightTree

_MOST_POINTS = 30


@kernel
def _chance(public: Public, board: Floats, hand: int, crib: int, edge: int) -> float:
    """The mover's chance of winning with those shows to come. An `edge` of 1 is a point pegged, and -1 one conceded."""
    mine = max(public.rules.target - public.totals[public.mover] - (edge > 0), 1)
    theirs = max(public.rules.target - public.totals[1 - public.mover] - (edge < 0), 1)
    if public.mover == public.dealer:
        return before_pegging(board[OTHER_TO_SHOW], mine, theirs, hand + crib, as_int64(0))
    return 1 - before_pegging(board[DEALER_TO_SHOW], theirs, mine, crib, hand)


@kernel
def discard_chances(
    public: Public, dealt: int, moves: Ints, laying: WeightTree, keep: WeightTree, board: Floats
) -> Floats:
    """The chance of winning after each discard.

    `laying` says what the opponent lays away, and `keep` what four cards gain in the pegging.
    """
    dealing, unseen = public.mover == public.dealer, DECK & ~dealt
    possible = ranks_of(unseen)
    pairs, pair_chances = likely_groups(possible, as_int64(2), as_int64(0), laying, not dealing)
    chances = np.zeros(len(moves))
    known = np.full((_MOST_POINTS, _MOST_POINTS + 2), -1.0)  # by the points of the hand and of the crib
    point = np.zeros((_MOST_POINTS, _MOST_POINTS + 2))  # what a point in the pegging is worth there
    for place, move in enumerate(moves):
        laid, starters, total = pair_cards(move), unseen, 0.0
        kept, cribs = dealt & ~laid, np.zeros((13, _MOST_POINTS))
        for rank in range(13):
            for pair, chance in zip(pairs, pair_chances):  # noqa: B905
                starters_left = (copies(possible, rank) - copies(pair, rank)) / max(copies(possible, rank), 1)
                if starters_left > 0:
                    cribs[rank, rank_points(ranks_of(laid) + pair + one(rank))] += chance * starters_left
        edge = group_weight(keep, dealing, ranks_of(kept)) * public.rules.pegging
        for _ in range(count(unseen)):
            starter, starters = lowest(starters), starters & starters - 1
            hand = show_points(kept, starter, False)
            # Heels go to the dealer whatever is laid away, so they are simply counted with the crib.
            extra = nobs(laid, starter) + 2 * (starter % 13 == JACK)
            for points, chance in enumerate(cribs[starter % 13]):
                if chance:
                    crib = points + extra
                    if known[hand, crib] < 0:
                        known[hand, crib] = _chance(public, board, hand, crib, as_int64(0))
                        gained = _chance(public, board, hand, crib, as_int64(1))
                        point[hand, crib] = (gained - _chance(public, board, hand, crib, as_int64(-1))) / 2
                    chances[place] += chance * (known[hand, crib] + edge * point[hand, crib])
                    total += chance
        chances[place] /= total
    return chances
