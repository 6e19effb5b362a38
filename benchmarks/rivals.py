"""Opponents that the bundled parameters have never met."""

from cardtable.games.gin.players.strategy import GinPolicy
from cardtable.games.ohhell.view import OhHellView
from cardtable.players.entrants import Bundled, Entrant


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
