"""The `Bot` protocol, and `Roster`: the players that come with a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeAlias

import numpy as np

from cardtable.games.registry import PerGame
from cardtable.players.search import SeenBy
from cardtable.runtime.records import Ints, WeightTree

# A compiled player's memory is one array: the state of its random stream first, then its own notes.
MEMORY_SIZE = 64


class Bot(Protocol[SeenBy]):
    """Anything that picks one of `view.legal`. It may also have the methods in `cardtable.matches.hooks`."""

    def choose(self, view: SeenBy) -> int: ...


NewBot: TypeAlias = Callable[[int], Bot[Any]]  # given a seed


@dataclass(frozen=True)
class Roster:
    """A game's bundled players by name, among them `random`.

    Each makes a bot from a seed and the parameter file's policy, which is empty in a game that has none.
    `memory_size` is for a game whose engine has a compiled loop.
    """

    bots: Mapping[str, Callable[[int, WeightTree], Bot[Any]]]
    memory_size: int = MEMORY_SIZE


def kernel_roster(
    kinds: Mapping[str, int],
    decide: Callable[[int, SeenBy, WeightTree, Ints], int],
    finish: Callable[[int, SeenBy, WeightTree, Ints], None] | None = None,
    memory_size: int = MEMORY_SIZE,
) -> Roster:
    """The roster of players that are kernels. `kinds` numbers them from 0, as numba cannot cache a function argument.

    `decide` gives a move from such a number, a view, the policy and the player's memory. `finish` shows a player how a
    game ended, where its memory outlasts one.
    """
    bots = {name: partial(_KernelBot, decide, finish, memory_size, kind) for name, kind in kinds.items()}
    return Roster(bots, memory_size)


class _KernelBot(Generic[SeenBy]):
    def __init__(
        self,
        decide: Callable[[int, SeenBy, WeightTree, Ints], int],
        finish: Callable[[int, SeenBy, WeightTree, Ints], None] | None,
        memory_size: int,
        kind: int,
        seed: int,
        policy: WeightTree,
    ) -> None:
        self._decide, self._finish, self._kind, self._policy = decide, finish, kind, policy
        self._memory = np.zeros(memory_size, np.int64)
        self._memory[0] = seed

    def choose(self, view: SeenBy) -> int:
        move = self._decide(self._kind, view, self._policy, self._memory)
        return view.legal[view.legal.index(move)]

    def finish(self, view: SeenBy) -> None:
        if self._finish:
            self._finish(self._kind, view, self._policy, self._memory)


ROSTERS = PerGame[Roster](lambda parts: parts.players, Roster, "bundled players")
