"""Reviewing gin."""

import numpy as np

from cardtable.games.gin import kernels
from cardtable.games.gin.kernels import Public
from cardtable.games.gin.melds import deadwood, would_meld
from cardtable.games.gin.players import sampling
from cardtable.games.gin.players.inference import hand_chances, unknown_cards
from cardtable.games.gin.players.search import SWAPS_BETWEEN, SWAPS_FIRST, GinSearcher
from cardtable.games.gin.players.strategy import GinStrategy
from cardtable.games.gin.view import Action, GinView
from cardtable.rules.cards import members
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, WeightTree
from cardtable.runtime.workers import Workers
from logparse.tables import EventTables
from stats.games.gin.review import advice_by_simulation, advice_in_logs, luck, rebuilding, words
from stats.games.gin.review.rules_to_try import RULES_TO_TRY
from stats.review.advice import ClaimResult
from stats.review.coach import Coach, Explanation

_KINDS = {kernels.DISCARDING: "discards", kernels.KNOCKING: "knocks"}
_UNLIKE_THE_MODEL = 0.1  # the chance that the opponent's moves tell nothing
_NAMES = {Action.TAKE: "take the upcard", Action.STOCK: "draw from the stock", Action.PLAY_ON: "play on"}


class GinCoach(Coach[GinView]):
    scope = "hands in which the player moved"
    moves_a_game = 200
    samples, least_cost = 150, 1.0
    graded_a_second, checked_a_second, weighed_a_second = 200, 4000, 20_000
    ending, is_a_race, winner_takes_all = Action.KNOCK, True, True
    seats, totals = staticmethod(rebuilding.seats), staticmethod(rebuilding.totals)
    decisions = staticmethod(rebuilding.decisions)
    luck_figures, usual_worth = staticmethod(luck.luck_figures), luck.USUAL_WORTH
    rules_to_try = RULES_TO_TRY
    prospects = staticmethod(words.prospects)

    def __init__(self, strategy: GinStrategy) -> None:
        super().__init__(strategy)
        self.searcher, self._models = GinSearcher(strategy, by_points=True), strategy.models.record()

    @staticmethod
    def kind(view: GinView) -> str:
        return _KINDS.get(view.public["phase"], "draws")

    @staticmethod
    def name(view: GinView, move: int) -> str:
        return _NAMES.get(move) or Coach.name(view, move)  # type: ignore[call-overload]

    @staticmethod
    def peeking_would_help(view: GinView) -> bool:
        return view.public["phase"] in _KINDS

    @staticmethod
    def advice(
        tables: EventTables, rules: str, strategy: GinStrategy, seconds: float, seed: int, workers: Workers
    ) -> list[ClaimResult]:
        return [
            *advice_by_simulation.rulings(rules, strategy, seconds, seed, workers),
            *advice_in_logs.rulings(tables, strategy),
        ]

    def circumstances(self, view: GinView) -> list[str]:
        return words.circumstances(view)

    def explain(self, view: GinView, played: int, better: int) -> Explanation:
        tell = {"discards": words.of_discard, "knocks": words.of_knock, "draws": words.of_draw}[self.kind(view)]
        return tell(view, int(played), int(better), self._models)

    def sample_hidden_hands(self, view: GinView, samples: int, stream: Ints) -> Ints:
        _sample_hidden_hands(view.public, view.held, self._models, hands := np.empty((samples, 2), int), stream)
        return hands

    def card_chances(self, view: GinView, samples: int, stream: Ints) -> Floats:
        """The samples take it as sure that the opponent plays as modelled, which makes some cards seem certain.

        Allowing for one who does not, only a card that was picked up is.
        """
        chances = super().card_chances(view, samples, stream)
        unknown = list(members(unknown_cards(view.public, view.held)))
        theirs = chances[1 - view.seat]
        theirs[unknown] += _UNLIKE_THE_MODEL * (theirs[unknown].mean() - theirs[unknown])
        return chances

    def hindsight(self, view: GinView, moves: Ints, hands: Ints) -> Floats:
        _hindsight(view.public, moves, hands, values := np.zeros((len(hands), len(moves))))
        return values


@kernel
def _sample_hidden_hands(public: Public, hand: int, models: WeightTree, samples: Ints, stream: Ints) -> None:
    evidence, odds = sampling.evidence_of(public, hand), sampling.log_odds(hand_chances(public, hand, models.hand))
    theirs = sampling.first_hand(evidence, stream)
    for row in range(len(samples)):
        swaps = as_int64(SWAPS_BETWEEN if row else SWAPS_FIRST)
        theirs = sampling.resample(evidence, theirs, odds, models.whole_hand[:], swaps, stream)
        samples[row, public.mover], samples[row, 1 - public.mover] = hand, theirs


@kernel
def _hindsight(public: Public, moves: Ints, hands: Ints, values: Floats) -> None:
    """Value the moves with all cards known.

    A discard is bad if it melds with their cards, and a knock if they have as little deadwood.
    """
    for row in range(len(hands)):
        mine, theirs = hands[row, public.mover], hands[row, 1 - public.mover]
        for place, move in enumerate(moves):
            if move < 52:
                values[row, place] = -(would_meld(theirs) >> move & 1)
            elif move == kernels.KNOCK:
                values[row, place] = 1 - 2 * (0 < deadwood(mine) >= deadwood(theirs))


COACH = GinCoach
