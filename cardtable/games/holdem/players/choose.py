"""Each hold'em player by its number."""

from cardtable.games.holdem.betting import CALL, FOLD, RAISE, Public
from cardtable.games.holdem.kernels import legal
from cardtable.games.holdem.players import heuristic, reading, tight
from cardtable.rules.bits import has
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Ints, WeightTree

RANDOM, BASELINE, RAISER, HEURISTIC, TIGHT = range(5)
KINDS = {"random": RANDOM, "baseline": BASELINE, "raiser": RAISER, "heuristic": HEURISTIC, "tight": TIGHT}


@kernel
def choose(kind: int, public: Public, hand: int, policy: WeightTree, memory: Ints) -> int:
    if kind == HEURISTIC:
        return heuristic.decide(public, hand, policy, memory)
    if kind == TIGHT:
        state = reading.state_in(memory)
        reading.follow(state, public, public.mover, hand, policy)
        move = tight.decide(state, public, hand, policy.tight, memory)
        return move if has(legal(public), move) else CALL
    if kind == RANDOM:
        triple = policy.random[FOLD], policy.random[CALL], policy.random[RAISE]
        return heuristic.draw_move(triple, legal(public), memory)
    return RAISE if kind == RAISER and has(legal(public), as_int64(RAISE)) else CALL


@kernel
def finish(kind: int, public: Public, seat: int, hand: int, policy: WeightTree, memory: Ints) -> None:
    if kind == HEURISTIC:
        reading.learn(reading.state_in(memory), public, seat, hand, policy)
