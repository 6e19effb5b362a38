"""Reviewing fixed-limit hold'em."""

import numpy as np

from cardtable.games.holdem.betting import Public
from cardtable.games.holdem.players import outlook, reading
from cardtable.games.holdem.players.assessment import outlook_and_triple
from cardtable.games.holdem.players.holdings import HOLDINGS
from cardtable.games.holdem.players.strategy import HoldemStrategy
from cardtable.games.holdem.ranking import strength
from cardtable.games.holdem.view import HoldemView, Move
from cardtable.rules.bits import has
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints, WeightTree
from cardtable.runtime.seeds import uniform
from stats.games.holdem.review import luck, rebuilding, words
from stats.games.holdem.review.rules_to_try import RULES_TO_TRY
from stats.games.holdem.review.searching import Acquainted
from stats.review.coach import Coach, Explanation, Unit


class HoldemCoach(Coach[HoldemView]):
    unit = Unit("big blinds", "big blinds per 100", 100)
    scope = "fixed-limit hands with plain blinds, in which the log shows the player's cards as they are dealt"
    expects_sound_play = True
    moves_a_game, ending = 7, Move.FOLD
    samples, least_cost = 60, 0.25
    graded_a_second, checked_a_second, weighed_a_second = 200, 2500, 10_000
    seats, decisions = staticmethod(rebuilding.seats), staticmethod(rebuilding.decisions)
    luck_figures, usual_worth = staticmethod(luck.luck_figures), luck.USUAL_WORTH
    rules_to_try = RULES_TO_TRY
    prospects = staticmethod(words.prospects)
    searcher: Acquainted

    def __init__(self, strategy: HoldemStrategy) -> None:
        super().__init__(strategy)
        self._informed = strategy.model_copy(update={"policy": strategy.informed_policy()})
        self.searcher, self._policy = Acquainted(strategy), self._informed.policy.record()
        self._exploits = self.searcher.knows_them

    @staticmethod
    def kind(view: HoldemView) -> str:
        return "answers to a bet" if view.to_call else "chances to bet"

    @staticmethod
    def name(view: HoldemView, move: int) -> str:
        return words.name(view, move)

    def advise(self, view: HoldemView, seed: int) -> int:
        """A search exploits its model of the opponents, so sound play is that of `heuristic`, which a league tuned."""
        return super().advise(view, seed) if self._exploits else self.usual_move(view, seed)

    def usual_move(self, view: HoldemView, seed: int) -> int:
        chances = outlook_and_triple(view.public, view.held, self._policy, reading.new_memory(seed))[1]
        return max(view.legal, key=chances.__getitem__)

    def circumstances(self, view: HoldemView) -> list[str]:
        return words.circumstances(view)

    def explain(self, view: HoldemView, played: int, better: int) -> Explanation:
        return words.explain(view, played, better, self._informed)

    def sample_hidden_hands(self, view: HoldemView, samples: int, stream: Ints) -> Ints:
        """Sample the opponents' cards.

        Each opponent's cards come from its own range, so two of them may be given the same card.
        """
        hands = np.zeros((samples, view.players), int)
        _sample_hidden_hands(view.public, view.held, self._policy, self.searcher.memory(stream), hands)
        return hands

    def hindsight(self, view: HoldemView, moves: Ints, hands: Ints) -> Floats:
        _hindsight(view.public, moves, hands, values := np.zeros((len(hands), len(moves))))
        return values


@kernel
def _sample_hidden_hands(public: Public, held: int, policy: WeightTree, memory: Ints, hands: Ints) -> None:
    state = reading.state_in(memory)
    reading.follow(state, public, public.mover, held, policy)
    outlook.prepare_draws(state, public.live & ~(1 << public.mover))
    for row in range(len(hands)):
        for seat in range(public.rules.players):
            if seat == public.mover:
                hands[row, seat] = held
            elif has(public.live, seat):
                hands[row, seat] = HOLDINGS[outlook.holding_at(state.running[seat], uniform(memory))]


@kernel
def _hindsight(public: Public, moves: Ints, hands: Ints, values: Floats) -> None:
    """Value the moves with all cards known.

    The bolder move is the better when the mover is ahead, and the worse when behind.
    """
    for row in range(len(hands)):
        mine, ahead = strength(hands[row, public.mover] | public.board), True
        for seat in range(public.rules.players):
            ahead &= not has(public.live, seat) or mine >= strength(hands[row, seat] | public.board)
        for place, move in enumerate(moves):
            values[row, place] = move if ahead else -move


COACH = HoldemCoach
