"""An Oh Hell bot. One is made for each game.

Debug with print(..., file=sys.stderr): standard output carries its moves.
"""

from cardtable import Card, OhHellView


def strength(card: Card, view: OhHellView) -> int:
    return "23456789TJQKA".index(card.rank) + 13 * (card.suit == view.trump)


class Bot:
    def choose(self, view: OhHellView) -> int:
        """Return one of `view.legal`: a number of tricks while bidding, and then a `Card`."""
        if view.bidding:
            likely = sum(card.rank == "A" or card.suit == view.trump for card in view.hand)
            return min(view.legal, key=lambda bid: abs(bid - likely))
        cards = sorted((card for card in view.hand if card in view.legal), key=lambda card: strength(card, view))
        return cards[0] if view.taken[view.seat] == view.bids[view.seat] else cards[-1]
