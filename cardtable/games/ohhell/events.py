"""Oh Hell's events. A fact is None where the log neither says nor proves it."""

from dataclasses import dataclass
from typing import TypeAlias

from cardtable.rules.cards import Card, Suit
from cardtable.rules.events import Event, HandStart, Seat


@dataclass(frozen=True, slots=True, kw_only=True)
class Deal(HandStart):
    """The start of a hand. `order` lists the seats from the first bidder, who also leads, to the last.

    `trump` is None too in a hand without trumps.
    """

    size: int | None
    trump: Suit | None
    turned: Card | None
    leader: int | None
    order: tuple[int | None, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Bid(Event):
    seat: int
    bid: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Play(Event):
    """A card played.

    `position` is 0 for the card led. Where positions are unknown, a trick's plays come in seat order.
    """

    trick: int
    seat: int
    card: Card
    position: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Trick(Event):
    trick: int
    leader: int | None
    led: Suit | None
    winner: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Score(Event):
    seat: int
    tricks: int | None
    points: int | None
    exact: bool | None = None  # whether the bid was made


OhHellEvent: TypeAlias = Deal | Seat | Bid | Play | Trick | Score

EVENT_TABLES: dict[str, type[Event]] = {
    "deals": Deal,
    "seats": Seat,
    "bids": Bid,
    "plays": Play,
    "tricks": Trick,
    "scores": Score,
}
