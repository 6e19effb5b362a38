"""Each Oh Hell player by its number."""

from cardtable.games.ohhell.kernels import BIDDING, Public, legal
from cardtable.games.ohhell.players import baseline, bidding, heuristic
from cardtable.rules.bits import pick
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Ints, WeightTree

RANDOM, BASELINE, HEURISTIC = range(3)
KINDS = {"random": RANDOM, "baseline": BASELINE, "heuristic": HEURISTIC}


@kernel
def choose(kind: int, public: Public, hand: int, policy: WeightTree, memory: Ints) -> int:
    moves = legal(public, hand)
    if kind == RANDOM:
        return pick(memory, moves)
    if public.phase == BIDDING:
        return baseline.bid(public, hand, moves) if kind == BASELINE else bidding.bid(public, hand, moves, policy)
    return baseline.play(public, moves) if kind == BASELINE else heuristic.play(public, hand, moves, policy)
