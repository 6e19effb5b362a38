"""A gin bot. One is made for each game.

Debug with print(..., file=sys.stderr): standard output carries its moves.
"""

from cardtable import Action, Card, GinView, bits_of, deadwood


def deadwood_without(cards: tuple[Card, ...], discard: int) -> int:
    return deadwood(bits_of(card for card in cards if card != discard))


class Bot:
    def choose(self, view: GinView) -> int:
        """Return one of `view.legal`: a `Card` to discard, or an `Action`."""
        if Action.KNOCK in view.legal:
            return Action.KNOCK
        if len(view.hand) == 11:
            return min(view.legal, key=lambda card: deadwood_without(view.hand, card))
        if Action.TAKE in view.legal:
            with_upcard = (*view.hand, view.pile[-1])
            if min(deadwood_without(with_upcard, card) for card in view.hand) < view.deadwood - 7:
                return Action.TAKE
        return Action.STOCK if Action.STOCK in view.legal else Action.DECLINE
