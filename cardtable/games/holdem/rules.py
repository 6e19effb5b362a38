"""Hold'em's rule sets. Those for play are fixed limit; replay fills in a `RulesRecord` record from each logged hand."""

from dataclasses import dataclass

from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.records import Record

MOST_PLAYERS = 12
MOST_BETS = 5
FIXED, POT, NO_LIMIT = range(3)

_MOST_CHIPS = 10**9


class RulesRecord(Record):
    """The rules as kernels take them."""

    players: int
    limit: int
    small_blind: int
    big_blind: int
    small_bet: int  # in pot limit and no limit these two are the least bet
    big_bet: int
    bets: int  # 0 for no cap
    ante: int
    stack: int


@dataclass(frozen=True, slots=True, kw_only=True)
class HoldemRules(RuleSet):
    players: int = 2
    small_blind: int = 1
    big_blind: int = 2
    small_bet: int = 2  # before the turn
    big_bet: int = 4
    bets: int = 4  # in a round, with the raises; the big blind is the first
    ante: int = 0
    stack: int = 0  # each seat's chips at the start of every hand; 0 for as many as it needs

    def __post_init__(self) -> None:
        self.require("players", 2, MOST_PLAYERS)
        self.require("bets", 1, MOST_BETS)
        for option in ("big_blind", "small_bet", "big_bet"):
            self.require(option, 1, _MOST_CHIPS)
        self.require("small_blind", 0, self.big_blind)
        self.require("ante", 0, _MOST_CHIPS)
        if self.stack:
            self.require("stack", self.ante + self.big_blind + 1, 2 * _MOST_CHIPS + 1)

    def record(self) -> RulesRecord:
        record = self.scalars_into(RulesRecord)
        record["limit"] = FIXED
        return record


LIMIT = HoldemRules(name="limit")
ONE_THREE = HoldemRules(name="one-three", big_blind=3, small_bet=1, big_bet=3)
RULE_SETS = {rules.name: rules for rules in (LIMIT, ONE_THREE)}
