"""Gin's rule sets."""

from dataclasses import dataclass

from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.records import Record


class RulesRecord(Record):
    """The rules as kernels take them."""

    players: int
    knock_limit: int
    upcard_limit: int
    layoffs: int
    gin_bonus: int
    undercut_bonus: int
    tie_undercuts: int
    first_offer: int
    throw_back: int
    keep_drawn: int
    longest_run: int
    stock_floor: int
    drop: int
    restart_void: int
    target: int
    most_turns: int
    most_hands: int


@dataclass(frozen=True, slots=True, kw_only=True)
class GinRules(RuleSet):
    players: int = 2
    knock_limit: int = 10
    upcard_limit: bool = False  # the first upcard's value is the knock limit
    layoffs: bool = True
    gin_bonus: int = 25
    undercut_bonus: int = 25
    tie_undercuts: bool = True  # off: equal deadwood scores nothing
    first_offer: bool = True  # the first upcard is offered to each player in turn
    throw_back: bool = False  # a card taken from the pile may be discarded at once
    keep_drawn: bool = False  # not even a stock card may be discarded on the turn it was drawn
    longest_run: int = 13
    stock_floor: int = 2  # the hand ends when the stock is down to this many
    drop: bool = False  # and then the last mover is scored as if knocking; otherwise it is void
    restart_void: bool = False  # after a void hand the same player starts again
    target: int = 100
    most_turns: int = 200  # then the hand is void
    most_hands: int = 200  # then the game is drawn

    def __post_init__(self) -> None:
        self.require("players", 2, 2)
        self.require("knock_limit", 0, 100)
        self.require("gin_bonus", 0, 1000)
        self.require("undercut_bonus", 0, 1000)
        self.require("longest_run", 5, 13)  # from 5 up, every longer run splits into allowed ones
        self.require("stock_floor", 0, 30)
        self.require("target", 1, 10_000)
        self.require("most_turns", 1, 10_000)
        self.require("most_hands", 1, 10_000)

    def record(self) -> RulesRecord:
        return self.scalars_into(RulesRecord)


EAAI = GinRules(name="eaai", restart_void=True)
OKLAHOMA = GinRules(name="oklahoma", upcard_limit=True, layoffs=False)
MONASH = GinRules(
    name="monash",
    layoffs=False,
    undercut_bonus=10,
    first_offer=False,
    keep_drawn=True,
    longest_run=5,
    stock_floor=0,
    drop=True,
)
OPENSPIEL = GinRules(name="openspiel", tie_undercuts=False, throw_back=True, most_hands=1)
RULE_SETS = {rules.name: rules for rules in (EAAI, OKLAHOMA, MONASH, OPENSPIEL)}
