"""A cribbage bot that discards for the most expected points, with the crib tables of a parameter file.

kibitz match cribbage examples/bots/crib_table.py@bundled baseline
"""

from statistics import fmean

from cardtable import CARDS, RANKS, CribbageView, Pair, Start, bits_of, show_points


class CribTable:
    def begin(self, start: Start) -> None:
        self.tables = start.parameters["policy"]["crib"] if start.parameters else None

    def choose(self, view: CribbageView) -> int:
        if view.discarding:
            return max(map(Pair, view.legal), key=lambda pair: self.hand(view, pair) + self.crib(view, pair))
        return max(view.legal, key=lambda card: self.pegging(view, card))

    def hand(self, view: CribbageView, pair: Pair) -> float:
        kept = bits_of(card for card in view.hand if card not in pair.cards)
        return fmean(show_points(kept, starter, False) for starter in range(52) if starter not in view.hand)

    def crib(self, view: CribbageView, pair: Pair) -> float:
        if not self.tables:
            return 0.0
        ranks = "".join(sorted((card.rank for card in pair.cards), key=RANKS.index))
        return float(self.tables["dealer"][ranks] if view.dealer == view.seat else -self.tables["non_dealer"][ranks])

    def pegging(self, view: CribbageView, card: int) -> tuple[int, int]:
        rank = CARDS[card].rank
        count = view.count + min(RANKS.index(rank) + 1, 10)
        pairs = bool(view.pile) and view.pile[-1].rank == rank
        return 2 * (count in (15, 31)) + 2 * pairs - (count in (5, 21)), count
