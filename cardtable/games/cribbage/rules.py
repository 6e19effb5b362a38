"""Cribbage's rule sets."""

from dataclasses import dataclass

from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.records import Record


class RulesRecord(Record):
    """The rules as kernels take them."""

    players: int
    target: int
    pegging: int
    whole_deals: int
    most_hands: int


@dataclass(frozen=True, slots=True, kw_only=True)
class CribbageRules(RuleSet):
    players: int = 2
    target: int = 121
    pegging: bool = True  # off: the shows follow the cut at once
    whole_deals: bool = False  # the deal in which the target is reached is counted to its end
    most_hands: int = 1000  # then the higher score wins

    def __post_init__(self) -> None:
        self.require("players", 2, 2)
        self.require("target", 1, 361)
        self.require("most_hands", 1, 1000)

    def record(self) -> RulesRecord:
        return self.scalars_into(RulesRecord)


STANDARD = CribbageRules(name="standard")
SHORT = CribbageRules(name="short", target=61)
RULE_SETS = {rules.name: rules for rules in (STANDARD, SHORT)}
