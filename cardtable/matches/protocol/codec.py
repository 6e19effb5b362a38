"""The interface between a game and the protocol, and the pieces that each game's side is made of."""

from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from struct import Struct
from typing import Any, Generic, TypeAlias

import numpy as np

from cardtable.games.cards import CARD_NAMES, NO_CARD, ONE_SUIT, bits_of, members
from cardtable.games.game import SeatView
from cardtable.games.jit import Record
from cardtable.games.registry import PerGame

Json: TypeAlias = dict[str, Any]

NAMES = (*CARD_NAMES, None)  # by number, so that NO_CARD is null
NUMBERS = {None: NO_CARD} | {name: number for number, name in enumerate(CARD_NAMES)}


@dataclass(frozen=True)
class Codec(Generic[SeatView]):
    """`describe` gives a view's facts, under its properties' names where it has them.

    `restore` makes the view again from those, the rules and the legal moves. `moves` has every move by its text.
    """

    describe: Callable[[SeatView], Json]
    restore: Callable[[Json, Any, tuple[Any, ...]], SeatView]
    moves: Mapping[str, int]


CODECS = PerGame[Codec[Any]]("cardtable.matches.protocol", "CODEC")


def by_text(*kinds: Iterable[int]) -> dict[str, int]:
    return {str(move): move for moves in kinds for move in moves}


@lru_cache(4096)
def names(bits: int) -> tuple[str, ...]:
    return (
        _names(bits & ONE_SUIT)
        + _names(bits & ONE_SUIT << 13)
        + _names(bits & ONE_SUIT << 26)
        + _names(bits & ONE_SUIT << 39)
    )


@cache
def _names(suit: int) -> tuple[str, ...]:
    return tuple(CARD_NAMES[card] for card in members(suit))


def bits(cards: Iterable[str]) -> int:
    return bits_of(NUMBERS[card] for card in cards)


def reader(dtype: np.dtype[np.void], *, spread: Iterable[str] = ()) -> Callable[[Record], Any]:
    """A function that gives all of a record's fields as attributes, at a small part of what numpy takes for it.

    A number is an int, and anything else is bytes. An array named in `spread` is an int for each seat: `totals0`.
    """
    formats, fields, spread = [], [], set(spread)
    for name in dtype.names or ():
        kind = dtype[name]
        if name in spread:
            formats.append("q" * kind.shape[0])
            fields += [f"{name}{place}" for place in range(kind.shape[0])]
        else:
            formats.append("q" if kind == np.int64 else f"{kind.itemsize}s")
            fields.append(name)
    unpack, facts = Struct("=" + "".join(formats)).unpack, namedtuple("facts", fields)  # type: ignore[misc]
    return lambda record: tuple.__new__(facts, unpack(record.tobytes()))


@lru_cache(4096)
def numbers(array: bytes, count: int) -> tuple[int, ...]:
    """The start of an array that `reader` left as bytes."""
    return tuple(memoryview(array).cast("q")[:count])


def fill(public: Record, facts: Json, *fields: str) -> None:
    """Set the fields that the protocol gives as they are, under their own names."""
    for field in fields:
        if isinstance(value := facts[field], list | tuple):
            public[field][: len(value)] = value
        else:
            public[field] = value
