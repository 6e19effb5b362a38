"""Each hold'em player by its number."""

from cardtable.games.bits import has
from cardtable.games.chance import uniform
from cardtable.games.holdem.betting import CALL, FOLD, RAISE
from cardtable.games.holdem.kernels import legal
from cardtable.games.jit import Ints, Record, kernel

RANDOM, BASELINE, HEURISTIC = range(3)
KINDS = {"random": RANDOM, "baseline": BASELINE, "heuristic": HEURISTIC}


@kernel
def choose(kind: int, public: Record, hand: int, policy: Record, memory: Ints) -> int:
    if kind != RANDOM:
        return CALL
    triple = policy.random
    drawn = uniform(memory) * (triple[FOLD] + triple[CALL] + triple[RAISE])
    move = FOLD if drawn < triple[FOLD] else CALL if drawn <= triple[FOLD] + triple[CALL] else RAISE
    return move if has(legal(public), move) else CALL
