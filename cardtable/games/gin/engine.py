"""Gin in the match loop."""

from cardtable.games.gin.kernels import DISCARDING, NOBODY, SCORED, Public, State, apply, deal, game_winner
from cardtable.games.gin.players.choose import choose
from cardtable.games.gin.table import GinTable
from cardtable.matches.engine import CompiledLoop, Engine
from cardtable.matches.seating import deal_seed, entrant_at
from cardtable.rules.cards import NO_CARD
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints, WeightTree


@kernel
def tally(public: Public, seat: int) -> tuple[float, ...]:
    winner = game_winner(public)
    return (
        0.5 if winner == NOBODY else 1.0 * (winner == seat),
        float(public.totals[seat]),
        float(public.number),
        float(public.knocks[seat]),
        float(public.gins[seat]),
        float(public.undercuts[seat]),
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
            drawn = state.drawn if public.phase == DISCARDING else NO_CARD
            apply(state, choose(kinds[who], public, state.hands[seat], drawn, policies[who], memories[seat]))
    for seat in range(2):
        for column, count in enumerate(tally(public, seat)):
            tallies[entrant_at(seat, index, len(kinds)), column] = count


ENGINE = Engine[GinTable](
    lambda table, seat: tally(table.public, seat),
    tallies=("wins", "score", "hands", "knocks", "gins", "undercuts"),
    rates={
        "knock_rate": ("knocks", "hands"),
        "gin_rate": ("gins", "hands"),
        "undercut_rate": ("undercuts", "hands"),
    },
    compiled=CompiledLoop(State, play_out),
)
