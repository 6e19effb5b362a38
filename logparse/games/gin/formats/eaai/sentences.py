"""The engine's sentences."""

from typing import NamedTuple

from cardtable.rules.cards import Card
from logparse.formats.tokens import CARD, COUNT, EITHER_SEAT
from logparse.grammar import Grammar, Lines, chars, record, until


class Dealt(NamedTuple):
    seat: int
    cards: list[Card]


class Starts(NamedTuple):
    seat: int


class FirstUpcard(NamedTuple):
    card: Card


class Declines(NamedTuple):
    seat: int
    card: Card


class Draws(NamedTuple):
    seat: int
    card: Card


class Discards(NamedTuple):
    seat: int
    card: Card


class Holds(NamedTuple):
    seat: int
    cards: list[Card]
    deadwood: int


class HoldsMelds(NamedTuple):
    """A player's melds. The last group is the deadwood."""

    seat: int
    groups: list[list[Card]]
    deadwood: int


class Knocks(NamedTuple):
    seat: int
    melds: list[list[Card]]
    number: int
    cards: list[Card]


class GoesGin(NamedTuple):
    seat: int
    melds: list[list[Card]]


class Defends(NamedTuple):
    seat: int
    melds: list[list[Card]]


class LaysOff(NamedTuple):
    seat: int
    card: Card
    meld: list[Card]


class LeftWith(NamedTuple):
    seat: int
    number: int
    cards: list[Card]


class Scores(NamedTuple):
    seat: int
    number: int


class ScoresGin(NamedTuple):
    seat: int
    bonus: int
    deadwood: int
    number: int


class Undercuts(NamedTuple):
    seat: int
    bonus: int
    deadwood: int
    number: int


class Cancelled(NamedTuple):
    pass


class MeldsIllegally(NamedTuple):
    seat: int
    what: str


class DiscardsIllegally(NamedTuple):
    seat: int
    what: str


class KnocksIllegally(NamedTuple):
    seat: int


class TableHeading(NamedTuple):
    pass


class Total(NamedTuple):
    seat: int
    total: int


class Wins(NamedTuple):
    seat: int


_CARDS = "[" >> CARD.sep_by(", ") << "]"
_GROUPS = "[" >> _CARDS.sep_by(", ") << "]"
_TAB = chars("\t ", "a tab")
_PARTS: dict[str, Grammar[object]] = {
    "seat": EITHER_SEAT,
    "card": CARD,
    **dict.fromkeys(["cards", "meld"], _CARDS),
    **dict.fromkeys(["groups", "melds"], _GROUPS),
    **dict.fromkeys(["deadwood", "number", "bonus", "total"], COUNT),
    "_tab": _TAB,
    # What a bot did illegally may be anything, `null` included.
    "what": until(" illegally and forfeits."),
    "_over_the_limit": until(" deadwood and forfeits."),
}


def _sentence(kind: type, template: str) -> Grammar[object]:
    return record(kind, template, **{name: part for name, part in _PARTS.items() if f"{{{name}}}" in template})


# The commonest come first. Those that start alike cannot commit: `OWN_LINE` stands in for that.
SENTENCES = Lines(
    _sentence(Draws, "Player {seat} draws {!}{card}."),
    _sentence(Discards, "Player {seat} discards {card}."),
    _sentence(HoldsMelds, "Player {seat} has {groups} with {deadwood} deadwood."),
    _sentence(Holds, "Player {seat} has {cards} with {deadwood} deadwood."),
    _sentence(Dealt, "Player {seat} is dealt {!}{cards}."),
    _sentence(Total, "{seat}{_tab}{total}"),
    _sentence(Declines, "Player {seat} declines {!}{card}."),
    _sentence(Starts, "Player {seat} starts{!}."),
    _sentence(FirstUpcard, "The initial face up card {!}is {card}."),
    _sentence(TableHeading, "Player{_tab}Score"),
    _sentence(LeftWith, "Player {seat} has {number} deadwood with {cards}"),
    _sentence(Defends, "Player {seat} melds {melds}."),
    _sentence(Knocks, "Player {seat} melds {melds} with {number} deadwood from {cards}."),
    _sentence(Scores, "Player {seat} scores the deadwood {!}difference of {number}."),
    _sentence(LaysOff, "Player {seat} lays off {!}{card} on {meld}."),
    _sentence(GoesGin, "Player {seat} goes gin {!}with melds {melds}."),
    _sentence(
        ScoresGin,
        "Player {seat} scores the gin {!}bonus of {bonus} plus opponent deadwood {deadwood} for {number} total points.",
    ),
    _sentence(
        Undercuts,
        "Player {seat} undercuts {!}and scores the undercut bonus of {bonus} plus deadwood difference of "
        "{deadwood} for {number} total points.",
    ),
    _sentence(Wins, "Player {seat} wins."),
    _sentence(Cancelled, "The draw pile was reduced {!}to two cards without knocking, so the hand is cancelled."),
    _sentence(MeldsIllegally, "Player {seat} melds {what}"),
    _sentence(DiscardsIllegally, "Player {seat} discards {what}"),
    _sentence(KnocksIllegally, "Player {seat} melds {_over_the_limit}"),
    resume=r"Player [01] |Player\sScore|The initial face up|The draw pile",
    respell=True,
)

FIRST_LINE = r"Player 0 is dealt \["

# No sentence has a full stop inside it, and the one that lacks a last one ends with its list.
BEFORE_OTHERS_OUTPUT = r"^(.*?(?:Player [01] has \d+ deadwood with [^\]]*\]|(?:Player [01]|The) [^.]*\.))."

# A line that starts like this and fits no sentence is damaged; any other is some bot's or harness's own.
OWN_LINE = r"Player [01] (discards|has [\[\d]|melds|scores the)"
