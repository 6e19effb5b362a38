"""The record of a bot's forfeit, which is the same in every game."""

from dataclasses import dataclass

from cardtable.rules.events import Event, Worded


class Fault(Worded):
    """The cause of a forfeit. Stores hold these numbers: add, never reorder."""

    TIMEOUT = 0
    CRASH = 1
    MEMORY = 2
    FLOOD = 3
    GARBLED = 4  # a line that is not an answer
    ILLEGAL = 5


class ForfeitError(Exception):
    """The error by which a bot, or its process, forfeits the game. `stderr` is the end of what it wrote there."""

    def __init__(self, fault: Fault, reason: str, stderr: str = "") -> None:
        super().__init__(fault, reason, stderr)
        self.fault, self.reason, self.stderr = fault, reason, stderr

    def __str__(self) -> str:
        return f"{self.fault}: {self.reason}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Penalty(Event):
    """A seat's forfeit of the game. From this `step` on, the seat's moves are a stand-in's."""

    seat: int
    fault: Fault
    reason: str
