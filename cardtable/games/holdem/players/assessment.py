"""What the heuristic makes of a seat's view, for people to read. It meets the opponents as strangers."""

from typing import NamedTuple

from cardtable.games.holdem.betting import Public
from cardtable.games.holdem.kernels import legal
from cardtable.games.holdem.players import heuristic, outlook, reading
from cardtable.games.holdem.players.outlook import Outlook
from cardtable.games.holdem.players.strategy import HoldemStrategy
from cardtable.games.holdem.view import HoldemView
from cardtable.runtime.errors import UsageError
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Ints, WeightTree


class Assessment(NamedTuple):
    strength: float  # the chance of being ahead of every live opponent now
    positive_potential: float  # if behind, of being ahead when all the cards are out
    negative_potential: float  # if ahead, of being behind by then
    win_chance: float  # the three together
    fold_chance: float  # that everyone folds to a bet or raise
    pot_odds: float  # call / (pot + call): a call pays when the chance of winning is above it
    triple: tuple[float, float, float]  # the chances that the heuristic folds, checks or calls, and bets or raises


def assess(view: HoldemView, strategy: HoldemStrategy, seed: int = 0) -> Assessment:
    """Assess the position of the seat whose turn it is. The potentials on the flop and turn are sampled."""
    if not view.legal:
        raise UsageError("only the seat whose turn it is has a choice to assess")
    seen, triple = outlook_and_triple(view.public, view.held, strategy.policy.record(), reading.new_memory(seed))
    pot_odds = view.to_call / (view.pot + view.to_call)
    positive = seen.positive if seen.strength < 1 - 1e-9 else 0.0  # it cannot be behind
    return Assessment(
        seen.strength, positive, seen.negative, outlook.win_chance(seen), seen.fold_chance, pot_odds, triple
    )


@kernel
def outlook_and_triple(
    public: Public, held: int, policy: WeightTree, memory: Ints
) -> tuple[Outlook, tuple[float, float, float]]:
    state = reading.state_in(memory)
    reading.follow(state, public, public.mover, held, policy)
    seen = heuristic.outlook_of(state, public, policy, memory)
    own = heuristic.open_chances(heuristic.triple_for(state, policy, state.table, state.history, seen), legal(public))
    mimicked, share = heuristic.habitual_triple(state, policy), min(max(policy.grading[heuristic.MIMICRY], 0.0), 1.0)
    rest = 1 - share
    return seen, (
        rest * own[0] + share * mimicked[0],
        rest * own[1] + share * mimicked[1],
        rest * own[2] + share * mimicked[2],
    )
