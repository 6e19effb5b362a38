"""What a seat knows in gin, and what it can do besides discarding."""

from dataclasses import dataclass

from cardtable.games.cards import CARDS, NO_CARD, Card, cards_of
from cardtable.games.events import Worded
from cardtable.games.game import View
from cardtable.games.gin import kernels, melds


class Action(Worded):
    TAKE = kernels.TAKE
    STOCK = kernels.STOCK
    DECLINE = kernels.DECLINE
    KNOCK = kernels.KNOCK  # with no deadwood, this is gin
    PLAY_ON = kernels.PLAY_ON


MOVES: tuple[int, ...] = (*CARDS, *Action)  # by number


@dataclass(frozen=True, slots=True)
class GinView(View):
    drawn: int = NO_CARD  # the card just drawn, while this seat has to discard

    @property
    def deadwood(self) -> int:
        return melds.deadwood(self.held)

    @property
    def pile(self) -> tuple[Card, ...]:
        """The discard pile, with the upcard last."""
        return tuple(CARDS[card] for card in self.public["pile"][: self.public["pile_size"]])

    @property
    def stock_left(self) -> int:
        return int(self.public["stock_left"])

    @property
    def knock_limit(self) -> int:
        return int(self.public["knock_limit"])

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
