"""Seeded chance inside kernels: SplitMix64 streams, each an array of one number.

The generator is our own so that a seed gives the same deals under every version of numpy and numba.
"""

import numpy as np

from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Ints

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


@kernel
def derive(seed: int, index: int) -> int:
    """The seed's `index`th number, from 0 up to 2**63: itself a good seed."""
    mixed = np.uint64(seed) + _STEP * np.uint64(index + 1)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * _FIRST
    mixed = (mixed ^ (mixed >> np.uint64(27))) * _SECOND
    return int(np.int64((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(1)))


@kernel
def below(stream: Ints, limit: int) -> int:
    """A random whole number from 0 up to `limit`."""
    stream[0] = derive(stream[0], limit)
    return int(stream[0] % limit)


@kernel
def uniform(stream: Ints) -> float:
    """A random number from 0 up to 1."""
    return below(stream, as_int64(1 << 40)) / (1 << 40)


@kernel
def shuffled_deck(seed: int) -> Ints:
    deck = np.empty(52, np.int64)
    for card in range(52):
        place = derive(seed, card) % (card + 1)
        deck[card] = deck[place]
        deck[place] = card
    return deck
