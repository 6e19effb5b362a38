"""Cribbage's side of the search. Every move is valued by the chance of then winning the game."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cardtable.games.cribbage.kernels import REMEMBERED, Public
from cardtable.games.cribbage.players import discarding, peg_search, pegging
from cardtable.games.cribbage.players.board import POINT, board_for, level_board
from cardtable.games.cribbage.players.discard_search import discard_chances
from cardtable.games.cribbage.players.inference import hidden_hands, likelihood
from cardtable.games.cribbage.players.strategy import CribbageStrategy
from cardtable.games.cribbage.rules import STANDARD
from cardtable.games.cribbage.scoring import ranks_of
from cardtable.games.cribbage.view import CribbageView
from cardtable.players.schema import POOLED
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints

HANDS_A_SAMPLE = 100
_DISCARDS_TRIED = 6
_MOST_CLONES = 3
_MOST_AT_ONCE = 24  # samples in one search, for the sake of memory


class CribbageSearcher:
    """Cribbage's `Searcher`.

    The opponent is taken to peg in one of a few styles: the play model's, or a clone's. Their cards show which.

    With `by_points`, a move's value is the points that it leads to, less the opponent's, whatever the board says.
    """

    samples = 6
    caution = 0.0

    def __init__(self, strategy: CribbageStrategy, by_points: bool = False) -> None:
        self._by_points = by_points
        named = [name for name in strategy.clones() if name != POOLED]
        named.sort(key=lambda name: (name != strategy.against, -strategy.opponents[name].hands))
        named = named[:_MOST_CLONES]
        styles = [strategy.models.play, *(strategy.clones()[name].pegging for name in named)]
        self._styles = np.array([style.record() for style in styles])
        self._expected = np.array([1.0, *(1 + len(styles) * (name == strategy.against) for name in named)])
        self._policy, self._models = strategy.policy.record(), strategy.models.record()

    def candidates(self, view: CribbageView, _stream: Ints) -> list[int]:
        if view.discarding:
            discard_scores = discarding.discard_scores(view.held, view.seat == view.dealer, self._policy)
            return [view.legal[place] for place in np.argsort(-discard_scores, kind="stable")[:_DISCARDS_TRIED]]
        favourite = pegging.best_rank(view.public, view.held, view.laid, self._policy)
        return sorted({card % 13: card for card in view.legal}.values(), key=lambda card: card % 13 != favourite)

    def trials(self, view: CribbageView, stream: Ints) -> Callable[[Ints, Floats], None]:
        if not self._by_points:
            return self._trials(view, board_for(view.target), stream)
        public = view.public.copy()
        public["totals"], public["rules"]["target"] = 0, STANDARD.target  # out of one hand's reach
        run = self._trials(replace(view, public=public), level_board(STANDARD.target), stream)

        def in_points(moves: Ints, values: Floats) -> None:
            run(moves, values)
            values[:] = (values - 0.5) / POINT

        return in_points

    def hidden(self, view: CribbageView) -> tuple[Ints, Floats]:
        """In the play, the ranks that the opponent may hold, and their chances by style."""
        groups, chances = hidden_hands(view.public, view.held, view.laid, self._models["kept"], self._styles)
        chances *= (self._expected * _style_likelihoods(view.public, self._styles))[:, None]
        return groups, chances / chances.sum()

    def _trials(self, view: CribbageView, board: Floats, stream: Ints) -> Callable[[Ints, Floats], None]:
        public, hand, laying = view.public, view.held, self._models["laid"]

        def discard(moves: Ints, values: Floats) -> None:
            tried = moves[: len(moves) * bool(len(values))]
            values[:, : len(tried)] = discard_chances(public, hand, tried, laying, self._policy["keep"], board)

        if view.discarding:
            return discard
        groups, chances = self.hidden(view)

        def peg(moves: Ints, values: Floats) -> None:
            for some in np.split(values, range(_MOST_AT_ONCE, len(values), _MOST_AT_ONCE)):
                guesses = peg_search.Guess.array(HANDS_A_SAMPLE * len(some))
                branches = peg_search.Branch.array(len(guesses) * _branches_a_guess(len(view.hand)))
                peg_search.guess_hands(public, hand, view.laid, groups, chances, laying, guesses, stream)
                found = peg_search.peg_chances(public, hand, moves, guesses, self._styles, board, branches)
                some[:] = found.reshape(HANDS_A_SAMPLE, len(some), len(moves)).mean(axis=0)

        return peg


def _branches_a_guess(cards: int) -> int:
    return cards * (1 + _branches_a_guess(cards - 1)) if cards > 1 else 0


@kernel
def _style_likelihoods(public: Public, styles: Floats) -> Floats:
    """By style, the likelihood of the opponent's pegging in the hands before this one."""
    seat, chances = 1 - public.mover, np.ones(len(styles))
    for age in range(1, min(public.number, REMEMBERED)):
        ranks = ranks_of(public.shown[age, 1 * ((public.dealer + age) % 2 == seat)])
        for style in range(len(styles)):
            chances[style] *= likelihood(public, age, as_int64(8), seat, ranks, styles[style])
    return chances
