"""Gin's events."""

from dataclasses import dataclass
from typing import TypeAlias

from cardtable.rules.cards import Card
from cardtable.rules.events import Event, HandStart, Seat, Worded


class Ending(Worded):
    KNOCK = 0
    GIN = 1
    DROP = 2  # the stock ran out, and the last mover is scored as if knocking
    VOID = 3
    FORFEIT = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class Deal(HandStart):
    starter: int
    upcard: Card
    knock_limit: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Decline(Event):
    """A refusal of the first upcard. Later refusals are draws from the stock."""

    seat: int
    card: Card


@dataclass(frozen=True, slots=True, kw_only=True)
class Draw(Event):
    """A card drawn from the stock, or picked up. `turn` counts both players' turns, from 1."""

    turn: int
    seat: int
    card: Card
    pickup: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Discard(Event):
    """A card discarded. `deadwood` is the least that the ten cards left can have."""

    turn: int
    seat: int
    card: Card
    deadwood: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Call(Event):
    """A knock, gin or drop, with the caller's deadwood."""

    seat: int
    kind: Ending
    deadwood: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Meld(Event):
    seat: int
    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Layoff(Event):
    seat: int
    card: Card


@dataclass(frozen=True, slots=True, kw_only=True)
class Result(Event):
    """How a hand ended. After a forfeit, `winner` is the other player and there are no points."""

    ending: Ending
    winner: int | None
    points: int
    undercut: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class GameEnd(Event):
    """The end of a game. `winner` is None for a drawn game."""

    winner: int | None


GinEvent: TypeAlias = Deal | Seat | Decline | Draw | Discard | Call | Meld | Layoff | Result | GameEnd

EVENT_TABLES: dict[str, type[Event]] = {
    "deals": Deal,
    "seats": Seat,
    "declines": Decline,
    "draws": Draw,
    "discards": Discard,
    "calls": Call,
    "melds": Meld,
    "layoffs": Layoff,
    "results": Result,
    "game_ends": GameEnd,
}
