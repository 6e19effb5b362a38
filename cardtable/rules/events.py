"""The events that all games share."""

from dataclasses import dataclass
from enum import IntEnum

from cardtable.rules.cards import Card


class Worded(IntEnum):
    """An enum that is a number to kernels, and its name in lower case to people and in tables."""

    def __str__(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """Something that happened in a hand. `step` orders a hand's events; live play has no file or line."""

    hand_id: int = 0
    step: int = 0
    file: str = ""
    line: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class HandStart(Event):
    """The first event of a hand. `time` is in Unix seconds. Each game adds what is turned up in it."""

    game_id: int
    rules: str
    time: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Seat(Event):
    """Who sat in a seat and what they were dealt, if the log shows it."""

    seat: int
    player: str
    cards: tuple[Card, ...] | None
