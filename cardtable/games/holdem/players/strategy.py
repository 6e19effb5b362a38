"""Hold'em's part of the parameter file. Its defaults are the baseline's rule of thumb: every triple says call."""

from dataclasses import replace
from typing import Self

from pydantic import model_validator

from cardtable.games.holdem.players.habits import Situation
from cardtable.games.holdem.players.heuristic import BluffCase, CallCase, Grading, RaiseCase
from cardtable.games.holdem.players.holdings import Traits
from cardtable.games.holdem.players.opening import Opening
from cardtable.games.holdem.players.reading import Modelling
from cardtable.games.holdem.players.tight import Style
from cardtable.players.schema import POOLED, Feature, Section, Strategy, Weights, declared, part, stacked, weights_of
from cardtable.runtime.records import WeightTree

_HABIT = declared(Situation) | declared(Traits)
_GRADES = {
    "strong": "When a raise clearly pays",
    "good": "When it just does",
    "semi_bluff": "When a bluff pays, and so does the draw",
    "fair": "When a call clearly pays",
    "bluff": "When a bluff pays, and a call is free or does not",
    "marginal": "When a call just pays",
    "weak": "When nothing does",
}


def _habit(**untuned: float) -> dict[str, Feature]:
    return {name: replace(feature, untuned=untuned.get(name, 0.0)) for name, feature in _HABIT.items()}


# Until there are logs, others are expected to raise their better hands and fold their worse, and more so in a crowd.
_FOLDING = _habit(base=-0.5, price=5.0, crowd=0.8, raised=0.5, own_raises=-1.0, strength=-4.0, strong=-3.0, suited=-1.0)
_BETTING = _habit(base=-1.0, crowd=-0.4, initiative=1.2, before_raiser=-1.0, strength=1.0, strong=2.0, suited=0.6)
_RAISING = _habit(base=-1.8, raised=-0.8, reraised=-0.5, strength=1.0, strong=1.5, best=1.5, suited=0.3)

FoldingWeights = weights_of("FoldingWeights", _FOLDING, __name__, by_size=True)
BettingWeights = weights_of("BettingWeights", _BETTING, __name__, by_size=True)
RaisingWeights = weights_of("RaisingWeights", _RAISING, __name__, by_size=True)
RaiseWeights = weights_of("RaiseWeights", declared(RaiseCase), __name__, by_size=True)
CallWeights = weights_of("CallWeights", declared(CallCase), __name__, by_size=True)
BluffWeights = weights_of("BluffWeights", declared(BluffCase), __name__, by_size=True)
OpeningWeights = weights_of("OpeningWeights", declared(Opening), __name__)
StyleWeights = weights_of("StyleWeights", declared(Style), __name__)
GradingWeights = weights_of("GradingWeights", declared(Grading), __name__)
ModellingWeights = weights_of("ModellingWeights", declared(Modelling), __name__)
Triples = weights_of(
    "Triples",
    {name: Feature(meaning, each=(0.0, 1.0, 0.0)) for name, meaning in _GRADES.items()},
    __name__,
    by_size=True,
)
Triple = weights_of(
    "Triple", {move: Feature(f"The weight of a {move}", 1.0) for move in ("fold", "call", "raise")}, __name__
)


class Habits(Section):
    folding: Weights = part(FoldingWeights, "Log odds of a fold to a call: before the flop, on flop and turn, river")
    betting: Weights = part(BettingWeights, "Log odds of a bet to a check, at the same three stages")
    raising: Weights = part(RaisingWeights, "Log odds of a raise to a call, at the same three stages")

    def record(self) -> WeightTree:
        """By fold, bet or raise, by feature, and by stage."""
        return stacked([section for _, section in self.sections()])


class HoldemModels(Section):
    limit: Habits = part(Habits, "How fixed limit is played. A player's range follows from its moves")
    no_limit: Habits = part(Habits, "The same for no limit and pot limit, which no bundled player plays")


class HoldemPolicy(Section):
    opening: Weights = part(OpeningWeights, "The hands raised when nobody has; first in, the others are folded")
    raising: Weights = part(RaiseWeights, "The margin for a raise: before the flop, on flop and turn, river")
    calling: Weights = part(CallWeights, "The margin for a call, at the same three stages")
    bluffing: Weights = part(BluffWeights, "The margin for a bluff, at the same three stages")
    grading: Weights = part(GradingWeights, "How the margins pick a triple")
    triples: Weights = part(Triples, "The weights of a fold, a call and a raise. A free check is never folded")
    modelling: Weights = part(ModellingWeights, "Opponent modelling")
    expected: Habits = part(Habits, "How an opponent is expected to play until it is known better")
    random: Weights = part(Triple, "The probability triple of `random`, which `heuristic` does not read")
    tight: Weights = part(StyleWeights, "The style of `tight`, which `heuristic` does not read either")

    @model_validator(mode="after")
    def _triples_are_chances(self) -> Self:
        triples = {f"triples.{name}": triple for name, triple in self.triples} | {"random": self.random.record()}
        for key, triple in triples.items():
            if min(triple) < 0 or max(triple) == 0:
                raise ValueError(f"{key} needs weights of 0 or more, and one above 0")
        return self

    def by_the_book(self) -> "HoldemPolicy":
        """With triples that follow the margins, a range to open with, and opponent modelling."""
        triples = {
            "strong": (0, 0.03, 0.97),
            "good": (0, 0.2, 0.8),
            "semi_bluff": (0, 0.25, 0.75),
            "fair": (0, 1, 0),
            "bluff": (0.25, 0, 0.75),
            "marginal": (0.3, 0.7, 0),
            "weak": (1, 0, 0),
        }
        modelling = ModellingWeights.model_validate({"ranges": 1, "learning": 1})
        opening = OpeningWeights.model_validate({"width": 0.8})
        return self.model_copy(update={"triples": Triples(**triples), "modelling": modelling, "opening": opening})


class HoldemStrategy(Strategy[HoldemModels, HoldemPolicy, Habits]):
    models: HoldemModels = part(HoldemModels, "Replaced when new values predict held-out games better")
    policy: HoldemPolicy = part(HoldemPolicy, "Replaced when new values play better")

    def policy_of(self, clone: Habits | None) -> HoldemPolicy:
        return HoldemPolicy.model_validate({} if clone is None else {"expected": clone, "grading": {"mimicry": 1}})

    def informed_policy(self) -> HoldemPolicy:
        """The policy as `search` plays it, expecting the clone named by `against`, or else the fitted model."""
        clone = None if self.against == POOLED else self.clones().get(self.against)
        policy = self.policy.by_the_book() if self.policy == HoldemPolicy() else self.policy
        return policy.model_copy(update={"expected": clone or self.models.limit})
