"""Mirroring gin. Until the cards are shown, the opponent's hand at the table is just their pickups."""

from collections.abc import Mapping

from cardtable.games.gin import kernels, melds
from cardtable.games.gin.table import GinTable
from cardtable.games.gin.view import Action
from cardtable.rules.cards import Card, bits_of, members
from kibitz.live.asking import Choice
from kibitz.live.mirror import NOT_SHOWN, Asking, Mirror, fork, located
from reports.replayer.scene import spelt, who

_HAND = 10
_KNOCKS = Choice("knock", "Knocks or goes gin")


class GinMirror(Mirror[GinTable]):
    caveat = (
        "The opponent's cards are as seen, but not when each came to hand: "
        "those thrown first are written as held first."
    )

    def hand(self) -> Asking[bool]:
        self._them = 1 - self.me
        self._starter = yield from self.seat("Who plays first?", self.table.to_move)
        self._mine = bits_of((yield from self.cards("Your cards", _HAND, lambda *_: None)))
        (self._upcard,) = yield from self.cards(
            "The upcard", 1, lambda card, _: located(card, {"is in your hand": self._mine})
        )
        self._draws: list[int | None] = []  # from the stock, with None for the opponent's
        self._hidden: list[int] = []  # cards that the opponent had from the deal or the stock
        self.table = self.replayed()
        while not self.ended(after := (yield from self._step())):
            self.table = after
        return (yield from self._finish(after))

    def _step(self) -> Asking[GinTable]:
        """Ask for the next move, and give the table after it. The one on show stays, in case that ends the hand."""
        after = fork(self.table)
        if after.to_move != self.me and after.public["phase"] == kernels.DISCARDING:
            yield from self._their_discard(after)
            return after
        move = yield from (self.own_move() if after.to_move == self.me else self._their_draw())
        if move == Action.STOCK:
            drawn = None
            if after.to_move == self.me:
                (drawn,) = yield from self.cards("Which card did you draw?", 1, self._seen)
            self._draws.append(drawn)
            # A card of the user's stands in for the opponent's draw, as it can be none that they go on to throw.
            stand_in = members(after.state["hands"][self.me])[0]
            after.state["stock"][after.public["stock_left"] - 1] = stand_in if drawn is None else drawn
        self._make(after, move)
        return after

    def _make(self, table: GinTable, move: int) -> None:
        self.moves.append(move)
        table.play(move)

    def _their_draw(self) -> Asking[int]:
        labels: dict[int, str] = {
            Action.TAKE: f"Takes {spelt(kernels.upcard(self.table.public))}",
            Action.STOCK: "Draws from the stock",
            Action.DECLINE: "Passes",
        }
        legal = {move: labels[move] for move in self.table.legal_moves()}
        return (yield from self.their_move(f"What does {who(self._them)} do?", legal))

    def _their_discard(self, after: GinTable) -> Asking[None]:
        them, known = self._them, int(after.public["known"][self._them])
        card = yield from self.card(f"What does {who(them)} discard?", self._no_discard, _KNOCKS, turn=them)
        knocks = card == _KNOCKS.move
        if knocks:
            card = yield from self.card(f"What does {who(them)} discard to knock?", self._no_discard, turn=them)
        assert isinstance(card, Card)
        if not known >> card & 1:
            self._hidden.append(int(card))
        after.state["hands"][them] = 1 << card  # left with no deadwood, they may always knock
        self._make(after, int(card))
        self.table = fork(after)
        self._make(after, Action.KNOCK if knocks else Action.PLAY_ON)

    def _no_discard(self, card: Card) -> str | None:
        known = int(self.table.public["known"][self._them])
        if card == self.table.state["drawn"] and known >> card & 1:
            return "has only just been taken, and may not be thrown back"
        if known >> card & 1:
            return None
        must_keep = self.moves[-1] == Action.STOCK and self.table.public["rules"]["keep_drawn"]
        if known.bit_count() + must_keep > _HAND:
            return f"is not among the cards that {who(self._them)} can throw"
        return self._seen(card)

    def _seen(self, card: Card, _entered: int = 0) -> str | None:
        table = self.table
        places = {
            "is in your hand": table.state["hands"][self.me],
            "is in the discard pile": table.public["piled"],
            f"was picked up by {who(self._them)}": table.public["known"][self._them],
        }
        return located(card, places)

    def _finish(self, guessed: GinTable) -> Asking[bool]:
        them, public = self._them, self.table.public
        known, knocked = int(public["known"][them]), self.moves[-1] == Action.KNOCK

        def objection(card: Card, entered: int) -> str | None:
            hand = known | entered | 1 << card
            if place := self._seen(card):
                return place
            their_knock = knocked and self.table.to_move == them and hand.bit_count() == _HAND
            if their_knock and (deadwood := melds.deadwood(hand)) > public["knock_limit"]:
                return f"would leave {who(them)} {deadwood} deadwood, which is too much to knock with"
            return None

        wanted = _HAND - known.bit_count()
        prompt = f"The cards that {who(them)} shows" + ", besides those picked up" * bool(known)
        scored = knocked or public["rules"]["drop"]
        shown = yield from self.cards(prompt, wanted, objection, *[NOT_SHOWN] * (not scored))
        self._hidden += map(int, shown)
        self.table = self.replayed() if len(shown) == wanted else guessed
        return len(shown) == wanted

    def stack(self, table: GinTable) -> tuple[Mapping[str, object], Mapping[int, int]]:
        table.public["number"] -= 1
        kernels.begin(table.public, self._starter, int(self._upcard))
        hands = {self.me: self._mine, self._them: bits_of(self._hidden[:_HAND])}
        for seat, cards in hands.items():
            table.state["hands"][seat] = cards
        later = iter(self._hidden[_HAND:])
        for place, card in enumerate(self._draws, 1):
            table.state["stock"][-place] = next(later) if card is None else card
        limit = int(table.public["knock_limit"])
        return {"starter": self._starter, "upcard": self._upcard, "knock_limit": limit}, hands

    def replay(self, table: GinTable, move: int) -> None:
        """Make a move again, but skip a knock that the opponent's real cards would not have been offered."""
        if move != Action.PLAY_ON or table.public["phase"] == kernels.KNOCKING:
            table.play(move)
