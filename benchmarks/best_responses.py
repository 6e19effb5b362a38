"""Players that know their opponents' strategy, and so show how much a bundled player gives away."""

from functools import cache

import numpy as np

from cardtable.games.holdem import kernels as holdem
from cardtable.games.holdem.betting import Public
from cardtable.games.holdem.players import reading
from cardtable.games.holdem.players.assessment import outlook_and_triple
from cardtable.games.holdem.ranking import strength
from cardtable.games.holdem.view import HoldemView, Move
from cardtable.games.ohhell.view import OhHellView
from cardtable.players.parameters import Parameters
from cardtable.rules.cards import DECK, bits_of, members
from cardtable.runtime.records import Floats

_HOLDINGS, _RUN_OUTS = 120, 8


class BestOneCardBids:
    """The bid with the most points to expect in a one-card hand against three of `baseline`, by counting every deal."""

    def __init__(self, _seed: int) -> None:
        pass

    def choose(self, view: OhHellView) -> int:
        if len(view.legal) == 1:
            return view.legal[0]
        assert view.turned is not None
        earlier = tuple(view.bids[(view.first + place) % 4] for place in range((view.seat - view.first) % 4))
        mine = view.hand[0] % 13 + 13 * (view.hand[0].suit != view.trump)
        chance = _one_card_chance(mine, view.turned % 13, earlier)
        return int(11 * chance > 10 * (1 - chance))


@cache
def _one_card_chance(mine: int, turned: int, earlier: tuple[int, ...]) -> float:
    """Trumps are the first suit. `baseline` bids 1 with a trump or an ace."""
    deck = np.setdiff1d(np.arange(52), [mine, turned])
    others = np.stack(np.meshgrid(deck, deck, deck), axis=-1).reshape(-1, 3)
    possible = (others != np.roll(others, 1, axis=1)).all(axis=1)
    possible &= (((others < 13) | (others % 13 == 0))[:, : len(earlier)] == earlier).all(axis=1)
    cards = np.insert(others[possible], len(earlier), mine, axis=1)
    power = (cards + 12) % 13 + 13 * (cards // 13 == cards[:, :1] // 13) + 26 * (cards < 13)
    return float(np.mean(power.argmax(axis=1) == len(earlier)))


class LocalBestResponse:
    """Lisy and Bowling's local best response to `heuristic` with no learning, heads-up.

    It tracks a sample of the opponent's range exactly, and makes the best move as if both would then check and call.
    """

    def __init__(self, seed: int) -> None:
        self._random, self._policy = np.random.default_rng(seed), Parameters.load()["holdem"].policy.record()
        self._followed, self._holdings, self._weights = 0, list[int](), np.zeros(0)

    def finish(self, _view: HoldemView) -> None:
        self._followed, self._holdings = 0, []

    def choose(self, view: HoldemView) -> int:
        unseen, moves = members(DECK & ~view.held), [int(turn.move) for turn in view.turns]
        if not self._holdings:
            self._holdings = [bits_of(self._random.choice(unseen, 2, False).tolist()) for _ in range(_HOLDINGS)]
            self._weights = np.ones(_HOLDINGS)
        board = bits_of(view.board)
        self._weights *= [not holding & board for holding in self._holdings]
        for place in range(self._followed, len(moves)):
            if view.turns[place].seat != view.seat:
                self._weights *= self._chances(view, moves[:place])[:, moves[place]] + 1e-4
        self._followed = len(moves)
        wins = np.array([self._wins(view.held, holding, board) for holding in self._holdings])
        chance, pot, owed = np.average(wins, weights=self._weights), view.pot, view.to_call
        values = {Move.FOLD: 0.0, Move.CALL: chance * pot - (1 - chance) * owed}
        if view.to_raise:
            staying = self._weights * (1 - self._chances(view, [*moves, Move.RAISE])[:, Move.FOLD])
            shown = wins * (pot + view.to_raise - owed) - (1 - wins) * view.to_raise
            values[Move.RAISE] = ((self._weights - staying).sum() * pot + staying @ shown) / self._weights.sum()
        return max(view.legal, key=lambda move: values[Move(move)])

    def _chances(self, view: HoldemView, moves: list[int]) -> Floats:
        """For each holding, the chances of the opponent's three moves after those."""
        table: Public = view.public.copy()
        holdem.start(table, view.button)
        for move in moves:
            holdem.bet(table, int(move))
        table["cards"], table["board"] = (
            view.public["cards"],
            bits_of(view.board[: holdem.BOARD_SIZES[table["street"]]]),
        )
        chances = np.zeros((_HOLDINGS, 3))
        for place in np.flatnonzero(self._weights > 1e-3 * self._weights.max()):
            chances[place] = outlook_and_triple(table, self._holdings[place], self._policy, reading.new_memory(0))[1]
        return chances

    def _wins(self, mine: int, theirs: int, board: int) -> float:
        unseen, to_come = members(DECK & ~(mine | theirs | board)), 5 - board.bit_count()
        run_outs = self._random.random((_RUN_OUTS if to_come else 1, len(unseen))).argsort()[:, :to_come]
        boards = [board | bits_of(unseen[place] for place in places) for places in run_outs]
        return float(np.mean([(np.sign(strength(mine | one) - strength(theirs | one)) + 1) / 2 for one in boards]))
