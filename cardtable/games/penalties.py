"""The record of a bot's forfeit, which is the same in every game."""

from dataclasses import dataclass

from cardtable.rules.events import Event, Worded


class Fault(Worded):
    """Stores hold these numbers: add, never reorder."""

    TIMEOUT = 0
    CRASH = 1
    MEMORY = 2
    FLOOD = 3
    GARBLED = 4  # a line that is not an answer
    ILLEGAL = 5


class ForfeitError(Exception):
    """What a bot raises, or its process, to forfeit the game."""

    def __init__(self, fault: Fault, reason: str) -> None:
        super().__init__(fault, reason)
        self.fault, self.reason = fault, reason

    def __str__(self) -> str:
        return f"{self.fault}: {self.reason}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Penalty(Event):
    """The seat's player forfeits the game. From this `step` on, the seat's moves are a stand-in's."""

    seat: int
    fault: Fault
    reason: str
