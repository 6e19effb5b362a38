"""What a seat knows in gin, and what it can do besides discarding."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cardtable.games.gin import kernels, melds
from cardtable.games.gin.events import Ending
from cardtable.games.gin.kernels import Public
from cardtable.rules.cards import CARDS, NO_CARD, Card, cards_of
from cardtable.rules.events import Worded
from cardtable.rules.kernel_game import KernelView

PHASES = ("offer", "draw", "discard", "knock", "over")


class Action(Worded):
    TAKE = kernels.TAKE
    STOCK = kernels.STOCK
    DECLINE = kernels.DECLINE
    KNOCK = kernels.KNOCK  # with no deadwood, this is gin
    PLAY_ON = kernels.PLAY_ON


MOVES: tuple[int, ...] = (*CARDS, *Action)  # by number


class LastHand(NamedTuple):
    ending: str
    winner: int | None
    points: int


@dataclass(frozen=True, slots=True)
class GinView(KernelView):
    """What a seat knows in gin."""

    public: Public = field(repr=False)
    just_drawn: int = NO_CARD  # `drawn`, as kernels take it

    @property
    def drawn(self) -> Card | None:
        """The card just drawn, while this seat has to discard."""
        return None if self.just_drawn == NO_CARD else CARDS[self.just_drawn]

    @property
    def phase(self) -> str:
        return PHASES[self.public["phase"]]

    @property
    def first(self) -> int:
        """The seat that moved first in this hand."""
        return int(self.public["starter"])

    @property
    def declines(self) -> int:
        """How many passed the first upcard."""
        return int(self.public["declines"])

    @property
    def deadwood(self) -> int:
        return melds.deadwood(self.held)

    @property
    def pile(self) -> tuple[Card, ...]:
        """The discard pile, with the upcard last."""
        return tuple(CARDS[card] for card in self.public["pile"][: self.public["pile_size"]])

    @property
    def discards(self) -> tuple[Card | None, ...]:
        """The hand's discards, by turn. A card that was thrown twice stands only at the later turn."""
        by_turn = {int(self.public["thrown_on"][card]): card for card in self.own_threw + self.opponent_threw}
        return tuple(map(by_turn.get, range(1, int(self.public["turns"]) + 1)))

    @property
    def last_thrown(self) -> tuple[Card | None, ...]:
        return tuple(None if card == NO_CARD else CARDS[card] for card in self.public["last_thrown"].tolist())

    @property
    def stock_left(self) -> int:
        return int(self.public["stock_left"])

    @property
    def knock_limit(self) -> int:
        return int(self.public["knock_limit"])

    @property
    def knocks(self) -> tuple[int, ...]:
        return self._by_seat("knocks")

    @property
    def gins(self) -> tuple[int, ...]:
        return self._by_seat("gins")

    @property
    def undercuts(self) -> tuple[int, ...]:
        return self._by_seat("undercuts")

    @property
    def last_hand(self) -> LastHand | None:
        public = self.public
        if self.number == 1 and not public["over"]:
            return None
        winner = None if public["winner"] == kernels.NOBODY else int(public["winner"])
        return LastHand(str(Ending(public["ending"])), winner, int(public["points"]))

    @property
    def own_took(self) -> tuple[Card, ...]:
        return cards_of(self.public["picked"][self.seat])

    @property
    def own_holds(self) -> tuple[Card, ...]:
        return cards_of(self.public["known"][self.seat])

    @property
    def own_threw(self) -> tuple[Card, ...]:
        return cards_of(self.public["thrown"][self.seat])

    @property
    def own_refused(self) -> tuple[Card, ...]:
        return cards_of(self.public["refused"][self.seat])

    @property
    def opponent_took(self) -> tuple[Card, ...]:
        return cards_of(self.public["picked"][1 - self.seat])

    @property
    def opponent_holds(self) -> tuple[Card, ...]:
        """The opponent's pickups that are still in their hand."""
        return cards_of(self.public["known"][1 - self.seat])

    @property
    def opponent_threw(self) -> tuple[Card, ...]:
        return cards_of(self.public["thrown"][1 - self.seat])

    @property
    def opponent_refused(self) -> tuple[Card, ...]:
        return cards_of(self.public["refused"][1 - self.seat])
