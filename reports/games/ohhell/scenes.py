"""Oh Hell in pictures."""

from collections.abc import Container, Iterable, Iterator

from cardtable.games.ohhell.events import Bid, Deal, Play, Score, Trick
from cardtable.rules.cards import Card
from cardtable.rules.events import Event
from cardtable.runtime.wording import counted
from reports.replayer.builder import SceneBuilder
from reports.replayer.scene import Entry, Frame, Group, Pile, Place, Scene, faces, spelt, who

_ALTERNATING = (0, 1, 3, 2)  # each suit's place in a hand, so that black and red take turns


class OhHellScenes(SceneBuilder):
    frame_events = (Bid, Play, Trick)
    _unbid: Container[tuple[int, int]] = ()  # the hands and seats whose bids the log does not give
    _unscored: Container[tuple[int, int]] = ()

    def frames(self, events: Iterable[Event]) -> Iterator[Frame]:
        events = list(events)
        scores = [event for event in events if isinstance(event, Score)]
        self._unscored = {(score.hand_id, score.seat) for score in scores if score.points is None}
        whole = {event.hand_id for event in events if isinstance(event, Deal)}
        bid = {(event.hand_id, event.seat) for event in events if isinstance(event, Bid)}
        self._unbid = {(score.hand_id, score.seat) for score in scores if score.hand_id in whole} - bid
        return super().frames(events)

    def dealt(self) -> int:
        return self._deal.size or 0

    def see(self, event: Event) -> str | None:
        match event:
            case Deal():
                self._deal = event
                self._bids: dict[int, int] = {}
                self._taken = [0] * len(event.order)
                self._trick: dict[int, Card] = {}
                self._winner: int | None = None
                dealt = "" if event.size is None else f": {counted(event.size, 'card')} each"
                return f"Hand {self.number}{dealt}" + f", and [{event.trump}] are trumps" * (event.trump is not None)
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
        verdict = {None: "", True: ": exact", False: ": missed"}[score.exact]
        self._taken[seat] = score.tricks or self._taken[seat]
        self.sheet.append(
            Entry(
                who(seat),
                "?" if score.points is None else f"{score.points:+}",
                [(f"Bid {bid}, took {tricks}{verdict}", points)],
            )
        )
        return f"{who(seat)} bid {bid}, took {tricks} and scores {points}"

    def scene(self) -> Scene:
        deal = self._deal
        unknown = [seat for seat in self.seats if (deal.hand_id, seat) in self._unbid]
        bids = {**dict.fromkeys(unknown, "?"), **{seat: str(bid) for seat, bid in self._bids.items()}}
        places = [
            Place(
                self.names[seat],
                "?" if (deal.hand_id, seat) in self._unscored else str(self.totals[seat]),
                [Group(self.holding(seat, self._order))],
                f"bid {bids[seat]}, took {self._taken[seat]}" if seat in bids else "",
                "Dealer" if seat == deal.order[-1] else "",
            )
            for seat in self.seats
        ]
        tricks = "the tricks" if deal.size is None else counted(deal.size, "trick")
        bid = (
            f"{tricks}, {counted(len(unknown), 'bid')} not logged"
            if unknown
            else f"{sum(self._bids.values())} bid for {tricks}"
        )
        return Scene(
            [f"Hand {self.number}", "No trumps" if deal.trump is None else f"Trumps [{deal.trump}]", bid],
            places,
            [] if deal.turned is None else [Pile("trumps", "Trumps", faces([deal.turned]))],
            list(self.sheet),
            self.actor,
            trick=[(seat, str(card)) for seat, card in self._trick.items()],
            winning=str(self._trick[self._winner]) if self._winner in self._trick else None,
        )

    def _order(self, card: Card) -> tuple[int, int]:
        """A card's place in a hand: trumps last, and the ace high."""
        return (_ALTERNATING[card.suit] - _ALTERNATING[self._deal.trump or 0] - 1) % 4, (card + 12) % 13


def _or_unknown(number: int | None) -> str:
    return "?" if number is None else str(number)


SCENE_BUILDER = OhHellScenes
