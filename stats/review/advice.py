"""A piece of common advice, with the verdict on it."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from stats.estimation.estimates import Estimate, Measure


@dataclass(frozen=True)
class Claim:
    """A piece of common advice.

    It holds if `measure` is above `bar`, and fails if that is not even `worthwhile` above it.
    """

    saying: str
    source: Literal["logs", "simulation"]
    measure: Measure
    bar: float = 0.0
    worthwhile: float = 0.0


@dataclass(frozen=True)
class ClaimResult:
    """The result of testing a claim."""

    claim: Claim
    effect: Estimate | None

    @property
    def verdict(self) -> Literal["holds", "fails", "too little data"]:
        if self.effect and self.effect.above(self.claim.bar):
            return "holds"
        return (
            "fails" if self.effect and self.effect.below(self.claim.bar + self.claim.worthwhile) else "too little data"
        )

    def as_json(self) -> dict[str, Any]:
        claim, effect = self.claim, self.effect and asdict(self.effect)
        measured = {
            "measure": claim.measure.title,
            "meaning": claim.measure.meaning,
            "bar": claim.bar,
            "effect": effect,
        }
        return {"saying": claim.saying, "source": claim.source, "verdict": self.verdict} | measured

    def __str__(self) -> str:
        measure = self.claim.measure
        return f"{measure.title}: {measure.quote(self.effect)}" if self.effect else "The logs have too few such cases"
