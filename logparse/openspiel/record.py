"""`Record`: one game as OpenSpiel numbers its actions, and its reading into hands."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

from logparse.games.hand import Hand
from logparse.plugins import CribbageHand, GinHand, Log, OhHellHand

KINDS = (OhHellHand, GinHand, CribbageHand)

_GAMES = {"oh_hell": "ohhell", "gin_rummy": "gin", "cribbage": "cribbage"}
_STANDARD_DECK = {"num_suits": 4, "num_cards_per_suit": 13, "num_ranks": 13, "hand_size": 10}


class EndedError(Exception):
    """The record has no more actions."""


@dataclass
class Record:
    """A game's `actions`, each with its line, and what is known of how it ended.

    Where a seat `forfeited`, only so many `moves` of the players were made, whatever the actions go on to.
    """

    parameters: Mapping[str, int]
    actions: deque[tuple[int, int]]
    names: Sequence[str] = ()
    returns: Sequence[float] = ()
    is_over: bool = False
    forfeited: int | None = None
    moves: int = 0

    @property
    def line(self) -> int:
        """The line of the next action."""
        if not self.actions:
            raise EndedError
        return self.actions[0][0]

    def chance(self, allowed: Iterable[int] | range) -> int:
        """The next action, which must be one of those allowed."""
        line = self.line
        if (action := self.actions.popleft()[1]) not in allowed:
            raise ValueError(f"the action {action} on line {line} is not one that can come there")
        return action

    def move(self, allowed: Iterable[int] | range) -> int:
        """The same, where it is a player's."""
        if self.forfeited is not None and not self.moves:
            raise EndedError
        self.moves -= 1
        return self.chance(allowed)

    def players(self, log: Log, seats: int) -> list[str]:
        return log.players(self.names if len(self.names) == seats else seats)


def parameters_in(text: str) -> dict[str, int]:
    """The numbers and switches in text such as `oh_hell(players=4,off_bid_penalty=True)`."""
    found = re.findall(r"(\w+)=(-?\d{1,9}\b|true|false)", text.lower())
    return {name: int({"true": "1", "false": "0"}.get(value, value)) for name, value in found}


def add_hands(log: Log, line: int, game: str, record: Record) -> None:
    """Add the hands of a record of the game that OpenSpiel calls `game`, which may be wrapped in another."""
    name = next((ours for theirs, ours in _GAMES.items() if re.search(rf"\b{theirs}(?:_proxy)?\b", game)), None)
    if name is None:
        log.skip(f"OpenSpiel's {game.partition('(')[0]}")
    elif any(record.parameters.get(key, usual) != usual for key, usual in _STANDARD_DECK.items()):
        log.skip("a game with another deck or deal")
    else:
        hands: Callable[[Log, Record], Iterator[tuple[int, Hand]]] = resolve_name(
            f"logparse.games.{name}.openspiel:hands"
        )
        with log.reading(line):
            try:
                for its_line, hand in hands(log, record):
                    log.add(its_line, hand)
            except EndedError:
                log.skip("an unfinished hand" if record.forfeited is None else "a hand that was forfeited")
