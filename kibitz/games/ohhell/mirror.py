"""Mirroring Oh Hell. Another seat's hand is the cards that it has played, so all are known by the end."""

from collections.abc import Mapping
from functools import partial

from cardtable.games.ohhell import kernels
from cardtable.games.ohhell.table import OhHellTable
from cardtable.rules.cards import DECK, ONE_SUIT, Card, bits_of
from kibitz.live.mirror import Asking, Mirror, located
from reports.replayer.scene import who

_SUIT_SETS = [sum(ONE_SUIT << 13 * suit for suit in range(4) if chosen >> suit & 1) for chosen in range(16)]


class OhHellMirror(Mirror[OhHellTable]):
    def hand(self) -> Asking[bool]:
        size = int(self.table.public["size"])
        self._first = yield from self.seat(f"A hand of {size}. Who bids first?", self.table.to_move)
        mine = bits_of((yield from self.cards("Your cards", size, lambda *_: None)))
        self._turned: Card | None = None
        if self.table.public["trump"] != kernels.NO_TRUMPS:
            (self._turned,) = yield from self.cards(
                "The card turned for trumps", 1, lambda card, _: located(card, {"is in your hand": mine})
            )
        self._hands = dict.fromkeys(self.others, 0) | {self.me: mine}
        self.table = self.replayed()
        while not self.ended(self.table):
            self.moves.append((yield from (self.own_move() if self.table.to_move == self.me else self._their_move())))
            self.table.play(self.moves[-1])
        self.table = self.replayed()
        return True

    def _their_move(self) -> Asking[int]:
        seat = self.table.to_move
        if self.table.public["phase"] == kernels.BIDDING:
            bids = {bid: f"Bids {bid}" for bid in self.table.legal_moves()}
            return (yield from self.their_move(f"What does {who(seat)} bid?", bids))
        card = yield from self.card(f"What does {who(seat)} play?", partial(self._objection, seat), turn=seat)
        assert isinstance(card, Card)
        self._hands[seat] |= 1 << card
        self.table.state["hands"][seat] = 1 << card
        return int(card)

    def _objection(self, seat: int, card: Card) -> str | None:
        public = self.table.public
        places = {
            "has been played already": public["played"],
            "is in your hand": self._hands[self.me],
            "was turned for trumps": 1 << int(public["turned"]),
            f"cannot be with {who(seat)}, who has failed to follow that suit": public["voids"][seat],
        }
        if place := located(card, places):
            return place
        voids = public["voids"].tolist()
        if not kernels.leading(public) and card.suit != public["led"]:
            voids[seat] |= ONE_SUIT << 13 * int(public["led"])
        unseen = DECK & ~(sum(self._hands.values()) | 1 << int(public["turned"]) | 1 << card)
        left = {other: int(public["size"]) - self._hands[other].bit_count() - (other == seat) for other in self.others}
        for suits in _SUIT_SETS:
            confined = sum(cards for other, cards in left.items() if voids[other] | suits == DECK)
            if confined > (unseen & suits).bit_count():
                return f"cannot be played by {who(seat)}: the unseen cards would not fit the suits that players lack"
        return None

    def stack(self, table: OhHellTable) -> tuple[Mapping[str, object], Mapping[int, int]]:
        public, players, first = table.public, len(self.names), self._first
        if (turned := self._turned) is not None:
            public["turned"], public["trump"] = turned, turned.suit
        public["first"] = public["mover"] = first
        for seat, cards in self._hands.items():
            table.state["hands"][seat] = cards
        order = tuple((first + place) % players for place in range(players))
        return {
            "trump": None if turned is None else turned.suit,
            "turned": turned,
            "leader": first,
            "order": order,
        }, self._hands
