"""Opponents that the bundled parameters have never met."""

from cardtable.games.gin.players.strategy import GinPolicy
from cardtable.games.holdem.ranking import category, strength
from cardtable.games.holdem.view import HoldemView, Move
from cardtable.games.ohhell.view import OhHellView
from cardtable.players.entrants import Bundled, Entrant
from cardtable.rules.cards import Card, bits_of


class Reckless:
    """An Oh Hell player unlike any of ours: it bids for its high cards, and always plays its highest."""

    def __init__(self, _seed: int) -> None:
        pass

    def choose(self, view: OhHellView) -> int:
        if view.bidding:
            return min(view.legal, key=lambda bid: abs(bid - sum(card.rank in "JQKA" for card in view.hand)))
        return max(view.legal, key=lambda card: (card + 12) % 13)


def gin_only() -> Entrant:
    """A gin player that draws and discards as `baseline` does, and never knocks short of gin."""
    policy = GinPolicy.model_validate({"knock": {"base": -1.0}})
    return Entrant("gin-only", Bundled("gin", "heuristic", policy))


class TightAggressive:
    """A hold'em player of fixed rules: good starting hands, raised; pairs and draws, bet; the rest, folded."""

    def __init__(self, _seed: int) -> None:
        pass

    def choose(self, view: HoldemView) -> int:
        wanted = self._after_the_flop(view) if view.board else self._before_the_flop(view)
        return wanted if wanted in view.legal else Move.CALL

    @staticmethod
    def _before_the_flop(view: HoldemView) -> Move:
        low, high = sorted(map(_height, view.hand))
        points = 2 * high + low + 14 * (low == high) + 3 * (view.hand[0].suit == view.hand[1].suit) + (high - low < 3)
        raises = sum(turn.move == Move.RAISE for turn in view.turns)
        late = view.seat == view.button or len(view.live) == 2
        to_play = 19 if view.players == 2 else 27 if late else 31
        if points >= to_play + (0, 9, 14, 17)[min(raises, 3)]:
            return Move.RAISE
        invested = view.paid[view.seat] >= view.big_blind
        return Move.CALL if raises and points >= to_play + (-5 if invested else 4) else Move.FOLD

    @staticmethod
    def _after_the_flop(view: HoldemView) -> Move:
        cards, board = (*view.hand, *view.board), bits_of(view.board)
        made = category(strength(view.held | board)) - category(strength(board))
        heights, top = {_height(card) for card in cards}, max(map(_height, view.board))
        own = [_height(card) for card in view.hand]
        top_pair = made == 1 and (top in own or min(own) == max(own) > top)
        flush_draw = any(sum(card.suit == held.suit for card in cards) == 4 for held in view.hand)
        straight_draw = any(heights >= set(range(low, low + 4)) for low in range(9))
        drawing = len(view.board) < 5 and (flush_draw or straight_draw)
        raises = [turn for turn in view.turns if turn.move == Move.RAISE]
        if not view.to_call:
            continues = len(view.board) == 3 and bool(raises) and raises[-1].seat == view.seat
            return Move.RAISE if made or drawing or continues else Move.CALL
        now = sum(turn.street == view.street for turn in raises)
        if (made >= 2 and now < 3) or (top_pair and now < 2 and len(view.board) == 3):
            return Move.RAISE
        return Move.CALL if made or drawing or (len(view.board) == 3 and 12 in own) else Move.FOLD


def _height(card: Card) -> int:
    return (card + 12) % 13
