"""Reviewing Oh Hell."""

import numpy as np

from cardtable.games.ohhell.kernels import Public, State
from cardtable.games.ohhell.players import sampling
from cardtable.games.ohhell.players.search import SWAPS_BETWEEN, SWAPS_FIRST, OhHellSearcher, play_out
from cardtable.games.ohhell.players.strategy import OhHellStrategy
from cardtable.games.ohhell.view import OhHellView
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, WeightTree
from stats.games.ohhell.review import luck, rebuilding, words
from stats.games.ohhell.review.rules_to_try import RULES_TO_TRY
from stats.review.coach import Coach, Explanation


class OhHellCoach(Coach[OhHellView]):
    scope = "hands whose order of play is proved and whose bid is known"
    moves_a_game = 570
    allowance = 0.1  # the chain over whole deals leaves little to infer
    samples, least_cost = 120, 0.5
    graded_a_second, checked_a_second, weighed_a_second = 150, 1100, 1500
    seats, decisions = staticmethod(rebuilding.seats), staticmethod(rebuilding.decisions)
    totals = staticmethod(rebuilding.totals)
    luck_figures, usual_worth = staticmethod(luck.luck_figures), luck.USUAL_WORTH
    rules_to_try = RULES_TO_TRY
    searcher: OhHellSearcher

    def __init__(self, strategy: OhHellStrategy) -> None:
        super().__init__(strategy)
        self.searcher, self._tricks = OhHellSearcher(strategy), strategy.models.tricks.record()

    @staticmethod
    def kind(view: OhHellView) -> str:
        return "bids" if view.bidding else "cards"

    @staticmethod
    def name(view: OhHellView, move: int) -> str:
        return f"bid {move}" if view.bidding else Coach.name(view, move)

    @staticmethod
    def peeking_would_help(view: OhHellView) -> bool:
        return view.bidding or bool(view.public["taken"][view.seat] <= view.public["bids"][view.seat])

    def circumstances(self, view: OhHellView) -> list[str]:
        return words.circumstances(view)

    def explain(self, view: OhHellView, played: int, better: int) -> Explanation:
        if view.bidding:
            return words.of_bid(view, played, better, self._tricks)
        return (words.of_following if view.trick else words.of_lead)(view, played, better)

    prospects = staticmethod(words.prospects)

    def sample_hidden_hands(self, view: OhHellView, samples: int, stream: Ints) -> Ints:
        _sample_hidden_hands(
            view.public, view.held, self.searcher.clone, hands := np.empty((samples, view.players), int), stream
        )
        return hands

    def hindsight(self, view: OhHellView, moves: Ints, hands: Ints) -> Floats:
        """Value the moves with all cards known.

        A hand's outcome turns on how the rest is played, so the mover plays it both well and as the others do.
        """
        values, state, policies = np.empty((2, len(hands), len(moves))), State.zeros(), self.searcher.policies
        for players, rows in zip((policies, policies[[1, 1]]), values, strict=True):
            for cards, row in zip(hands, rows, strict=True):
                play_out(view.public, view.held, cards, players, state, moves, row)
        return values[0] + values[1]  # type: ignore[no-any-return]


@kernel
def _sample_hidden_hands(public: Public, hand: int, clone: WeightTree, samples: Ints, stream: Ints) -> None:
    odds, hands = sampling.play_odds(public, clone), sampling.first_deal(public, hand, stream)
    for row in range(len(samples)):
        sampling.resample(public, hands, odds, clone, as_int64(SWAPS_BETWEEN if row else SWAPS_FIRST), stream)
        for seat in range(len(hands)):
            samples[row, seat] = hand if seat == public.mover else hands[seat]


COACH = OhHellCoach
