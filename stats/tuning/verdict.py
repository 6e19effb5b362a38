"""What tuning found for one game."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from cardtable.players.schema import POOLED, Section, Weights
from stats.estimates import Measure
from stats.rules import ChosenRules
from stats.tuning.cloning import CloneCheck
from stats.tuning.fitting import ModelCheck
from stats.tuning.trial import Trial
from stats.wording import counted

GAIN = Measure("Gain", "Over the starting policy.", "mean", digits=1)

_CHANGES_SHOWN = 10
_ENDINGS = {
    "better": "It proved better, and replaces the starting policy.",
    "worse": "It proved worse, so the starting policy is kept.",
    "unproven": "That does not prove it better, so the starting policy is kept.",
}


@dataclass(frozen=True)
class Change:
    """`size` is in the weight's own steps. `origin` says whether the logs or the search moved it most."""

    key: str
    meaning: str
    before: float
    after: float
    size: float
    origin: str


@dataclass(frozen=True)
class Verdict:
    """`changes` are the new policy's largest, whether or not it was exported."""

    game: str
    start: str
    hands: int
    games: int
    models: Sequence[ModelCheck]
    clones: Sequence[CloneCheck]
    opponents: Sequence[str]
    changes: Sequence[Change]
    trial: Trial
    rules: ChosenRules

    @property
    def replaced(self) -> bool:
        return self.trial.result == "better"

    @property
    def in_brief(self) -> str:
        """The models and the clones."""
        replaced = f"{sum(check.replaced for check in self.models)} of {counted(len(self.models), 'model')}"
        cloned = counted(sum(check.player != POOLED for check in self.clones), "player")
        return f"The file has {replaced} refitted, and {cloned} cloned."

    def __str__(self) -> str:
        gain, margin = self.trial.gain, self.trial.head_to_head
        return (
            f"{self.rules.remark} Under the rules {self.rules.text}, "
            f"against {', '.join(self.opponents)}, on {self.trial.games:,} fresh mirrored games, the new policy gained "
            f"{gain.value:+.1f} {self.trial.unit} ({GAIN.interval(gain)}) on the {self.start} one. Head to head its "
            f"margin was {margin.value:+.1f} ({GAIN.interval(margin)}). {_ENDINGS[self.trial.result]}"
        ).lstrip()

    def as_json(self) -> dict[str, Any]:
        policy = {"opponents": self.opponents, "result": self.trial.result, "replaced": self.replaced}
        return {
            "hands": self.hands,
            "games": self.games,
            "rules": self.rules.text,
            "logged_rules": self.rules.shares,
            "models": {check.key: asdict(check) for check in self.models},
            "clones": {check.player: asdict(check) for check in self.clones},
            "policy": policy | asdict(self.trial) | {"changes": list(map(asdict, self.changes))},
            "verdict": str(self),
        }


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
