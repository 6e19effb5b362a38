"""A cribbage bot. One is made for each game.

Debug with print(..., file=sys.stderr): standard output carries its moves.
"""

from itertools import combinations

from cardtable import RANKS, Card, CribbageView, Pair


def pips(card: Card) -> int:
    return min(RANKS.index(card.rank) + 1, 10)


def fifteens_and_pairs(cards: list[Card]) -> int:
    fifteens = sum(sum(map(pips, some)) == 15 for size in (2, 3, 4) for some in combinations(cards, size))
    return fifteens + sum(one.rank == other.rank for one, other in combinations(cards, 2))


class Bot:
    def choose(self, view: CribbageView) -> int:
        """Return one of `view.legal`: a `Pair` of cards for the crib, and then a `Card`."""
        if view.discarding:
            kept = max(map(list, combinations(view.hand, 4)), key=fifteens_and_pairs)
            return Pair.of(*(card for card in view.hand if card not in kept))
        cards = [card for card in view.hand if card in view.legal]
        return max(cards, key=lambda card: (view.count + pips(card) in (15, 31), pips(card)))
