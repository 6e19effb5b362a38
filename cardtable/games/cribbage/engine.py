"""Cribbage in the match loop."""

from cardtable.games.cribbage.kernels import SCORED, Public, State, apply, deal
from cardtable.games.cribbage.players.choose import choose
from cardtable.games.cribbage.table import CribbageTable
from cardtable.matches.engine import CompiledLoop, Engine
from cardtable.matches.seating import deal_seed, entrant_at
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints, WeightTree


@kernel
def tally(public: Public, seat: int) -> tuple[float, ...]:
    lead = public.totals[seat] - public.totals[1 - seat]
    return (
        0.5 if lead == 0 else 1.0 * (lead > 0),
        float(public.totals[seat]),
        float(public.number),
        float(public.pegged[seat]),
        float(public.from_hands[seat]),
        float(public.from_cribs[seat]),
    )


@kernel
def play_out(
    state: State, seed: int, index: int, kinds: Ints, policies: WeightTree, memories: Ints, tallies: Floats
) -> None:
    public = state.public
    while not public.over:
        deal(state, deal_seed(seed, index, len(kinds)))
        while public.phase != SCORED:
            seat = public.mover
            who = entrant_at(seat, index, len(kinds))
            apply(state, choose(kinds[who], public, state.hands[seat], state.laid[seat], policies[who], memories[seat]))
    for seat in range(2):
        for column, count in enumerate(tally(public, seat)):
            tallies[entrant_at(seat, index, len(kinds)), column] = count


ENGINE = Engine[CribbageTable](
    lambda table, seat: tally(table.public, seat),
    tallies=("wins", "score", "hands", "pegging_points", "hand_points", "crib_points"),
    compiled=CompiledLoop(State, play_out),
)
