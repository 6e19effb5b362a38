"""Each gin player by its number."""

from cardtable.games.gin.kernels import DISCARDING, KNOCK, KNOCKING, PLAY_ON, TAKE, Public, legal, upcard
from cardtable.games.gin.melds import in_some_meld
from cardtable.games.gin.players import baseline, groups, heuristic, ladder
from cardtable.rules.bits import break_tie, count, lowest, pick
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Ints, WeightTree

RANDOM, BASELINE, HEURISTIC, GROUPS, LADDER = range(5)
KINDS = {"random": RANDOM, "baseline": BASELINE, "heuristic": HEURISTIC, "groups": GROUPS, "ladder": LADDER}


@kernel
def choose(kind: int, public: Public, hand: int, drawn: int, policy: WeightTree, memory: Ints) -> int:
    moves = legal(public, hand, drawn)
    if count(moves) == 1:
        return lowest(moves)
    if kind == RANDOM:
        return pick(memory, moves)
    if public.phase == DISCARDING:
        return _discard(kind, public, hand, drawn, moves, policy, memory)
    if public.phase == KNOCKING:
        if kind == HEURISTIC:
            return KNOCK if heuristic.knocks(public, hand, policy) else PLAY_ON
        return PLAY_ON if kind == LADDER and not ladder.knocks(hand) else KNOCK
    if kind == HEURISTIC:
        takes = heuristic.takes(public, hand, policy)
    elif kind == GROUPS:
        takes = groups.takes(hand, upcard(public))
    elif kind == LADDER:
        takes = ladder.takes(hand, upcard(public))
    else:
        takes = in_some_meld(hand, upcard(public))
    return TAKE if takes else lowest(moves & ~(1 << TAKE))


@kernel
def _discard(kind: int, public: Public, hand: int, drawn: int, allowed: int, policy: WeightTree, memory: Ints) -> int:
    if kind == GROUPS:
        return pick(memory, groups.discards(hand, allowed))
    if kind == LADDER:
        return pick(memory, ladder.discards(hand, allowed, public.piled, as_int64(ladder.PAIR)))
    allowed = baseline.unrepeated(public.number, drawn, allowed, memory)
    best = baseline.discards(hand, allowed) if kind == BASELINE else heuristic.discards(public, hand, allowed, policy)
    card = break_tie(hand, best)
    baseline.remember(drawn, card, memory)
    return card
