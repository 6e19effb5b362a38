"""Reviewing cribbage."""

import numpy as np

from cardtable.games.cribbage.kernels import Public, pair_cards
from cardtable.games.cribbage.players import discarding, pegging
from cardtable.games.cribbage.players.search import CribbageSearcher
from cardtable.games.cribbage.players.strategy import CribbageStrategy
from cardtable.games.cribbage.scoring import copies, extended, pips, rank_points, ranks_of
from cardtable.games.cribbage.view import CribbageView
from cardtable.rules.bits import count, pick, rank_bits
from cardtable.rules.cards import DECK
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints
from cardtable.runtime.seeds import uniform
from stats.games.cribbage.review import luck, rebuilding, words
from stats.games.cribbage.review.rules_to_try import RULES_TO_TRY
from stats.review.coach import Coach, Explanation


class CribbageCoach(Coach[CribbageView]):
    scope = "hands whose discards are known"
    moves_a_game = 72
    samples, least_cost = 4, 0.3
    graded_a_second, checked_a_second, weighed_a_second = 700, 3000, 20_000
    is_a_race = True
    seats, decisions = staticmethod(rebuilding.seats), staticmethod(rebuilding.decisions)
    luck_figures, usual_worth = staticmethod(luck.luck_figures), luck.USUAL_WORTH
    rules_to_try = RULES_TO_TRY
    searcher: CribbageSearcher

    def __init__(self, strategy: CribbageStrategy) -> None:
        super().__init__(strategy)
        self.searcher, self._policy = CribbageSearcher(strategy, by_points=True), strategy.policy.record()

    @staticmethod
    def kind(view: CribbageView) -> str:
        return "discards" if view.discarding else "plays"

    @staticmethod
    def alike(view: CribbageView, move: int, other: int) -> bool:
        return move == other if view.discarding else move % 13 == other % 13

    def circumstances(self, view: CribbageView) -> list[str]:
        return words.circumstances(view)

    def explain(self, view: CribbageView, played: int, better: int) -> Explanation:
        if view.discarding:
            return words.of_discard(view, int(played), int(better), self._policy["crib"])
        return words.of_play(view, int(played), int(better))

    def sample_hidden_hands(self, view: CribbageView, samples: int, stream: Ints) -> Ints:
        """Sample the opponent's cards. Before the cut, the opponent's hand is all six cards."""
        hands = np.full((samples, 2), view.held)
        if view.discarding:
            _deal_six(DECK & ~view.held, hands[:, 1 - view.seat], stream)
        else:
            groups, chances = self.searcher.hidden(view)
            unseen = pegging.unseen_cards(view.public, view.held, view.laid)
            _deal_groups(unseen, groups, chances.sum(axis=0).cumsum(), hands[:, 1 - view.seat], stream)
        return hands

    def hindsight(self, view: CribbageView, moves: Ints, hands: Ints) -> Floats:
        _hindsight(view.public, moves, hands, values := np.zeros((len(hands), len(moves))))
        return values


@kernel
def _deal_six(unseen: int, hands: Ints, stream: Ints) -> None:
    for row in range(len(hands)):
        hands[row] = 0
        for _ in range(6):
            hands[row] |= 1 << pick(stream, unseen & ~hands[row])


@kernel
def _deal_groups(unseen: int, groups: Ints, running: Floats, hands: Ints, stream: Ints) -> None:
    for row in range(len(hands)):
        place, drawn, hands[row] = 0, uniform(stream), 0
        while running[place] < drawn and place + 1 < len(groups):
            place += 1
        for rank in range(13):
            for _ in range(copies(groups[place], rank)):
                hands[row] |= 1 << pick(stream, unseen & ~hands[row] & rank_bits(rank))


@kernel
def _hindsight(public: Public, moves: Ints, hands: Ints, values: Floats) -> None:
    """Value the moves with all cards known.

    A discard is worth its points with the pair that they can best spare, and a card its worst reply.
    """
    for row in range(len(hands)):
        theirs, spare = hands[row, 1 - public.mover], 0
        if count(theirs) == 6:
            spare = discarding.pairs_in(theirs)[discarding.bare_scores(theirs).argmax()]
        for place, move in enumerate(moves):
            if spare:
                sign = 1 if public.mover == public.dealer else -1
                values[row, place] = sign * rank_points(ranks_of(pair_cards(move) | spare))
            else:
                line, total = extended(public.line, move % 13), public.count + pips(move % 13)
                values[row, place] = -pegging.best_points(line, total, ranks_of(theirs))


COACH = CribbageCoach
