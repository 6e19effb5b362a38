"""The building blocks of the parameter file.

A feature is declared once, as a field of a NamedTuple that a kernel fills. Its key in the file, its comment
and its untuned weight all come from that field.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Self, cast, get_type_hints

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    StrictStr,
    ValidationInfo,
    create_model,
    field_validator,
)
from typing_extensions import TypeVar

from cardtable.games.registry import PerGame
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, WeightTree

TIE = 1e-9  # scores as near as this are equal

Number = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-1e6, le=1e6)]
KnobValue = StrictBool | StrictInt | Annotated[float, Field(strict=True, allow_inf_nan=False)] | StrictStr
BySize = tuple[Number, Number, Number]


@dataclass(frozen=True, slots=True)
class Feature:
    """The meaning and the untuned weight of one feature.

    `step` is a change of weight that would be noticed at the table. Search leaves a step of 0 alone.

    A feature that has three weights may give `each` its own untuned value.
    """

    meaning: str
    untuned: float = 0.0
    step: float = 0.0
    each: tuple[float, float, float] | None = None


def part(kind: type["Section"], meaning: str) -> Any:
    """A field that holds a section of the given kind, untuned by default."""
    return Field(kind(), description=meaning)


class Section(BaseModel):
    """A table of the parameter file."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _as_its_kind(cls, value: Any, info: ValidationInfo) -> Any:
        # Tables of weights are made at run time, so annotations can only call them `Weights`.
        default = cls.model_fields[str(info.field_name)].default
        return type(default).model_validate(value) if isinstance(default, Weights) else value

    def sections(self) -> Iterator[tuple[str, "Section"]]:
        return ((name, value) for name, value in self if isinstance(value, Section))

    def record(self) -> WeightTree:
        """The section for kernels: a record with an array for each table of weights."""
        values = {name: section.record() for name, section in self.sections()}
        record: WeightTree = np.zeros(1, [(name, value.dtype, value.shape) for name, value in values.items()])[0]
        for name, value in values.items():
            record[name] = value
        return record

    def vector(self) -> Floats:
        """Every weight in the section, in the order of the file."""
        return np.concatenate([section.vector() for _, section in self.sections()])

    def steps(self) -> Floats:
        """Each weight's step for the search, in the order of `vector`."""
        return np.concatenate([section.steps() for _, section in self.sections()])

    def with_vector(self, vector: Floats) -> Self:
        """The section with other weights, given in the order of `vector`."""
        changes = {}
        for name, section in self.sections():
            mine, vector = np.split(vector, [len(section.vector())])
            changes[name] = section.with_vector(mine)
        return self.model_copy(update=changes)


class Weights(Section):
    """A section that has a weight for each feature, or three where they differ by hand size or stage."""

    def record(self) -> WeightTree:
        return cast(WeightTree, np.array([value for _, value in self], np.float64))

    def vector(self) -> Floats:
        return self.record().ravel()

    def steps(self) -> Floats:
        features = (field.metadata[-1] for field in type(self).model_fields.values())
        return np.repeat([feature.step for feature in features], len(self.vector()) // len(self.record()))

    def with_vector(self, vector: Floats) -> Self:
        # Rounded here, so that what is tried at the table is what the file will say.
        rows: Any = (vector.round(4) + 0.0).reshape(self.record().shape).tolist()
        return self.model_validate(dict(zip(type(self).model_fields, rows, strict=True)))


def stacked(sections: Sequence[Section]) -> WeightTree:
    """Sections of one kind as an array for kernels."""
    return cast(WeightTree, np.array([section.record() for section in sections]))


def weights_of(name: str, features: dict[str, Feature], module: str, *, by_size: bool = False) -> type[Weights]:
    """The section with a weight for each feature. Assign it to `name` in `module`, so that it pickles."""
    fields: dict[str, Any] = {
        key: (
            Annotated[BySize if by_size else Number, feature],
            Field(feature.each or (feature.untuned,) * 3 if by_size else feature.untuned, description=feature.meaning),
        )
        for key, feature in features.items()
    }
    return create_model(name, __base__=Weights, __module__=module, **fields)


def declared(features: type[tuple[object, ...]]) -> dict[str, Feature]:
    """The features that a NamedTuple's fields are annotated with."""
    return {key: hint.__metadata__[0] for key, hint in get_type_hints(features, include_extras=True).items()}


@kernel
def weigh(weights: Floats, features: Sequence[float]) -> float:
    """The weighted sum of some features."""
    total = 0.0
    for index in range(len(features)):
        total += weights[index] * features[index]
    return total


@kernel
def copy_into(row: Floats, features: Sequence[float]) -> None:
    for index in range(len(features)):
        row[index] = features[index]


@kernel
def logistic(score: float) -> float:
    return float(1.0 / (1.0 + np.exp(-score)))


class LogFile(Section):
    name: str
    sha256: str


class KnobTrial(Section):
    """What one value of a knob gained on its starting value, and the 95% interval of that."""

    knob: str
    value: KnobValue
    gain: float
    low: float
    high: float
    games: int


class Source(Section):
    """Where a game's values came from."""

    start: str = Field(default="untuned", description="The parameters that the fit began from")
    rules: str = Field(default="", description="The rules that the policy was searched for and tried under")
    hands: int = Field(default=0, ge=0, description="Hands fitted on")
    games: int = Field(default=0, ge=0, description="The games that they belong to")
    verdict: str = Field(default="", description="What tuning found")
    logs: tuple[LogFile, ...] = ()
    knob_trials: tuple[KnobTrial, ...] = ()


Models = TypeVar("Models", bound=Section, covariant=True, default=Section)
Policy = TypeVar("Policy", bound=Section, covariant=True, default=Section)
Clone = TypeVar("Clone", bound=Section, covariant=True, default=Section)

POOLED = "(field)"


class Profile(Section, Generic[Clone]):
    """What is known of one player in the logs."""

    hands: int = Field(ge=0)
    habits: dict[str, Number] = {}
    clone: Clone | None = None


class Strategy(Section, Generic[Models, Policy, Clone]):
    """One game's part of the parameter file."""

    against: str = Field(default=POOLED, description="The clone that `search` expects its opponents to play like")
    knobs: dict[str, KnobValue] = Field({}, description="For a bot of your own, entered as BOT@FILE")
    policy: Policy
    models: Models
    source: Source = Field(Source(), description="Where these values came from")
    opponents: dict[str, Profile[Clone]] = Field({}, description="Each player's habits and, given enough hands, clone")

    def __reduce__(self) -> tuple[object, ...]:
        # pickle cannot find the class of a profile, which pydantic makes for each kind of clone.
        return type(self).model_validate, (self.model_dump(serialize_as_any=True),)

    def clones(self) -> dict[str, Clone]:
        return {name: profile.clone for name, profile in self.opponents.items() if profile.clone}

    def policy_of(self, clone: Clone | None) -> Policy:
        """The policy under which `heuristic` plays as the clone does. With no clone, as `baseline` does."""
        raise NotImplementedError


STRATEGIES = PerGame[type[Strategy]](lambda parts: parts.strategy, Strategy, "parameters")
