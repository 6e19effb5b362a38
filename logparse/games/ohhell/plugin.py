"""A hand of Oh Hell, plainly described."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cardtable.games.ohhell import GAME, kernels
from cardtable.rules.cards import Card, Suit
from logparse.games.ohhell.transcript import FRAMES
from logparse.plugins.hand import Hand, Row, given, require, require_cards


@dataclass(frozen=True, kw_only=True)
class OhHellHand(Hand):
    """A hand of Oh Hell.

    `players`, `bids` and `points` go round the table in the order of play, and `leader` is a place in them.

    With a `leader`, each trick lists its cards as they were played, and points that are left out are worked out.
    Without one, each trick is in seat order, and the leader is inferred where it can be proved.
    """

    game_name = "ohhell"
    frames = FRAMES

    trump: Suit
    tricks: Sequence[Sequence[Card]]
    bids: Sequence[int | None]
    points: Sequence[int | None] | None = None
    leader: int | None = None
    turned: Card | None = None

    def rows(self, line: int) -> Iterator[Row]:
        seats = len(self.players)
        rules = replace(GAME.rules(self.rules), players=seats)
        self._check(seats)
        tricks, points, order = self.tricks, self.points or [None] * seats, None
        if self.leader is not None:
            order = [(self.leader + place) % seats for place in range(seats)]
            tricks, won = self._in_seat_order(self.leader, seats)
            due = (
                None if bid is None else kernels.points(rules.record(), bid, won[seat])
                for seat, bid in enumerate(self.bids)
            )
            points = self.points or list(due)
        cards = [int(card) for trick in tricks for card in trick]
        turned = None if self.turned is None else int(self.turned)
        yield (
            "hands",
            {"rules": GAME.describe(rules), "trump": int(self.trump), "turned": turned, "cards": cards, "order": order},
        )
        for seat, player in enumerate(self.players):
            yield "claims", {"seat": seat, "player": player, "bid": self.bids[seat], "points": points[seat]}

    def _check(self, seats: int) -> None:
        if not self.tricks:
            raise ValueError("this hand has no trick")
        lists = {"bids": self.bids, "points": self.points or self.bids}
        for what, values in (*lists.items(), *((f"cards in trick {n}", one) for n, one in enumerate(self.tricks, 1))):
            if len(values) != seats:
                raise ValueError(f"expected {seats} {what}, found {len(values)}")
        require_cards(card for trick in self.tricks for card in trick)
        require_cards(given(self.turned))
        require("a suit", [self.trump], 4)
        require("a leader", given(self.leader), seats)
        require("bids and points", given(*self.bids, *self.points or ()), 10_000)

    def _in_seat_order(self, leader: int, seats: int) -> tuple[list[list[Card]], list[int]]:
        """The tricks, and how many each seat won."""
        tricks, won = [], [0] * seats
        for trick in self.tricks:
            tricks.append([trick[(seat - leader) % seats] for seat in range(seats)])
            best = 0
            for place, card in enumerate(trick):
                best = place if kernels.beats(int(card), int(trick[best]), int(self.trump)) else best
            leader = (leader + best) % seats
            won[leader] += 1
        return tricks, won
