"""Each cribbage player by its number."""

from cardtable.games.cribbage.kernels import DISCARDING, Public, pair_move, playable
from cardtable.games.cribbage.players import discarding, pegging
from cardtable.rules.bits import break_tie, count, lowest, pick, rank_bits
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Ints, WeightTree

RANDOM, BASELINE, HEURISTIC = range(3)
KINDS = {"random": RANDOM, "baseline": BASELINE, "heuristic": HEURISTIC}


@kernel
def choose(kind: int, public: Public, hand: int, laid: int, policy: WeightTree, memory: Ints) -> int:
    if public.phase == DISCARDING:
        places = (1 << 15) - 1
        if kind == BASELINE:
            places = discarding.best_of(discarding.bare_scores(hand))
        elif kind == HEURISTIC:
            places = discarding.best_of(discarding.discard_scores(hand, public.mover == public.dealer, policy))
        return pair_move(discarding.pairs_in(hand)[pick(memory, places) if kind == RANDOM else break_tie(hand, places)])
    cards = playable(hand, public.count)
    if count(cards) == 1:
        return lowest(cards)
    if kind == RANDOM:
        return pick(memory, cards)
    rank = pegging.greediest_rank(public, hand) if kind == BASELINE else pegging.best_rank(public, hand, laid, policy)
    return lowest(cards & rank_bits(rank))
