"""Oh Hell's side of the search: each sampled deal is played out, the mover by its policy and the others as clones."""

from collections.abc import Callable

from cardtable.games.ohhell import kernels
from cardtable.games.ohhell.kernels import Public, State
from cardtable.games.ohhell.players import bidding, heuristic, sampling
from cardtable.games.ohhell.players.strategy import OhHellClone, OhHellStrategy
from cardtable.games.ohhell.players.tricks import expected_tricks
from cardtable.games.ohhell.view import OhHellView
from cardtable.players.schema import stacked
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, WeightTree

_BID_RANGE = 2  # either side of the heuristic's bid
SWAPS_FIRST, SWAPS_BETWEEN = 400, 24


class OhHellSearcher:
    samples = 500
    caution = 0.3

    def __init__(self, strategy: OhHellStrategy) -> None:
        clone = strategy.clones().get(strategy.against)
        self.clone = (clone or OhHellClone()).record()
        self.policies = stacked([strategy.policy, strategy.policy_of(clone)])
        self._state = kernels.State.zeros()

    def candidates(self, view: OhHellView, _stream: Ints) -> list[int]:
        favourite = own_move(view.public, view.held, self.policies[0])
        others = [move for move in view.legal if move != favourite]
        return [favourite, *(move for move in others if not view.bidding or abs(move - favourite) <= _BID_RANGE)]

    def trials(self, view: OhHellView, stream: Ints) -> Callable[[Ints, Floats], None]:
        public, clone = view.public, self.clone
        odds, hands = sampling.play_odds(public, clone), sampling.first_deal(public, view.held, stream)
        sampling.resample(public, hands, odds, clone, SWAPS_FIRST, stream)

        def run(moves: Ints, values: Floats) -> None:
            _try_moves(public, view.held, hands, odds, clone, self.policies, self._state, moves, values, stream)

        return run


@kernel
def own_move(public: Public, hand: int, policy: WeightTree) -> int:
    allowed = kernels.legal(public, hand)
    if public.phase == kernels.BIDDING:
        return bidding.bid(public, hand, allowed, policy)
    return heuristic.play(public, hand, allowed, policy)


@kernel
def _try_moves(
    public: Public,
    hand: int,
    hands: Ints,
    odds: Floats,
    clone: WeightTree,
    policies: WeightTree,
    state: State,
    moves: Ints,
    values: Floats,
    stream: Ints,
) -> None:
    for sample in range(len(values)):
        sampling.resample(public, hands, odds, clone, as_int64(SWAPS_BETWEEN), stream)
        play_out(public, hand, hands, policies, state, moves, values[sample])


@kernel
def play_out(
    public: Public, hand: int, hands: Ints, policies: WeightTree, state: State, moves: Ints, values: Floats
) -> None:
    """Play the hand out after each move, and fill in the points that it then brings."""
    me, table = public.mover, state.public
    overtricks_count = public.rules.trick_points or public.rules.trick_penalty or public.rules.miss_penalty
    for place in range(len(moves)):
        state.public = public
        for seat in range(len(hands)):
            state.hands[seat] = hand if seat == me else hands[seat]
        _supply_bids(state, policies[1])
        kernels.apply(state, moves[place])
        while table.phase != kernels.SCORED and (table.taken[me] <= table.bids[me] or overtricks_count):
            kernels.apply(state, own_move(table, state.hands[table.mover], policies[0 if table.mover == me else 1]))
        values[place] = table.totals[me] - public.totals[me]


@kernel
def _supply_bids(state: State, policy: WeightTree) -> None:
    """Fill in the bids that a log lacks, each with what that seat's cards are worth."""
    table, players = state.public, state.public.rules.players
    for place in range(players if table.phase == kernels.PLAYING else (table.mover - table.first) % players):
        seat = (table.first + place) % players
        if table.bids[seat] == kernels.NO_BID:
            dealt = state.hands[seat]
            for move in range(table.moves):
                dealt |= as_int64(table.seats[move] == seat) << table.cards[move]
            table.bids[seat] = max(round(expected_tricks(policy.tricks, dealt, table.trump, players)), 0)
