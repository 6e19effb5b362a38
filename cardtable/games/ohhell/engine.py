"""Oh Hell in the match loop."""

from cardtable.games.ohhell.kernels import SCORED, Public, State, apply, deal
from cardtable.games.ohhell.players.choose import choose
from cardtable.games.ohhell.table import OhHellTable
from cardtable.matches.engine import CompiledLoop, Engine
from cardtable.matches.seating import deal_seed, entrant_at
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints, WeightTree


@kernel
def tally(public: Public, seat: int) -> tuple[float, ...]:
    mine, tied, others = public.totals[seat], 0, 0
    for other in range(public.rules.players):
        tied += public.totals[other] == mine
        others += public.totals[other] > mine
    wins = 0.0 if others else 1 / tied
    return wins, float(mine), float(public.number), float(public.exact_bids[seat])


@kernel
def play_out(
    state: State, seed: int, index: int, kinds: Ints, policies: WeightTree, memories: Ints, tallies: Floats
) -> None:
    public, players = state.public, len(kinds)
    while not public.over:
        deal(state, deal_seed(seed, index, players))
        while public.phase != SCORED:
            seat = public.mover
            who = entrant_at(seat, index, players)
            apply(state, choose(kinds[who], public, state.hands[seat], policies[who], memories[seat]))
    for seat in range(players):
        for column, count in enumerate(tally(public, seat)):
            tallies[entrant_at(seat, index, players), column] = count


ENGINE = Engine[OhHellTable](
    lambda table, seat: tally(table.public, seat),
    tallies=("wins", "score", "hands", "exact_bids"),
    rates={"exact_bid_rate": ("exact_bids", "hands")},
    compiled=CompiledLoop(State, play_out),
)
