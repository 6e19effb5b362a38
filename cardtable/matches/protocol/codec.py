"""`Codec`: how a game's views and moves are written in the bot protocol, and helpers for writing one."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, Generic, NamedTuple, TypeAlias, cast

from typing_extensions import TypeVar

from cardtable.games.registry import PerGame
from cardtable.rules.cards import CARD_NAMES, NO_CARD, Card, bits_of
from cardtable.rules.game import View
from cardtable.runtime.records import Record

SeatView = TypeVar("SeatView", bound=View, default=View)
Json: TypeAlias = dict[str, Any]

NUMBERS = {None: NO_CARD} | {name: number for number, name in enumerate(CARD_NAMES)}


@dataclass(frozen=True)
class Codec(Generic[SeatView]):
    """How a game's views and moves are written in the bot protocol.

    A view is sent as its attributes that `keys` names. Cards and enums become their text, and tuples become lists, but
    for the named tuples in `objects`. `restore` makes the view again from that JSON, the rules and the legal moves.
    `moves` has every move by its text. `warm_up` calls the kernels that Python bots are offered and no view calls.
    """

    keys: Sequence[str]
    restore: Callable[[Json, Any, tuple[int, ...]], SeatView]
    moves: Mapping[str, int]
    objects: Collection[type] = ()
    warm_up: Callable[[], object] = lambda: None

    def describe(self, view: SeatView) -> Json:
        return {key: self._plain(getattr(view, key)) for key in self.keys}

    def _plain(self, value: object) -> object:
        kind = type(value)
        if kind is Card:
            return CARD_NAMES[cast(Card, value)]
        if kind in self.objects:
            return {key: self._plain(member) for key, member in cast(NamedTuple, value)._asdict().items()}
        if isinstance(value, tuple):
            return list(map(self._plain, value))
        return str(value) if isinstance(value, Enum) else value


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


CODECS = PerGame[Codec](lambda parts: parts.codec, Codec, "messages for bots in other processes")
