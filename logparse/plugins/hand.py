"""`Hand`: the base class of the descriptions that a plugin gives of its hands."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, ClassVar, TypeAlias

import polars as pl

# The name of a transcript's frame, and a row for it without its `source` and `hand`.
Row: TypeAlias = tuple[str, dict[str, Any]]


@dataclass(frozen=True, kw_only=True)
class Hand(ABC):
    """One hand of a log, as a plugin describes it.

    `players` names the seats. Hands in a row with the same `players`, `rules` and `game` are one game.
    """

    game_name: ClassVar[str]
    frames: ClassVar[Mapping[str, pl.Schema]]

    players: Sequence[str]
    rules: str = ""  # as for `kibitz match --rules`
    game: Hashable = None
    time: datetime | float | None = None  # a number is in Unix seconds, and a time with no zone in UTC

    @property
    def seconds(self) -> int | None:
        time = self.time
        if isinstance(time, datetime):
            time = time.replace(tzinfo=time.tzinfo or UTC).timestamp()
        if time is not None and not (isinstance(time, int | float) and 0 <= time < 2**63):
            raise ValueError(f"expected a time from 1970 on, as a datetime or in Unix seconds, found {self.time!r}")
        return None if time is None else int(time)

    @abstractmethod
    def rows(self, line: int) -> Iterator[Row]:
        """The hand as rows of its game's transcript. Raises ValueError for what no table could hold."""


def require(what: str, values: Iterable[object], below: int) -> None:
    """Raise `ValueError` unless each value is a whole number from 0 up to `below`. Kernels index arrays by them."""
    for value in values:
        if not (isinstance(value, int) and 0 <= value < below):
            raise ValueError(f"expected {what} from 0 to {below - 1}, found {value!r}")


def given(*values: object) -> list[object]:
    """Those of the values that are not None."""
    return [value for value in values if value is not None]


def require_cards(cards: Iterable[object]) -> None:
    for card in cards:
        if not (isinstance(card, int) and 0 <= card < 52):
            raise ValueError(f"expected a Card, found {card!r}")
