"""Oh Hell in the match loop."""

from typing import Any

from cardtable.games.ohhell.kernels import SCORED, apply, deal
from cardtable.games.ohhell.players.choose import choose
from cardtable.games.ohhell.table import new_state
from cardtable.matches.engine import Engine
from cardtable.matches.seating import deal_seed, entrant_at
from cardtable.runtime.jit import Floats, Ints, Record, kernel


@kernel
def tally(public: Record, seat: int) -> tuple[float, ...]:
    mine, tied, others = public.totals[seat], 0, 0
    for other in range(public.rules.players):
        tied += public.totals[other] == mine
        others += public.totals[other] > mine
    wins = 0.0 if others else 1 / tied
    return wins, float(mine), float(public.number), float(public.exact_bids[seat])


@kernel
def play_out(state: Record, seed: int, index: int, kinds: Ints, policies: Any, memories: Ints, tallies: Floats) -> None:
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


ENGINE = Engine(
    new_state,
    play_out,
    tally,
    tallies=("wins", "score", "hands", "exact_bids"),
    rates={"exact_bid_rate": ("exact_bids", "hands")},
)
