"""What tuning found for one game."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from cardtable.players.knobs import Value
from cardtable.players.schema import POOLED, Section, Weights
from cardtable.runtime.wording import counted
from stats.estimation.estimates import Estimate, Measure
from stats.logged_rules import ChosenRules
from stats.tuning.cloning import CloneCheck
from stats.tuning.fitting import ModelCheck
from stats.tuning.knobs import KnobResult
from stats.tuning.opponents import Opposition
from stats.tuning.trial import Trial

GAIN = Measure("Gain", "Over the starting policy.", "mean", digits=1)

_CHANGES_SHOWN = 10
_MOST_DIGITS = 4
_ENDINGS = {
    "better": "It proved better, and replaces the starting policy.",
    "worse": "It proved worse, so the starting policy is kept.",
    "unproven": "That does not prove it better, so the starting policy is kept.",
}


@dataclass(frozen=True)
class Change:
    """A change in one weight of the policy, or in a knob.

    `size` is in the weight's own steps. `origin` says whether the logs or the search moved it most.
    """

    key: str
    meaning: str
    before: Value
    after: Value
    size: float
    origin: str


@dataclass(frozen=True)
class Verdict:
    """What tuning found for one game. `changes` are the new policy's largest, whether or not it was exported.

    If it was the `knobs` of a user's `bot` that were tuned, the changes and the trial are theirs.
    """

    game: str
    start: str
    hands: int
    games: int
    models: Sequence[ModelCheck]
    clones: Sequence[CloneCheck]
    opposition: Opposition
    changes: Sequence[Change]
    trial: Trial
    rules: ChosenRules
    habits: Mapping[str, str]  # of the players who were cloned
    bot: str = ""
    knobs: Sequence[KnobResult] = ()

    @property
    def subject(self) -> str:
        return "setting" if self.bot else "policy"

    @property
    def opponents(self) -> list[str]:
        return [*self.opposition.main]

    @property
    def replaced(self) -> bool:
        return self.trial.result == "better"

    @property
    def in_a_line(self) -> str:
        """Whether tuning helped."""
        if self.replaced:
            return f"Tuning helped: {_quoted(self.trial.gain, self.trial.unit)}, on fresh deals."
        return f"Tuning proved no better {self.subject}, so the {self.start} one is kept."

    @property
    def in_brief(self) -> str:
        """A sentence on the models and the clones."""
        replaced = f"{sum(check.replaced for check in self.models)} of {counted(len(self.models), 'model')}"
        cloned = counted(sum(check.player != POOLED for check in self.clones), "player")
        return f"The file has {replaced} refitted, and {cloned} cloned."

    @property
    def paragraphs(self) -> list[str]:
        """The choice of rules and whom tuning could not model, if there is anything to say; then the proof."""
        if not self.rules.playable:
            return [f"{self.rules.remark} No policy was tuned, so the starting policy is kept."]
        pooled = f"clone:{POOLED}" in self.opponents
        unmodelled = [group.explain(self.game, pooled) for group in self.opposition.unmodelled]
        proof = f"Under the rules {self.rules.text}, no better {self.subject} was found, so the starting one is kept."
        if self.changes:
            proof = " ".join([*self._figures(), self._ending().replace("policy", self.subject)])
        return [*filter(None, [self.rules.remark, *unmodelled, *map(str, self.knobs), proof])]

    def _figures(self) -> Iterator[str]:
        trial, met = self.trial, self.opposition
        yield (
            f"Under the rules {self.rules.text}, against {', '.join(self.opponents)}, on {trial.games:,} fresh "
            f"mirrored games, the new {self.subject} {_gained(trial.gain, trial.unit)} on the {self.start} one."
        )
        each = ", ".join(f"{_quoted(gain)} against {name}" for name, gain in trial.general_gains.items())
        if len(met.general) > 1:
            together = f"Against general opponents it {_gained(trial.general_gain)}:"
            yield f"{together if met.clones else 'That is'} {each}."
        elif met.clones:
            yield f"With a general opponent the change was {each}."
        yield f"Head to head its margin was {_quoted(trial.head_to_head)}."

    def _ending(self) -> str:
        if self.trial.counter and self.replaced:
            return "It proved better against that one opponent and, as a counter, replaces the starting policy."
        if self.trial.gain.above(0) and not self.replaced and self.opposition.clones:
            return (
                "The gain against the clones is not shown to hold against other opponents, so the starting policy is "
                "kept. --against NAME tunes a counter to one player."
            )
        return _ENDINGS[self.trial.result]

    def __str__(self) -> str:
        return " ".join(self.paragraphs)

    def as_json(self) -> dict[str, Any]:
        policy = {"opponents": self.opponents, "result": self.trial.result, "replaced": self.replaced}
        return {
            "hands": self.hands,
            "games": self.games,
            "rules": self.rules.text,
            "logged_rules": self.rules.shares,
            "unmodelled": list(map(asdict, self.opposition.unmodelled)),
            "models": {check.key: asdict(check) for check in self.models},
            "clones": {check.player: asdict(check) for check in self.clones},
            "policy": policy | asdict(self.trial) | {"changes": list(map(asdict, self.changes))},
            "habits": self.habits,
            "knobs": {one.name: one.as_json() for one in self.knobs},
            "verdict": str(self),
        }


def _gained(gain: Estimate, unit: str = "") -> str:
    if gain.value >= 0:
        return f"gained {_quoted(gain, unit)}"
    high, low = (None if end is None else -end for end in (gain.low, gain.high))
    return f"lost {_quoted(Estimate(gain.n, -gain.value, low, high), unit).removeprefix('+')}"


def _quoted(gain: Estimate, unit: str = "") -> str:
    """A gain and its interval, to enough decimal places for the interval's ends to differ."""
    width = (gain.high or 0) - (gain.low or 0)
    digits = min(max(1 - math.floor(math.log10(width)), 1), _MOST_DIGITS) if width > 0 else 1
    interval = replace(GAIN, digits=digits).interval(gain)
    return " ".join(filter(None, [f"{gain.value:+z.{digits}f}", unit, f"({interval})"]))


def changes(start: Section, proposed: Section, final: Section) -> list[Change]:
    found = []
    rows = zip(_keys(start, "policy"), start.vector(), proposed.vector(), final.vector(), start.steps(), strict=True)
    for (key, meaning), before, from_logs, after, step in rows:
        origin = "the logs" if abs(from_logs - before) >= abs(after - from_logs) else "the search"
        # A weight that only the logs move has no step. A half is a large change in any of those.
        found.append(
            Change(key, meaning, float(before), float(after), float(abs(after - before) / (step or 0.5)), origin)
        )
    return sorted((change for change in found if change.size), key=lambda change: -change.size)[:_CHANGES_SHOWN]


def _keys(section: Section, path: str, meaning: str = "") -> Iterator[tuple[str, str]]:
    for name, field in type(section).model_fields.items():
        value, key = getattr(section, name), f"{path}.{name}"
        if isinstance(section, Weights):
            places = [f"[{place}]" for place in range(len(value))] if isinstance(value, tuple) else [""]
            yield from ((key + place, field.description or meaning) for place in places)
        else:
            yield from _keys(value, key, field.description or "")
