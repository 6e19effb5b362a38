"""The file that says which of a bot's knobs to tune, and within what bounds."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from cardtable.players.knobs import Value, is_number
from cardtable.players.schema import KnobValue
from cardtable.runtime.documents import read_document
from cardtable.runtime.errors import UsageError, suggestion

MOST_KNOBS, MOST_CHOICES = 100, 50
_LARGEST = 1e15
_EXAMPLE = 'as in lean = { start = 2.0, low = -3.0, high = 3.0 } or style = { start = "a", choices = ["a", "b"] }'


class Knob(BaseModel):
    """A number from `low` to `high`, which is a whole number if all three are; or one of some `choices`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    start: KnobValue
    low: KnobValue | None = None
    high: KnobValue | None = None
    choices: tuple[KnobValue, ...] = ()

    @model_validator(mode="after")
    def _starts_within_bounds(self) -> Self:
        if self.choices:
            if self.low is not None or self.high is not None:
                raise ValueError("give either choices, or low and high")
            if self.start not in self.choices or len(self.choices) > MOST_CHOICES:
                raise ValueError(f"start must be among the choices, of which there may be {MOST_CHOICES}")
        elif not all(one is not None and is_number(one) for one in (self.start, self.low, self.high)):
            raise ValueError(f"it needs three numbers, or choices, {_EXAMPLE}")
        elif not -_LARGEST < self.bounds[0] <= float(self.start) <= self.bounds[1] < _LARGEST:
            raise ValueError("start must lie from low to high")
        return self

    @property
    def bounds(self) -> tuple[float, float]:
        return float(self.low or 0), float(self.high or 0)

    @property
    def first(self) -> Value:
        """The value to start from, as the kind of number that the others will be."""
        return self.start if self.choices or self._is_whole else float(self.start)

    def values(self, around: Value, share: float, count: int) -> list[Value]:
        """The choices; or `count` numbers spread evenly over a `share` of the range, centred `around` one."""
        if self.choices:
            return list(self.choices)
        low, high = self.bounds
        width = share * (high - low)
        lowest = min(max(float(around) - width / 2, low), high - width)
        numbers = np.linspace(lowest, lowest + width, count).tolist()
        if self._is_whole:
            return sorted({round(number) for number in numbers})
        digits = 2 - int(np.floor(np.log10(width or 1)))
        return sorted({min(max(round(number, digits) + 0.0, low), high) for number in numbers})

    @property
    def _is_whole(self) -> bool:
        return all(isinstance(one, int) for one in (self.start, self.low, self.high))


def read_knobs(path: Path) -> dict[str, Knob]:
    try:
        return knobs_from(read_document(path))
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None


def knobs_from(content: object) -> dict[str, Knob]:
    """The knobs in a file's content. They may be under a heading `[knobs]`."""
    if isinstance(content, Mapping) and [*content] == ["knobs"]:
        content = content["knobs"]
    if not isinstance(content, Mapping) or not 0 < len(content) <= MOST_KNOBS:
        raise UsageError(f"it must have a line for each of 1 to {MOST_KNOBS} knobs, {_EXAMPLE}")
    return {name: _knob(name, line) for name, line in content.items()}


def _knob(name: str, line: object) -> Knob:
    try:
        return Knob.model_validate(line)
    except ValidationError as error:
        details = error.errors()
    if wrong := next((str(one["loc"][0]) for one in details if one["type"] == "extra_forbidden"), None):
        raise UsageError(f"{name}: unknown key {wrong:.60}{suggestion(wrong, Knob.model_fields)}")
    cause = details[0]["ctx"]["error"] if details[0]["type"] == "value_error" else f"write it {_EXAMPLE}"
    raise UsageError(f"{name}: {cause}")
