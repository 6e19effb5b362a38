"""Oh Hell's rule sets."""

from dataclasses import dataclass

import numpy as np

from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.errors import UsageError
from cardtable.runtime.jit import Record

MOST_PLAYERS = 7
MOST_HANDS = 64

RULES = np.dtype(
    [
        ("players", np.int64),
        ("hook", np.int64),
        ("trick_points", np.int64),
        ("squared", np.int64),
        ("points_per_trick", np.int64),  # these two differ from 1 and 0 only in OpenSpiel's games
        ("off_bid_penalty", np.int64),  # a missed bid loses `points_per_trick` for each trick over or under
        ("hands", np.int64),
        ("sizes", np.int8, MOST_HANDS),
    ]
)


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

    def record(self) -> Record:
        record = self.scalars_into(RULES)
        record["points_per_trick"], record["hands"] = 1, len(self.schedule)
        record["sizes"][: len(self.schedule)] = self.schedule
        return record


MONASH = OhHellRules(name="monash")
RULE_SETS = {MONASH.name: MONASH}
