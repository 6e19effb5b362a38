"""A hand of gin, plainly described."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from cardtable.games.gin import GAME
from cardtable.games.gin.events import Ending
from cardtable.rules.cards import Card, bits_of
from cardtable.runtime.errors import unknown
from logparse.games.gin import transcript
from logparse.plugins.hand import Hand, Row, given, require, require_cards

# Each verb's kind of step, and that step's number.
_WITH_CARD = {
    "declines": (transcript.DECLINE, None),
    "draws": (transcript.DRAW, None),
    "takes": (transcript.DRAW, 1),
    "discards": (transcript.DISCARD, None),
}
_VERBS = _WITH_CARD | {
    "knocks": (transcript.CALL, Ending.KNOCK.value),
    "goes gin": (transcript.CALL, Ending.GIN.value),
    "drops": (transcript.CALL, Ending.DROP.value),
    "forfeits": (transcript.FORFEIT, None),
}


class GinMove(NamedTuple):
    """A move in a hand of gin.

    A draw of the card that is on top of the pile is a pickup, so `takes` is never needed.
    """

    seat: int
    verb: Literal["declines", "draws", "takes", "discards", "knocks", "goes gin", "drops", "forfeits"]
    card: Card | None = None


@dataclass(frozen=True, kw_only=True)
class GinHand(Hand):
    """A hand of gin. A hand with no call and no forfeit is void. `champion` is set in a game's last hand."""

    game_name = "gin"
    frames = transcript.FRAMES

    dealt: Sequence[Sequence[Card]]
    starter: int
    upcard: Card
    moves: Sequence[GinMove]
    winner: int | None = None
    points: int = 0
    champion: int | None = None

    def rows(self, line: int) -> Iterator[Row]:
        if len(self.players) != 2 or len(self.dealt) != 2:
            raise ValueError("gin has two players, and a deal for each")
        require("a seat", [self.starter, *given(self.winner, self.champion), *(move.seat for move in self.moves)], 2)
        require("points", given(self.points), 10_000)
        require_cards([self.upcard, *self.dealt[0], *self.dealt[1]])
        rules = GAME.describe(GAME.rules(self.rules))
        yield "hands", {"rules": rules, "player_0": self.players[0], "player_1": self.players[1]}
        yield from (("steps", step | {"line": line}) for step in self._steps())

    def _steps(self) -> Iterator[dict[str, Any]]:
        for seat, cards in enumerate(self.dealt):
            yield {"kind": transcript.DEAL, "seat": seat, "cards": bits_of(cards), "number": len(cards)}
        yield {"kind": transcript.START, "seat": self.starter}
        yield {"kind": transcript.TURN_UP, "card": int(self.upcard)}
        kind = None
        for seat, verb, card in self.moves:
            if verb not in _VERBS:
                raise unknown("move", verb, _VERBS)
            require_cards([card] if verb in _WITH_CARD else given(card))
            kind, number = _VERBS[verb]
            yield {"kind": kind, "seat": seat, "card": None if card is None else int(card), "number": number}
        if kind == transcript.CALL:
            yield {"kind": transcript.AWARD, "seat": self.winner, "number": self.points}
        elif kind != transcript.FORFEIT:
            yield {"kind": transcript.VOID}
        if self.champion is not None:
            yield {"kind": transcript.WIN, "seat": self.champion}
