"""`Codec`: how a game's views and moves are written in the bot protocol, and helpers for writing one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias

import orjson

from cardtable.games.registry import PerGame
from cardtable.matches.protocol.json_writer import Text
from cardtable.rules.cards import CARD_NAMES, NO_CARD, bits_of
from cardtable.rules.game import SeatView
from cardtable.runtime.jit import Record

Json: TypeAlias = dict[str, Any]

NUMBERS = {None: NO_CARD} | {name: number for number, name in enumerate(CARD_NAMES)}


@dataclass(frozen=True)
class Codec(Generic[SeatView]):
    """`write` gives a view's facts as JSON, under its properties' names where it has them.

    `restore` makes the view again from those, the rules and the legal moves. `moves` has every move by its text.
    `load_aids` calls the kernels that are offered to Python bots and that no view calls.
    """

    write: Callable[[SeatView], Text]
    restore: Callable[[Json, Any, tuple[Any, ...]], SeatView]
    moves: Mapping[str, int]
    load_aids: Callable[[], object] = lambda: None

    def describe(self, view: SeatView) -> Json:
        return orjson.loads(self.write(view).data)  # type: ignore[no-any-return]


def by_text(*kinds: Iterable[int]) -> dict[str, int]:
    return {str(move): move for moves in kinds for move in moves}


def bits(cards: Iterable[str]) -> int:
    return bits_of(NUMBERS[card] for card in cards)


def fill(public: Record, facts: Json, *fields: str) -> None:
    """Set the fields that the protocol gives as they are, under their own names."""
    for field in fields:
        if isinstance(value := facts[field], list | tuple):
            public[field][: len(value)] = value
        else:
            public[field] = value


CODECS = PerGame[Codec[Any]](lambda parts: parts.codec, "messages for bots in other processes")
