"""Mirroring hold'em, for as many hands as are entered. Cards that are never shown stay unknown."""

from collections.abc import Mapping
from dataclasses import replace

from cardtable.games.holdem.events import Stack
from cardtable.games.holdem.table import HoldemTable
from cardtable.games.holdem.view import HoldemView, Move
from cardtable.rules.cards import CARDS, Card, bits_of, cards_of, members
from kibitz.live.asking import Choice
from kibitz.live.mirror import Asking, Mirror, fork, located
from reports.replayer.scene import who

_MUCKS = Choice("mucks", "Mucks")
_STREETS = {0: ("The flop", 3), 3: ("The turn", 1), 4: ("The river", 1)}  # by the cards on the board before it


class HoldemMirror(Mirror[HoldemTable]):
    def another_hand(self) -> bool:
        self.games.append([])
        return True

    def hand(self) -> Asking[bool]:
        players, expected = len(self.names), int(self.table.public["button"]) + bool(self.history)
        button = yield from self.seat("Who has the button?", expected)
        self._fresh = self.new_table(button * players)
        self._holes = {self.me: bits_of((yield from self.cards("Your cards", 2, lambda *_: None)))}
        self._board: list[Card] = []
        self.table = self.replayed()
        while not self.table.over:
            self.moves.append((yield from (self.own_move() if self.table.to_move == self.me else self._their_bet())))
            after, turned = fork(self.table), len(self._board)
            after.play(self.moves[-1])
            while len(self._board) < int(after.public["board"]).bit_count():
                self._board += yield from self.cards(*_STREETS[len(self._board)], self._seen)
            if after.over:
                yield from self._showdown(members(after.public["live"]))
            self.table = self.replayed() if after.over or len(self._board) > turned else after
        self.table.events[:] = [
            replace(event, seen_dealt=False) if isinstance(event, Stack) and event.seat != self.me else event
            for event in self.table.events
        ]
        return True

    def _their_bet(self) -> Asking[int]:
        seat = self.table.to_move
        return self.their_move(f"What does {who(seat)} do?", labels(self.table.view(seat)))

    def _showdown(self, live: tuple[int, ...]) -> Asking[None]:
        for seat in live if len(live) > 1 else ():
            if seat != self.me:
                may_muck = seat != live[-1] or any(self._holes.get(other) for other in live)
                prompt = f"The cards that {who(seat)} shows"
                self._holes[seat] = bits_of((yield from self.cards(prompt, 2, self._seen, *[_MUCKS] * may_muck)))

    def _seen(self, card: Card, _entered: int) -> str | None:
        shown = {f"was shown by {who(seat)}": cards for seat, cards in self._holes.items()}
        return located(card, {"is in your hand": self._holes[self.me], "is on the board": bits_of(self._board)} | shown)

    def stack(self, table: HoldemTable) -> tuple[Mapping[str, object], Mapping[int, int]]:
        table.state["hands"][: len(self.names)] = [self._holes.get(seat, 0) for seat in range(len(self.names))]
        seen = cards_of(sum(self._holes.values()) | bits_of(self._board))
        table.state["deck"] = (self._board + [card for card in CARDS if card not in seen])[:5]
        return {}, self._holes


def labels(view: HoldemView) -> dict[int, str]:
    total = view.bets[view.seat] + (view.to_raise or 0)
    every: dict[int, str] = {
        Move.FOLD: "Fold",
        Move.CALL: f"Call {view.to_call:,}" if view.to_call else "Check",
        Move.RAISE: f"Raise to {total:,}" if any(view.bets) else f"Bet {total:,}",
    }
    return {move: every[move] for move in view.legal}
