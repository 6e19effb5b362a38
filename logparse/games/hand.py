"""`Hand`: the base class of the plain descriptions of hands that formats give, one at a time or as columns."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from datetime import UTC, datetime
from decimal import Decimal
from typing import ClassVar, NamedTuple

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.runtime.errors import UsageError
from logparse.formats.interface import Transcript
from logparse.formats.segments import new_source
from logparse.pipeline.problems import Cause, Diagnostics

NUMBERS = pl.List(pl.Int64)
MOST_POINTS = 10_000

_LEAST_TOO_LARGE = 10**11  # of amounts
_COMMON = {
    "players": pl.List(pl.String),
    "rules": pl.String(),
    "game": pl.Int64(),
    "time": pl.Int64(),
    "goes_on": pl.Boolean(),
}


class Check(NamedTuple):
    """A fault that a row of hands may have, and its message."""

    fails: pl.Expr
    message: pl.Expr


@dataclass(frozen=True, kw_only=True)
class Hand(ABC):
    """One hand of a log, as a format describes it.

    `players` names the seats. Hands in a row with the same `players`, `rules` and `game` are one game. One
    that `goes_on` is of the last hand's game though the players have changed.
    """

    game_name: ClassVar[str]
    columns: ClassVar[Mapping[str, pl.DataType]]  # the type of each of a subclass's fields

    players: Sequence[str]
    rules: str = ""  # as for `kibitz match --rules`
    game: Hashable = None
    time: datetime | float | None = None  # a number is in Unix seconds, and a time with no zone in UTC
    goes_on: bool = False

    @classmethod
    @abstractmethod
    def checks(cls) -> Iterator[Check]:
        """What must hold of a row before the rules can be asked about it. Kernels index arrays by its numbers."""

    @classmethod
    @abstractmethod
    def transcript(cls, hands: pl.DataFrame) -> Transcript:
        """The transcript of rows that have passed the checks. Each also has its `source` and `hand`."""

    @classmethod
    def rules_for(cls, rules: str, _players: int) -> str:
        """The usual spelling of a hand's rules. Raises `UsageError` if there are no such rules."""
        return GAMES[cls.game_name].describe(GAMES[cls.game_name].rules(rules))

    @classmethod
    def schema(cls) -> pl.Schema:
        return pl.Schema({**_COMMON, **cls.columns})

    def values(self) -> dict[str, object]:
        """The fields, in the shape of their columns."""
        time = self.time
        seconds = time.replace(tzinfo=time.tzinfo or UTC).timestamp() if isinstance(time, datetime) else time
        if seconds is not None and not (isinstance(seconds, int | float) and 0 <= seconds < 2**63):
            raise ValueError(f"expected a time from 1970 on, as a datetime or in Unix seconds, found {time!r}")
        own = {name: getattr(self, name) for name in ("players", "rules", "goes_on", *self.columns)}
        return own | {"time": None if seconds is None else int(seconds)}

    def row(self) -> dict[str, object]:
        """The hand as a row of its columns, but for `game`. Raises `ValueError` for a value of the wrong type."""
        schema = _COMMON | dict(self.columns)
        return {name: _cell(value, schema[name], name) for name, value in self.values().items()}


def _cell(value: object, dtype: object, field: str) -> object:
    if value is None:
        return None
    if isinstance(dtype, pl.List) and isinstance(value, Sequence):
        return [_cell(item, dtype.inner, field) for item in value]
    if isinstance(dtype, pl.Struct) and isinstance(value, tuple):
        return {one.name: _cell(item, one.dtype, field) for one, item in zip(dtype.fields, value, strict=False)}
    if isinstance(dtype, pl.Decimal):
        exact = isinstance(value, int) or (isinstance(value, Decimal) and value.is_finite())
        if not (exact and isinstance(value, int | Decimal) and 0 <= value < _LEAST_TOO_LARGE):
            raise ValueError(f"expected an amount as an int or a Decimal, from 0 to 99,999,999,999, found {value!r}")
        return round(Decimal(value), dtype.scale)
    if dtype == pl.Int64 and isinstance(value, int) and abs(value) < 2**63:
        return int(value)
    if (dtype == pl.String and isinstance(value, str)) or (dtype == pl.Boolean and isinstance(value, bool)):
        return value
    what = "a list" if isinstance(dtype, pl.List) else "text" if dtype == pl.String else "a card or a whole number"
    raise ValueError(f"expected {'a move' if isinstance(dtype, pl.Struct) else what} in `{field}`, found {value!r}")


def transcript_of(kind: type[Hand], hands: pl.DataFrame, diagnostics: Diagnostics) -> Transcript:
    """The transcript of rows that have a `source`, a `hand` and a column for each field. A faulty row is an error."""
    hands = _completed(kind, hands)
    hands = hands.with_columns(seats=pl.col("players").list.len().cast(pl.Int64))
    spelled = [(*case, *_rules_or_error(kind, *case)) for case in hands.select("rules", "seats").unique().rows()]
    known = pl.DataFrame(
        spelled, {"rules": pl.String, "seats": pl.Int64, "_rules": pl.String, "_why": pl.String}, orient="row"
    )
    hands = hands.join(known, on=["rules", "seats"], how="left", maintain_order="left")
    required = [one.name for one in fields(kind) if one.default is MISSING and one.default_factory is MISSING]
    checks = [
        Check(pl.col("error").is_not_null(), pl.col("error")),
        *(Check(pl.col(name).is_null(), pl.lit(f"this hand has no `{name}`")) for name in required),
        Check(_has_nulls(pl.col("players")), pl.lit("each player's name must be a str")),
        Check(pl.col("_why").is_not_null(), pl.col("_why")),
        *kind.checks(),
    ]
    failing = hands.select(pl.any_horizontal(one.fails for one in checks).fill_null(False)).to_series()
    if failing.any():
        message = pl.coalesce(pl.when(one.fails).then(one.message) for one in checks)
        faults = hands.filter(failing).select("source", line="hand", message=message)
        diagnostics.broken(faults, lambda row: Cause(row["message"]))
        hands = hands.filter(~failing)
    differs = (pl.col(name).ne_missing(pl.col(name).shift()) for name in ("source", "players", "rules", "game"))
    first_line = pl.when(pl.any_horizontal(differs), ~pl.col("goes_on") | new_source()).then("hand").forward_fill()
    return kind.transcript(hands.with_columns(game=first_line, rules="_rules"))


def _completed(kind: type[Hand], hands: pl.DataFrame) -> pl.DataFrame:
    """The rows with a column of the right type for every field."""
    schema = kind.schema()
    if strangers := [name for name in hands.columns if name not in (*schema, "source", "hand", "error")]:
        raise TypeError(f"{kind.__name__} has no field {strangers[0]!r}; it has {', '.join(schema)}")
    columns = [pl.col("error") if "error" in hands else pl.lit(None, pl.String).alias("error")]
    for one in fields(kind):
        dtype, column = schema[one.name], pl.col(one.name)
        if one.name not in hands and one.default is MISSING and one.default_factory is MISSING:
            raise TypeError(f"{kind.__name__} needs a column {one.name!r}")
        if one.name not in hands:
            default = None if one.default is MISSING else _cell(one.default, dtype, one.name)
            column = pl.lit(pl.Series([default], dtype=dtype)).first()
        elif hands.schema[one.name] == pl.Datetime:
            column = column.dt.epoch("s")
        elif one.name == "game":
            column = column.rle_id()
        elif isinstance(dtype, pl.List) and isinstance(dtype.inner, pl.Struct):
            column = column.list.eval(_with_members(dtype.inner, hands.schema[one.name]))
        columns.append(column.cast(dtype).alias(one.name))
    return hands.with_columns(columns).with_columns(pl.col("rules").fill_null(""))


def _with_members(wanted: pl.Struct, given: pl.DataType) -> pl.Expr:
    """An item of a list of moves, with null for each member that it lacks."""
    has = given.inner.to_schema() if isinstance(given, pl.List) and isinstance(given.inner, pl.Struct) else {}
    members = (
        pl.element().struct[one.name] if one.name in has else pl.lit(None, one.dtype).alias(one.name)
        for one in wanted.fields
    )
    return pl.struct(members) if has else pl.element()


def _rules_or_error(kind: type[Hand], rules: str, players: int | None) -> tuple[str | None, str | None]:
    try:
        return kind.rules_for(rules, players or 0), None
    except UsageError as error:
        return None, str(error)


def _has_nulls(lists: pl.Expr) -> pl.Expr:
    return lists.list.drop_nulls().list.len() < lists.list.len()


def flat(lists: pl.Expr) -> pl.Expr:
    """The items of each row's lists, end to end."""
    return lists.list.eval(pl.element().explode(empty_as_null=False, keep_nulls=False))


def member(moves: str, name: str) -> pl.Expr:
    """One member of each of a row's moves."""
    return pl.col(moves).list.eval(pl.element().struct[name])


def within(what: str, numbers: pl.Expr, least: int, below: int | pl.Expr) -> Check:
    """A check that the numbers in each row's list are in a range, where they are known."""
    low, high, limit = numbers.list.min(), numbers.list.max(), pl.lit(below) if isinstance(below, int) else below
    found = pl.when(low < least).then(low).otherwise(high)
    return Check(
        (low < least) | (high >= limit),
        pl.format(f"expected {what} from {least} to {{}}, found {{}}", limit - 1, found),
    )


def are_cards(cards: pl.Expr) -> Check:
    """A check that each row's list has nothing but cards."""
    low, high = cards.list.min(), cards.list.max()
    found = pl.when(low < 0).then(low).when(high >= 52).then(high).cast(pl.String).fill_null("None")
    return Check((low < 0) | (high >= 52) | _has_nulls(cards), "expected a Card, found " + found)


def known_verbs(verbs: Sequence[str]) -> Check:
    """A check that each of a row's `moves` has one of the verbs."""
    others = member("moves", "verb").list.eval(pl.element().fill_null("")).list.filter(~pl.element().is_in(list(verbs)))
    return Check(
        others.list.len() > 0,
        pl.format(f"there is no move '{{}}'; choose from {', '.join(verbs)}", others.list.first()),
    )


def each_move(hands: pl.DataFrame) -> pl.DataFrame:
    """A row for each of the hands' `moves`, with its members."""
    return hands.select("source", "hand", "line", "moves").explode("moves", empty_as_null=False).unnest("moves")
