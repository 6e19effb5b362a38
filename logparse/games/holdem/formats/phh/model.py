"""The fields of a PHH hand, as its specification gives them. Amounts come out in millionths."""

import datetime
import math
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetPydanticSchema,
    PositiveInt,
    StrictFloat,
    ValidationError,
    model_validator,
)

from logparse.games.holdem.transcript import MOST_MONEY, MOST_RUNS, ONE, millionths

_MOST = MOST_MONEY // ONE
_MOST_LISTED = 100  # players; the replay says how many may really play
_FOR_EACH_PLAYER = ("antes", "blinds_or_straddles", "players", "finishing_stacks", "winnings", "dead_blinds")


class FieldError(Exception):
    """A value that PHH does not allow."""

    def __init__(self, key: str, expected: str) -> None:
        super().__init__(f"expected `{key}` to be {expected}")
        self.key = key


@lru_cache(maxsize=4096)
def _exact(number: float) -> int:
    if not abs(number) < _MOST:
        raise ValueError
    # TOML's numbers are doubles, and the shortest spelling of one gives back the digits that were written.
    return millionths(Decimal(repr(number)))


@lru_cache(maxsize=4096)
def _exact_or_unknown(number: float) -> int | None:
    return None if number == math.inf else _exact(number)


Amount = Annotated[int, GetPydanticSchema(lambda _, schema: schema(Annotated[StrictFloat, AfterValidator(_exact)]))]
Stack = Annotated[
    int | None, GetPydanticSchema(lambda _, schema: schema(Annotated[StrictFloat, AfterValidator(_exact_or_unknown)]))
]
_AMOUNT, _AMOUNTS = f"a number up to {_MOST - 1:,}", f"a list of numbers up to {_MOST - 1:,}"
_NAME, _PLAYERS = "a string or a number", "a list of players' numbers"
_Streets = Annotated[str, Field(pattern=r"^\S+( \S+){0,2}$")]


class Hand(BaseModel):
    """A hand of hold'em. Each description is what an error says is expected. The aliased fields are kibitz's own."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    ante_trimming_status: bool = Field(False, description="true or false")
    antes: list[Amount] | Amount = Field(description=_AMOUNTS, union_mode="left_to_right")
    blinds_or_straddles: list[Amount] = Field(description=_AMOUNTS)
    min_bet: Amount | None = Field(None, description=_AMOUNT)
    small_bet: Amount | None = Field(None, description=_AMOUNT)
    big_bet: Amount | None = Field(None, description=_AMOUNT)
    starting_stacks: list[Stack] = Field(description=_AMOUNTS)
    actions: list[str] = Field(description="a list of strings")
    players: list[str] | None = Field(None, description="a list of strings")
    finishing_stacks: list[Stack] | None = Field(None, description=_AMOUNTS)
    winnings: list[Amount] | None = Field(None, description=_AMOUNTS)
    venue: str | None = Field(None, description=_NAME)
    table: str | None = Field(None, description=_NAME)
    hand: str | None = Field(None, description=_NAME)
    currency: str | None = Field(None, description=_NAME)
    currency_symbol: str | None = Field(None, description=_NAME)

    pot_limit: bool = Field(False, alias="_pot_limit", description="true or false")
    unit: str | None = Field(None, alias="_unit", description=_NAME)
    tournament: str | None = Field(None, alias="_tournament", description=_NAME)
    dead_blinds: list[Amount] | None = Field(None, alias="_dead_blinds", description=_AMOUNTS)
    no_small_blind: bool = Field(False, alias="_no_small_blind", description="true or false")
    added: Amount | None = Field(None, alias="_added", description=_AMOUNT)
    rake: Amount | None = Field(None, alias="_rake", description=_AMOUNT)
    cashed_out: tuple[PositiveInt, ...] = Field((), alias="_cashed_out", description=_PLAYERS)
    seen_late: tuple[PositiveInt, ...] = Field((), alias="_seen_late", description=_PLAYERS)
    later_runs: tuple[_Streets, ...] = Field(
        (), alias="_later_runs", max_length=MOST_RUNS, description="a list of strings, each with a run's last streets"
    )

    @classmethod
    def of(cls, fields: Mapping[str, object]) -> Self:
        """The hand that a TOML table holds. Raises `FieldError`."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
        key = str(first["loc"][0])
        found = "but it is missing" if first["type"] == "missing" else f"found {first['input']!r:.60}"
        raise FieldError(key, f"{cls.model_fields[key.removeprefix('_')].description}, {found}")

    @model_validator(mode="after")
    def _has_a_value_for_each_player(self) -> Self:
        players = len(self.starting_stacks)
        if not 2 <= players <= _MOST_LISTED or any(one is not None and one <= 0 for one in self.starting_stacks):
            raise FieldError("starting_stacks", "a list of two or more amounts above 0")
        for name in _FOR_EACH_PLAYER:
            if isinstance(values := getattr(self, name), list) and len(values) != players:
                kind = "strings" if name == "players" else "amounts"
                raise FieldError(
                    Hand.model_fields[name].alias or name, f"a list of {players} {kind}, one for each player"
                )
        if max(self.cashed_out + self.seen_late, default=0) > players:
            raise FieldError("_cashed_out" if max(self.cashed_out, default=0) > players else "_seen_late", _PLAYERS)
        return self


class Time(BaseModel):
    """When a hand was played. A fault in these fields does not cost the hand."""

    year: int
    month: int
    day: int
    time: datetime.time | str = Field(datetime.time(), union_mode="left_to_right")
    time_zone: ZoneInfo | None = None
    time_zone_abbreviation: str = "UTC"

    def text(self) -> str:
        """The time as `YYYY/MM/DD HH:MM:SS ZONE`."""
        day = datetime.date(self.year, self.month, self.day)
        if isinstance(self.time, str):  # such as `8:15 PM`, which `read_times` may know
            noon = datetime.datetime.combine(day, datetime.time(12), self.time_zone)
            return f"{day:%Y/%m/%d} {self.time} {f'{noon:%z}' or self.time_zone_abbreviation}"
        when = datetime.datetime.combine(day, self.time, self.time_zone or self.time.tzinfo)
        if when.tzinfo:
            # When the clocks go back, only the abbreviation tells the two hours apart.
            when = when.replace(fold=when.replace(fold=1).tzname() == self.time_zone_abbreviation)
            return f"{when.astimezone(datetime.UTC):%Y/%m/%d %H:%M:%S} UTC"
        return f"{when:%Y/%m/%d %H:%M:%S} {self.time_zone_abbreviation}"


def time_text(fields: Mapping[str, object]) -> str | None:
    """A hand's time for `read_times`, if its day is given. Fields that are faulty are quoted, for it to report."""
    if not {"year", "month", "day"} <= fields.keys():
        return None
    try:
        return Time.model_validate(fields).text()
    except (ValueError, OverflowError):
        return ", ".join(f"{key} = {fields[key]}" for key in Time.model_fields if key in fields)
