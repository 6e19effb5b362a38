"""Oh Hell's side of the search: each sampled deal is played out, the mover by its policy and the others as clones."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cardtable.games.jit import Floats, Ints, Record, kernel, new_record, wide
from cardtable.games.ohhell import kernels
from cardtable.games.ohhell.view import OhHellView
from cardtable.players.ohhell import heuristic, sampling
from cardtable.players.ohhell.strategy import OhHellClone, OhHellStrategy

_BID_RANGE = 2  # either side of the heuristic's bid
_SWAPS_FIRST, _SWAPS_BETWEEN = 400, 24


class OhHellSearcher:
    samples = 500
    caution = 0.3

    def __init__(self, strategy: OhHellStrategy) -> None:
        clone = strategy.clones().get(strategy.against)
        self._clone = (clone or OhHellClone()).record()
        self._policies = np.array([strategy.policy.record(), strategy.policy_of(clone).record()])
        self._state = new_record(kernels.STATE)

    def candidates(self, view: OhHellView, _stream: Ints) -> list[int]:
        favourite = _own_move(view.public, view.held, self._policies[0])
        others = [move for move in view.legal if move != favourite]
        return [favourite, *(move for move in others if not view.bidding or abs(move - favourite) <= _BID_RANGE)]

    def trials(self, view: OhHellView, stream: Ints) -> Callable[[Ints, Floats], None]:
        public, clone = view.public, self._clone
        odds, hands = sampling.play_odds(public, clone), sampling.first_deal(public, view.held, stream)
        sampling.stir(public, hands, odds, clone, _SWAPS_FIRST, stream)

        def run(moves: Ints, values: Floats) -> None:
            _try_moves(public, view.held, hands, odds, clone, self._policies, self._state, moves, values, stream)

        return run


@kernel
def _own_move(public: Record, hand: int, policy: Record) -> int:
    allowed = kernels.legal(public, hand)
    if public.phase == kernels.BIDDING:
        return heuristic.bid(public, hand, allowed, policy)
    return heuristic.play(public, hand, allowed, policy)


@kernel
def _try_moves(
    public: Record,
    hand: int,
    hands: Ints,
    odds: Floats,
    clone: Record,
    policies: Any,
    state: Record,
    moves: Ints,
    values: Floats,
    stream: Ints,
) -> None:
    """A move's value is the points that the hand then brings."""
    me, table = public.mover, state.public
    for sample in range(len(values)):
        sampling.stir(public, hands, odds, clone, wide(_SWAPS_BETWEEN), stream)
        for place in range(len(moves)):
            state.public = public
            for seat in range(len(hands)):
                state.hands[seat] = hand if seat == me else hands[seat]
            kernels.apply(state, moves[place])
            while table.phase != kernels.SCORED and (table.taken[me] <= table.bids[me] or table.rules.trick_points):
                kernels.apply(
                    state, _own_move(table, state.hands[table.mover], policies[0 if table.mover == me else 1])
                )
            values[sample, place] = table.totals[me] - public.totals[me]
