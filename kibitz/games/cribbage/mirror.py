"""Mirroring cribbage. The opponent is taken to hold the lowest cards that they could, until they say go."""

from collections.abc import Mapping

from cardtable.games.cribbage import kernels
from cardtable.games.cribbage.scoring import LIMIT, pips
from cardtable.games.cribbage.table import CribbageTable
from cardtable.games.cribbage.view import Pair
from cardtable.rules.cards import CARDS, Card, bits_of
from kibitz.live.asking import Choice
from kibitz.live.mirror import NOT_SHOWN, Asking, Mirror, located
from reports.replayer.scene import who

_GO = Choice("go", "Says go")
_LOWEST_FIRST = sorted(CARDS, key=lambda card: card % 13)


class CribbageMirror(Mirror[CribbageTable]):
    """A game of cribbage with real cards. Among the `moves`, None is the opponent's two cards for the crib."""

    def hand(self) -> Asking[bool]:
        self._them = 1 - self.me
        self._dealer: int = 1 - self._dealer if self.history else (yield from self.seat("Who deals?", self.me))
        self._mine = bits_of((yield from self.cards("Your cards", 6, lambda *_: None)))
        self._kept, self._laid, self._starter = list[Card](), list[Card](), list[Card]()
        self._too_low = 0  # the most pips that a go has shown the opponent to lack
        self.moves += [None] * (self._dealer == self.me)
        self.table = self.replayed()
        self.moves += [(yield from self.own_move()), *[None] * (self._dealer != self.me)]
        self._starter = yield from self.cards("The starter", 1, self._seen)
        while not self.ended(after := self.replayed()):
            self.table = after
            yield from self._peg()
        known = yield from self._rest(after)
        self.table = self.replayed()
        return known

    def _peg(self) -> Asking[None]:
        if self.table.to_move == self.me:
            self.moves.append((yield from self.own_move()))
            return
        room = LIMIT - int(self.table.public["count"])

        def objection(card: Card) -> str | None:
            return self._not_kept(card) or (f"would take the count past {LIMIT}" if _pips(card) > room else None)

        prompt = f"What does {who(self._them)} play?"
        answer = yield from self.card(prompt, objection, *[_GO] * (room < 10), turn=self._them)
        if isinstance(answer, Card):
            self._kept.append(answer)
            self.moves.append(int(answer))
        else:
            self._too_low = room

    def _rest(self, after: CribbageTable) -> Asking[bool]:
        """Ask for the opponent's other cards. If the game was won before they counted, only the log needs them."""
        shows, them = after.public["shows"] if after.over else kernels.SHOWS, who(self._them)
        counted = shows == kernels.SHOWS or (shows and len(self._kept) < 4)
        ways_out = [NOT_SHOWN] * (not counted)
        self._kept += yield from self.cards(
            f"The rest of {them}'s hand", 4 - len(self._kept), self._not_kept, *ways_out
        )
        if len(self._kept) == 4:
            self._laid = yield from self.cards(f"The cards that {them} gave to the crib", 2, self._seen, *ways_out)
        return bool(self._laid)

    def _seen(self, card: Card, _entered: int = 0) -> str | None:
        places = {
            "was dealt to you": self._mine,
            "is the starter": bits_of(self._starter),
            f"has been seen in {who(self._them)}'s hand already": bits_of(self._kept),
        }
        return located(card, places)

    def _not_kept(self, card: Card, _entered: int = 0) -> str | None:
        said_go = f"cannot be with {who(self._them)}, who said go when it would have fitted"
        return self._seen(card) or (said_go if _pips(card) <= self._too_low else None)

    def stack(self, table: CribbageTable) -> tuple[Mapping[str, object], Mapping[int, int]]:
        seen = self._mine | bits_of(self._kept + self._laid + self._starter)
        spare = [card for card in _LOWEST_FIRST if not seen >> card & 1]
        kept = (self._kept + [card for card in spare if _pips(card) > self._too_low])[:4]
        laid = self._laid or [card for card in spare if card not in kept][-2:]
        self._their_pair = Pair.of(*laid)
        hands = {self.me: self._mine, self._them: bits_of(kept + laid)}
        for seat, cards in hands.items():
            table.state["hands"][seat] = cards
        table.state["cut"] = (self._starter or spare)[0]
        kernels.begin(table.state, self._dealer)
        return {"dealer": self._dealer}, hands if self._laid else {self.me: self._mine}

    def replay(self, table: CribbageTable, move: int | None) -> None:
        table.play(self._their_pair if move is None else move)


def _pips(card: Card) -> int:
    return pips(card % 13)
