"""Oh Hell in pictures."""

from cardtable.games.cards import Card
from cardtable.games.events import Event
from cardtable.games.ohhell.events import Bid, Deal, Play, Score, Trick
from reports.cards.scene import Entry, Group, Pile, Place, Scene, faces, spelt, who
from reports.cards.stage import Stage
from stats.wording import counted

_ALTERNATING = (0, 1, 3, 2)  # each suit's place in a hand, so that black and red take turns


class OhHellStage(Stage):
    beats = (Bid, Play, Trick)

    def dealt(self) -> int:
        return self._deal.size

    def see(self, event: Event) -> str | None:
        match event:
            case Deal():
                self._deal = event
                self._bids: dict[int, int] = {}
                self._taken = [0] * len(event.order)
                self._trick: dict[int, Card] = {}
                self._winner: int | None = None
                return f"Hand {self.number}: {counted(event.size, 'card')} each, and [{event.trump}] are trumps"
            case Bid(seat=seat):
                self._bids[seat] = event.bid
                return f"{who(seat)} bids {event.bid}"
            case Play(seat=seat):
                if seat in self._trick:
                    self._trick, self._winner = {}, None
                self._trick[seat] = event.card
                self.give_up(seat, event.card)
                return f"{who(seat)} {'leads' if event.position == 0 else 'plays'} {spelt(event.card)}"
            case Trick(winner=int(winner)):
                self._winner = winner
                self._taken[winner] += 1
                return f"{who(winner)} takes trick {event.trick}"
            case Score():
                return self._score(event)
        return None

    def _score(self, score: Score) -> str:
        seat, self.ended = score.seat, True
        self.totals[seat] += score.points or 0
        bid, tricks, points = (_or_unknown(number) for number in (self._bids.get(seat), score.tricks, score.points))
        verdict = "" if "?" in bid + tricks else ": exact" if bid == tricks else ": missed"
        self.sheet.append(Entry(who(seat), f"+{points}", [(f"Bid {bid}, took {tricks}{verdict}", points)]))
        return f"{who(seat)} bid {bid}, took {tricks} and scores {points}"

    def scene(self) -> Scene:
        deal = self._deal
        places = [
            Place(
                self.names[seat],
                str(self.totals[seat]),
                [Group(self.holding(seat, self._order))],
                f"bid {self._bids[seat]}, took {self._taken[seat]}" if seat in self._bids else "",
                "Dealer" if seat == deal.order[-1] else "",
            )
            for seat in self.seats
        ]
        bid = f"{sum(self._bids.values())} bid for {counted(deal.size, 'trick')}"
        return Scene(
            [f"Hand {self.number}", f"Trumps [{deal.trump}]", bid],
            places,
            [] if deal.turned is None else [Pile("trumps", "Trumps", faces([deal.turned]))],
            list(self.sheet),
            self.actor,
            trick=[(seat, str(card)) for seat, card in self._trick.items()],
            winning=str(self._trick[self._winner]) if self._winner in self._trick else None,
        )

    def _order(self, card: Card) -> tuple[int, int]:
        """Trumps last, and the ace high."""
        return (_ALTERNATING[card.suit] - _ALTERNATING[self._deal.trump] - 1) % 4, (card + 12) % 13


def _or_unknown(number: int | None) -> str:
    return "?" if number is None else str(number)


STAGE = OhHellStage
