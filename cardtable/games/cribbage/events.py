"""Cribbage's events. Points are always those of the rules, but for `Result.logged`."""

from dataclasses import dataclass
from typing import TypeAlias

from cardtable.rules.cards import Card
from cardtable.rules.events import Event, HandStart, Seat, Worded


class Reason(Worded):
    HEELS = 0  # a jack is cut
    FIFTEEN = 1
    THIRTY_ONE = 2
    GO = 3  # or the last card
    PAIR = 4  # two, three or four of a rank
    RUN = 5
    FLUSH = 6
    NOBS = 7  # the jack of the starter's suit

    def __str__(self) -> str:
        return super().__str__().replace("_", "-")


class Stage(Worded):
    CUT = 0
    PEGGING = 1
    HAND = 2
    CRIB = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Deal(HandStart):
    """The start of a hand. `totals` are the scores on the board, by seat, as the hand starts."""

    dealer: int
    totals: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Discard(Event):
    seat: int
    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Cut(Event):
    """The turning of the starter."""

    card: Card


@dataclass(frozen=True, slots=True, kw_only=True)
class Play(Event):
    """A card pegged. `count` includes the card. `points` are all that it pegged, a go included."""

    seat: int
    card: Card
    count: int
    points: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Show(Event):
    """Four cards, counted with the starter."""

    seat: int
    stage: Stage
    cards: tuple[Card, ...]
    points: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Score(Event):
    """One item of the points of the cut, play or show before it, with the cards that make it."""

    seat: int
    stage: Stage
    reason: Reason
    points: int
    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Result(Event):
    """A seat's points in the hand, and the sum of those that the log gave it."""

    seat: int
    points: int
    logged: int


@dataclass(frozen=True, slots=True, kw_only=True)
class GameEnd(Event):
    """The end of a game, when a player reaches the target."""

    winner: int


CribbageEvent: TypeAlias = Deal | Seat | Discard | Cut | Play | Show | Score | Result | GameEnd

EVENT_TABLES: dict[str, type[Event]] = {
    "deals": Deal,
    "seats": Seat,
    "discards": Discard,
    "cuts": Cut,
    "plays": Play,
    "shows": Show,
    "scores": Score,
    "results": Result,
    "game_ends": GameEnd,
}
