"""Who sits where, and which seeds they get. All of it follows from the match's seed and the game's index."""

import numpy as np

from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Ints
from cardtable.runtime.seeds import derive


@kernel
def deal_seed(seed: int, index: int, players: int) -> int:
    """The seed of a game's cards. Each run of `players` games has the same one."""
    return derive(seed, 2 * (index // players))


@kernel
def bot_seed(seed: int, index: int, seat: int) -> int:
    return derive(derive(seed, 2 * index + 1), seat)


@kernel
def entrant_at(seat: int, index: int, players: int) -> int:
    """The entrant in a seat. They move one seat on from game to game, so that each plays every seat's cards."""
    return (seat - index) % players


@kernel
def fresh_memories(seed: int, index: int, players: int, size: int) -> Ints:
    memories = np.zeros((players, size), np.int64)
    for seat in range(players):
        memories[seat, 0] = bot_seed(seed, index, seat)
    return memories
