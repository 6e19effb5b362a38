"""Oh Hell's rule sets."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.errors import UsageError
from cardtable.runtime.records import Int8s, Record

MOST_PLAYERS = 10
MOST_HANDS = 64


class RulesRecord(Record):
    """The rules as kernels take them."""

    players: int
    hook: int
    rotate: int
    bonus: int
    zero_bonus: int
    bid_points: int
    squared: int
    trick_points: int
    miss_penalty: int
    trick_penalty: int
    triangular: int
    as_logged: int
    hands: int
    sizes: Annotated[Int8s, MOST_HANDS]
    with_trumps: Annotated[Int8s, MOST_HANDS]


@dataclass(frozen=True, slots=True, kw_only=True)
class OhHellRules(RuleSet):
    players: int = 4
    sizes: tuple[int, ...] = ()  # empty: from 3 up to 12, or as many as the deck allows, and down again
    down_first: bool = False  # or else from 10 down to 1, and up again
    one_each: bool = False  # and then there is a one-card hand for each player
    trumps: bool = True
    no_trumps: tuple[int, ...] = ()  # the numbers, from 1, of the hands that have none
    hook: bool = True  # the last bid may not make the bids add up to the tricks
    rotate: bool = False  # the deal moves on a seat each hand; otherwise the hand's size says who bids first

    bonus: int = 10  # for an exact bid
    zero_bonus: int = 0  # added to that for an exact bid of none
    bid_points: int = 1  # for each trick of an exact bid
    squared: bool = False  # those points are times the bid squared
    trick_points: bool = False  # a missed bid scores `bid_points` a trick too
    miss_penalty: int = 0
    trick_penalty: int = 0  # for each trick over or under
    triangular: bool = False  # once for the first such trick, twice for the second, and so on

    only_in_logs: ClassVar = ("decks", "teams", "as_logged")
    decks: int = 1  # with two, identical cards in a trick cancel
    teams: bool = False  # each player is given their team's points
    as_logged: bool = False  # the scoring is not known

    def __post_init__(self) -> None:
        self.require("players", 2, MOST_PLAYERS)
        self.require("decks", 1, 2)
        self.require("zero_bonus", -100, 100)
        for option in ("bonus", "miss_penalty"):
            self.require(option, 0, 1000)
        self.require("bid_points", 0, 20 if self.squared else 1000)  # a hand's points must fit 16 bits
        self.require("trick_penalty", 0, 20 if self.triangular else 1000)
        if len(self.sizes) > MOST_HANDS:
            raise UsageError(f"a game has at most {MOST_HANDS} hands")
        for number, size in enumerate(self.sizes, 1):
            if not 1 <= size <= (most := self.largest_hand(self.has_trumps(number))):
                raise UsageError(f"{self.players} players can be dealt from 1 to {most} cards each")
        if not all(1 <= number <= len(self.schedule) for number in self.no_trumps):
            raise UsageError(f"no_trumps takes the numbers of hands, from 1 to {len(self.schedule)}")

    def has_trumps(self, number: int) -> bool:
        return self.trumps and number not in self.no_trumps

    def largest_hand(self, with_trumps: bool = True) -> int:
        return (52 * self.decks - with_trumps) // self.players  # one card is turned for trumps

    @property
    def schedule(self) -> tuple[int, ...]:
        if self.sizes:
            return self.sizes
        peak = min(10 if self.down_first else 12, self.largest_hand())
        if self.down_first:
            return (*range(peak, 1, -1), *[1] * (self.players if self.one_each else 1), *range(2, peak + 1))
        return (*range(3, peak), *range(peak, 2, -1))

    @property
    def beyond_bots(self) -> str:
        """What no bot can play in these rules, if anything."""
        return "two decks" if self.decks > 1 else "teams" if self.teams else "unknown scoring" * self.as_logged

    def record(self) -> RulesRecord:
        record, hands = self.scalars_into(RulesRecord), len(self.schedule)
        record["hands"], record["as_logged"] = hands, self.as_logged or self.teams
        record["sizes"][:hands] = self.schedule
        record["with_trumps"][:hands] = [self.has_trumps(number + 1) for number in range(hands)]
        return record


MONASH = OhHellRules(name="monash")
CLASSIC = OhHellRules(name="classic", down_first=True, rotate=True)
SQUARED = replace(CLASSIC, name="squared", one_each=True, squared=True, trick_penalty=5, triangular=True)
SHEET = OhHellRules(name="sheet", hook=False, as_logged=True)  # of a log that does not state its rules
RULE_SETS = {
    rules.name: rules
    for rules in (
        MONASH,
        CLASSIC,
        replace(CLASSIC, name="every-trick", trick_points=True),
        replace(CLASSIC, name="oh-heck", bonus=5, trick_penalty=1),
        replace(CLASSIC, name="wizard", hook=False, bonus=20, bid_points=10, trick_penalty=10),
        SQUARED,
        SHEET,
    )
}


def openspiel_rules(players: int, size: int, points_per_trick: int, off_bid_penalty: bool) -> OhHellRules:
    """The rules of one hand of OpenSpiel's `oh_hell`, from its parameters."""
    one_hand = replace(MONASH, players=players, sizes=(size,), bid_points=points_per_trick)
    return replace(one_hand, trick_points=not off_bid_penalty, trick_penalty=points_per_trick * off_bid_penalty)
