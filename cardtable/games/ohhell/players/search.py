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
_EVIDENCE, _WEIGHED = 1, 2  # in the memory: log odds for the baseline's rule, and the last hand that added to them
_CARDS_LEFT, _ENOUGH_EVIDENCE = 4, 3


class OhHellSearcher:
    """It expects the file's clone, until a game's hands show that the baseline's rule fits its opponents better."""

    samples = 500
    caution = 0.3
    memory_size = 3

    def __init__(self, strategy: OhHellStrategy) -> None:
        clones = [strategy.clones().get(name) for name in (strategy.against, "baseline")]
        self._clones = [(clone or OhHellClone()).record() for clone in clones]
        self._policies = [stacked([strategy.policy, strategy.policy_of(clone)]) for clone in clones]
        self.clone, self.policies = self._clones[0], self._policies[0]
        self._state = kernels.State.zeros()

    def finish(self, _view: OhHellView, memory: Ints) -> None:
        memory[_EVIDENCE:] = 0

    def candidates(self, view: OhHellView, _stream: Ints) -> list[int]:
        favourite = own_move(view.public, view.held, self.policies[0])
        others = [move for move in view.legal if move != favourite]
        return [favourite, *(move for move in others if not view.bidding or abs(move - favourite) <= _BID_RANGE)]

    def trials(self, view: OhHellView, stream: Ints) -> Callable[[Ints, Floats], None]:
        expected = self._expected(view, stream)
        public, clone, policies = view.public, self._clones[expected], self._policies[expected]
        odds, hands = _sampled(view, clone, stream)

        def run(moves: Ints, values: Floats) -> None:
            _try_moves(public, view.held, hands, odds, clone, policies, self._state, moves, values, stream)

        return run

    def _expected(self, view: OhHellView, memory: Ints) -> int:
        """Which clone to expect. They are compared once in a hand, when few cards are still hidden."""
        if len(memory) < self.memory_size:
            return 0
        if not view.bidding and len(view.hand) <= min(_CARDS_LEFT, view.size - 2) and memory[_WEIGHED] != view.number:
            first, second = (sampling.fit(view.public, *_sampled(view, one, memory), one) for one in self._clones)
            memory[_EVIDENCE], memory[_WEIGHED] = memory[_EVIDENCE] + round(second - first), view.number
        return int(memory[_EVIDENCE] > _ENOUGH_EVIDENCE)


def _sampled(view: OhHellView, clone: WeightTree, stream: Ints) -> tuple[Floats, Ints]:
    """The clone's odds for the plays so far, and a deal that explains them."""
    odds, hands = sampling.play_odds(view.public, clone), sampling.first_deal(view.public, view.held, stream)
    sampling.resample(view.public, hands, odds, clone, SWAPS_FIRST, stream)
    return odds, hands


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
