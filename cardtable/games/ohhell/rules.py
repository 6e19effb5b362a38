"""Oh Hell's rule sets."""

from dataclasses import dataclass
from typing import Annotated

from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.errors import UsageError
from cardtable.runtime.records import Int8s, Record

MOST_PLAYERS = 7
MOST_HANDS = 64


class RulesRecord(Record):
    """The rules as kernels take them."""

    players: int
    hook: int
    trick_points: int
    squared: int
    points_per_trick: int  # these two differ from 1 and 0 only in OpenSpiel's games
    off_bid_penalty: int  # a missed bid loses `points_per_trick` for each trick over or under
    hands: int
    sizes: Annotated[Int8s, MOST_HANDS]


@dataclass(frozen=True, slots=True, kw_only=True)
class OhHellRules(RuleSet):
    players: int = 4
    sizes: tuple[int, ...] = ()  # empty: from 3 up to 12, or as many as the deck allows, and down again
    hook: bool = True  # the last bid may not make the bids add up to the tricks
    trick_points: bool = False  # a missed bid scores a point a trick
    squared: bool = False  # an exact bid scores 10 + bid squared

    def __post_init__(self) -> None:
        self.require("players", 3, MOST_PLAYERS)
        if not all(1 <= size <= self.largest_hand for size in self.sizes):
            raise UsageError(f"{self.players} players can be dealt from 1 to {self.largest_hand} cards each")
        if len(self.sizes) > MOST_HANDS:
            raise UsageError(f"a game has at most {MOST_HANDS} hands")

    @property
    def largest_hand(self) -> int:
        return 51 // self.players  # one card is left to turn for trumps

    @property
    def schedule(self) -> tuple[int, ...]:
        peak = min(12, self.largest_hand)
        return self.sizes or (*range(3, peak), *range(peak, 2, -1))

    def record(self) -> RulesRecord:
        record = self.scalars_into(RulesRecord)
        record["points_per_trick"], record["hands"] = 1, len(self.schedule)
        record["sizes"][: len(self.schedule)] = self.schedule
        return record


MONASH = OhHellRules(name="monash")
RULE_SETS = {MONASH.name: MONASH}
