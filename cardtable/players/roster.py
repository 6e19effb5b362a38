"""`Roster`: a game's bundled players, and the bot that plays as one of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Protocol

import numpy as np

from cardtable.games.registry import PerGame
from cardtable.players.schema import Strategy
from cardtable.players.search import Searcher, SeenBy
from cardtable.runtime.jit import Ints, Record

# A bundled player's memory is one array: the state of its random stream first, then its own notes.
MEMORY_SIZE = 64


class Bot(Protocol[SeenBy]):
    """Anything that picks one of `view.legal`. A bot lives for one game."""

    def choose(self, view: SeenBy) -> int: ...


@dataclass(frozen=True)
class Roster(Generic[SeenBy]):
    """A game's bundled players. Kernels select one by its number, as numba cannot cache a function argument.

    `finish` shows a player how a game ended, where its memory outlasts one.
    """

    kinds: Mapping[str, int]
    strategy: type[Strategy[Any, Any, Any]]
    decide: Callable[[int, SeenBy, Record, Ints], int]
    searcher: Callable[[Any], Searcher[SeenBy]]
    memory_size: int = MEMORY_SIZE
    finish: Callable[[int, SeenBy, Record, Ints], None] | None = None


class BundledBot(Generic[SeenBy]):
    def __init__(self, roster: Roster[SeenBy], kind: int, policy: Record, seed: int) -> None:
        self._decide, self._finish = roster.decide, roster.finish
        self._kind = kind
        self._policy = policy
        self._memory = np.zeros(roster.memory_size, np.int64)
        self._memory[0] = seed

    def choose(self, view: SeenBy) -> int:
        move = self._decide(self._kind, view, self._policy, self._memory)
        return view.legal[view.legal.index(move)]

    def finish(self, view: SeenBy) -> None:
        if self._finish:
            self._finish(self._kind, view, self._policy, self._memory)


ROSTERS = PerGame[Roster[Any]](lambda parts: parts.players, "bundled players")
