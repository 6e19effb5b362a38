"""Event tables: their schemas, derived from the event classes, and the way back to events."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from enum import IntEnum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeAlias, get_args, get_origin, get_type_hints

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cardtable.rules.cards import CARD_NAMES, CARDS, Card
from cardtable.rules.events import Event
from cardtable.rules.game import Game
from cardtable.runtime.records import Int32s, Ints

EventTables: TypeAlias = Mapping[str, pl.DataFrame]

CARD = pl.Enum(CARD_NAMES)
# Transcripts and kernels hold money as whole millionths, which is as fine as any log writes it.
PLACES = 6
MONEY = pl.Decimal(38, PLACES)

# Signed, since a difference of unsigned counts wraps round without a word.
_PLAIN: dict[type, pl.DataType] = {int: pl.Int32(), bool: pl.Boolean(), str: pl.String(), Card: CARD, Decimal: MONEY}
_BY_NAME: dict[str, pl.DataType] = {"file": pl.Categorical(), "rules": pl.Categorical(), "time": pl.Int64()}


class LazyEventTables(Mapping[str, pl.DataFrame]):
    """Tables that are each built when first asked for."""

    def __init__(self, **builders: Callable[[], pl.DataFrame]) -> None:
        self._builders = {name: cache(build) for name, build in builders.items()}

    def __getitem__(self, name: str) -> pl.DataFrame:
        return self._builders[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._builders)

    def __len__(self) -> int:
        return len(self._builders)


def schema_of(event: type[Event]) -> pl.Schema:
    return pl.Schema({name: _BY_NAME.get(name) or _dtype(hint) for name, hint in get_type_hints(event).items()})


def event_table(event: type[Event], rows: pl.DataFrame, files: pl.Series) -> pl.DataFrame:
    """The event's table, from rows with a `source` for its file and with numbers for its cards and enums."""
    columns = []
    for name, dtype in schema_of(event).items():
        if name == "file":
            columns.append(files.gather(rows["source"]).alias(name))
        elif isinstance(dtype, pl.Enum):
            columns.append(dtype.categories.cast(dtype).gather(rows[name]).alias(name))
        elif dtype == MONEY:
            columns.append(money(rows[name]))
        else:
            columns.append(rows[name].cast(dtype))
    return pl.DataFrame(columns)


def table_of_events(kind: type[Event], events: Iterable[Event]) -> pl.DataFrame:
    """The table of those events that are of one kind."""

    def cell(value: object) -> object:
        return (
            list(map(cell, value))
            if isinstance(value, tuple)
            else str(value)
            if isinstance(value, Card | IntEnum)
            else value
        )

    schema = schema_of(kind)
    rows = [[cell(getattr(event, name)) for name in schema] for event in events if type(event) is kind]
    return pl.DataFrame(rows, schema, orient="row")


def events_of(game: Game, tables: EventTables) -> Iterator[Event]:
    """The tables' events in the order in which they happened, made one at a time."""
    streams = (_events(event, tables[name]) for name, event in game.event_tables.items())
    return heapq.merge(*streams, key=lambda event: (event.hand_id, event.step))


def money(millionths: pl.Series) -> pl.Series:
    return (millionths.cast(MONEY) * Decimal(1).scaleb(-PLACES)).cast(MONEY)


def numbers(column: pl.Series) -> Ints:
    """A column for a kernel: cards and enums as their numbers, money in millionths, and -1 for unknown."""
    return np.array(column.to_physical().cast(pl.Int64).fill_null(-1).to_numpy(), order="C")


def known(name: str, values: NDArray[np.integer]) -> pl.Series:
    """A column from a kernel, in which -1 stood for unknown."""
    return pl.DataFrame({"value": values}).select(pl.when(pl.col("value") >= 0).then("value").alias(name)).to_series()


def card_bits(cards: pl.Expr) -> pl.Expr:
    """A list of cards as a bit set. If a card comes twice, the set has fewer members than the list."""
    bits = pl.element().to_physical().replace_strict(range(52), [1 << card for card in CARDS], return_dtype=pl.Int64)
    return cards.list.eval(bits).list.sum()


def card_lists(name: str, bits: Ints) -> pl.Series:
    """Bit sets as lists of cards. An empty set stands for unknown cards."""
    held = np.unpackbits(np.ascontiguousarray(bits, "<i8").view(np.uint8), bitorder="little").view(bool)
    cards = CARD.categories.cast(CARD).gather(np.flatnonzero(held) % 64)
    return lists(name, cards, np.bitwise_count(bits)).set(pl.Series(bits == 0), None)


def spread(lengths: NDArray[np.integer]) -> tuple[Int32s, Int32s]:
    """Each item's group and its place in that, for items that lie end to end in groups of the given lengths."""
    groups = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    starts = (np.cumsum(lengths) - lengths).astype(np.int32)
    return groups, np.arange(len(groups), dtype=np.int32) - starts[groups]


def lists(name: str, values: pl.Series, lengths: NDArray[np.integer]) -> pl.Series:
    """Cut `values` into consecutive lists of the given lengths."""
    owners = pl.Series("owner", np.repeat(np.arange(len(lengths), dtype=np.uint32), lengths)).set_sorted()
    grouped = pl.DataFrame([owners, values.alias(name)]).group_by("owner", maintain_order=True).agg(name)
    places = pl.Series(np.cumsum(lengths > 0) - 1).set(pl.Series(lengths == 0), None)
    return grouped[name].gather(places).fill_null([])


def _present(hint: Any) -> Any:
    """`X` for `X | None`."""
    return next(one for one in get_args(hint) if one is not NoneType) if isinstance(hint, UnionType) else hint


def _dtype(hint: Any) -> pl.DataType:
    hint = _present(hint)
    if get_origin(hint) is tuple:
        return pl.List(_dtype(get_args(hint)[0]))
    return pl.Enum([str(member) for member in hint]) if issubclass(hint, IntEnum) else _PLAIN[hint]


def _reviver(hint: Any) -> Callable[[Any], Any]:
    hint = _present(hint)
    if get_origin(hint) is tuple:
        member = _reviver(get_args(hint)[0])
        return lambda values: None if values is None else tuple(map(member, values))
    if hint is Card or issubclass(hint, IntEnum):
        return {str(one): one for one in (CARDS if hint is Card else hint)}.get
    return _without_padding if hint is Decimal else lambda value: value


def _without_padding(amount: Decimal | None) -> Decimal | None:
    return None if amount is None else Decimal(f"{amount.normalize():f}")


def _events(event: type[Event], rows: pl.DataFrame) -> Iterator[Event]:
    revivers = {name: _reviver(hint) for name, hint in get_type_hints(event).items()}
    for row in rows.iter_rows(named=True):
        yield event(**{name: revive(row[name]) for name, revive in revivers.items()})
