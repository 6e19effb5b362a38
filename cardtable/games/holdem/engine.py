"""Hold'em in the match loop. A game is one hand, and its score is the chips won."""

from cardtable.games.holdem.betting import Public
from cardtable.games.holdem.kernels import State, apply, button_for, deal
from cardtable.games.holdem.players.choose import choose, finish
from cardtable.games.holdem.table import HoldemTable
from cardtable.matches.engine import CompiledLoop, Engine
from cardtable.matches.seating import deal_seed, entrant_at
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints, WeightTree

BLOCK = 250  # deals through which a bot remembers its opponents


@kernel
def tally(public: Public, seat: int) -> tuple[float, ...]:
    """A seat's tallies for one hand, which is won by whoever gains most in it."""
    mine, tied, others = public.totals[seat], 0, 0
    for other in range(public.rules.players):
        tied += public.totals[other] == mine
        others += public.totals[other] > mine
    return 0.0 if others else 1 / tied, float(mine), 1.0, 100 * mine / public.rules.big_blind


@kernel
def play_out(
    state: State, seed: int, index: int, kinds: Ints, policies: WeightTree, memories: Ints, tallies: Floats
) -> None:
    public, players = state.public, len(kinds)
    deal(state, deal_seed(seed, index, players), button_for(index, players))
    while not public.over:
        seat = public.mover
        who = entrant_at(seat, index, players)
        apply(state, choose(kinds[who], public, state.hands[seat], policies[who], memories[seat]))
    for seat in range(players):
        who = entrant_at(seat, index, players)
        finish(kinds[who], public, seat, state.hands[seat], policies[who], memories[seat])
        for column, count in enumerate(tally(public, seat)):
            tallies[who, column] = count


ENGINE = Engine[HoldemTable](
    lambda table, seat: tally(table.public, seat),
    tallies=("wins", "score", "hands", "hundredths_of_big_blinds"),
    rates={"big_blinds_per_100": ("hundredths_of_big_blinds", "hands")},
    block=BLOCK,
    compiled=CompiledLoop(State, play_out),
)
