"""A hand of cribbage, plainly described."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cardtable.games.cribbage import GAME
from cardtable.games.cribbage.kernels import SHOWS, shown_by
from cardtable.rules.cards import Card, bits_of
from logparse.games.cribbage import transcript
from logparse.plugins.hand import Hand, Row, given, require, require_cards


@dataclass(frozen=True, kw_only=True)
class CribbageHand(Hand):
    """A hand of cribbage.

    `plays` are in the order played. `points` are what the log gave each seat, and are checked if given.

    In a game's last hand `winner` is set, and `shows` says how many of the three were counted before it ended.
    """

    game_name = "cribbage"
    frames = transcript.FRAMES

    dealer: int
    dealt: Sequence[Sequence[Card]]
    discards: Sequence[Sequence[Card]]
    starter: Card
    plays: Sequence[Card]
    totals: Sequence[int] = (0, 0)
    points: Sequence[int] | None = None
    shows: int = SHOWS
    winner: int | None = None

    def rows(self, line: int) -> Iterator[Row]:
        if {len(one) for one in (self.players, self.dealt, self.discards, self.totals, self.points or "..")} != {2}:
            raise ValueError("cribbage has two players, and a deal, a discard and a score for each")
        require("a seat", [self.dealer, *given(self.winner)], 2)
        require("points", [*self.totals, *given(*self.points or ())], 10_000)
        require("a number of shows", [self.shows], SHOWS + 1)
        require_cards([self.starter, *self.plays, *(card for cards in (*self.dealt, *self.discards) for card in cards)])
        seats = {f"player_{seat}": self.players[seat] for seat in range(2)}
        totals = {f"total_{seat}": self.totals[seat] for seat in range(2)}
        yield "hands", {"rules": GAME.describe(GAME.rules(self.rules)), "dealer": self.dealer, **seats, **totals}
        yield from (("steps", step | {"line": line}) for step in self._steps())

    def _steps(self) -> Iterator[dict[str, Any]]:
        for kind, groups in ((transcript.DEAL, self.dealt), (transcript.DISCARD, self.discards)):
            for seat, cards in enumerate(groups):
                yield {"kind": kind, "seat": seat, "cards": bits_of(cards), "number": len(cards)}
        yield {"kind": transcript.CUT, "card": int(self.starter)}
        for card in self.plays:
            yield {"kind": transcript.PLAY, "seat": int(card in self.dealt[1]), "card": int(card)}
        crib = bits_of([*self.discards[0], *self.discards[1]])
        for show in range(self.shows):
            seat, is_crib = shown_by(self.dealer, show), show == SHOWS - 1
            four = crib if is_crib else bits_of(self.dealt[seat]) & ~crib
            yield {"kind": transcript.SHOW, "seat": seat, "cards": four, "number": int(is_crib)}
        yield {"kind": transcript.UNITEMISED}
        for seat, points in enumerate(self.points or ()):
            yield {"kind": transcript.LOGGED, "seat": seat, "number": points}
        if self.winner is not None:
            yield {"kind": transcript.WIN, "seat": self.winner}
