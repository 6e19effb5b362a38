"""Hold'em's events. Every amount is exact, and in the `unit` of its hand's `Deal`.

A hand goes: the deal, the seats, the posts, then actions, boards and shows as they happened, the results and the pot.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

from cardtable.rules.cards import Card
from cardtable.rules.events import Event, HandStart, Seat, Worded

# The units that are no currency.
CHIPS, PLAY_CHIPS, TOURNAMENT_CHIPS = "chips", "play_chips", "tournament_chips"


class _Spaced(Worded):
    def __str__(self) -> str:
        return super().__str__().replace("_", " ")


class Limit(_Spaced):
    FIXED_LIMIT = 0
    POT_LIMIT = 1
    NO_LIMIT = 2


class Street(Worded):
    PREFLOP = 0
    FLOP = 1
    TURN = 2
    RIVER = 3


class Forced(_Spaced):
    """The kinds of forced bet.

    Antes and dead blinds go straight to the pot. The others count toward what their payer must call.
    """

    ANTE = 0
    DEAD_BLIND = 1
    SMALL_BLIND = 2
    BIG_BLIND = 3
    STRADDLE = 4
    ENTRY_BLIND = 5  # a newcomer's, out of turn


class Act(Worded):
    FOLD = 0
    CHECK = 1
    CALL = 2
    BET = 3
    RAISE = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class Deal(HandStart):
    """The start of a hand.

    Those dealt in are seats 0 to `players` - 1, clockwise. `button` is the one who acts last after the flop.

    `small_bet` and `big_bet` are for fixed limit alone. `number` is the hand's id at its `site`.
    """

    limit: Limit
    players: int
    button: int
    small_blind: Decimal
    big_blind: Decimal
    small_bet: Decimal | None = None
    big_bet: Decimal | None = None
    unit: str = CHIPS
    site: str | None = None
    number: str | None = None
    table: str | None = None
    tournament: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Stack(Seat):
    """A seat, with its chips.

    `stack` is None if unknown or bottomless. Unless `seen_dealt`, any `cards` are known only for being shown.
    """

    stack: Decimal | None
    seen_dealt: bool = True


@dataclass(frozen=True, slots=True, kw_only=True)
class Post(Event):
    seat: int
    kind: Forced
    amount: Decimal


@dataclass(frozen=True, slots=True, kw_only=True)
class Action(Event):
    """A fold, check, call, bet or raise.

    `amount` is what it adds, and `total` the seat's bet on this street after it.

    `pot` (all that has been paid in) and `to_call` (at most the seat's stack) are as they stood before it.
    """

    street: Street
    seat: int
    kind: Act
    amount: Decimal
    total: Decimal
    to_call: Decimal
    pot: Decimal
    all_in: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Board(Event):
    """The known cards that a street adds. A later `run` has only the streets that were dealt again."""

    street: Street
    cards: tuple[Card, ...]
    run: int = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Show(Event):
    """One or both hole cards turned up for the table to see."""

    seat: int
    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Result(Event):
    """What a seat paid and won in a hand.

    `net` is `returned` + `won` + `bounty` - `paid`, where `paid` includes the uncalled bet that was `returned`.

    After a cash-out, `won` is what the room paid in place of any pot. `showdown` is whether the seat was still in at
    the end with another. `bounty` is what the other seats paid it outside the pot, as in the 7-2 game, and is negative
    for those who paid. `place` and `prize` are those of a seat whose tournament ends with this hand.
    """

    seat: int
    paid: Decimal
    returned: Decimal
    won: Decimal
    net: Decimal
    showdown: bool
    cashed_out: bool = False
    bounty: Decimal = Decimal(0)
    place: int | None = None
    prize: Decimal | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Pot(Event):
    """A hand's pot.

    `total` is all that was played for, with what the room `added`. `rake` is all that the room took of it.
    """

    total: Decimal
    rake: Decimal = Decimal(0)
    added: Decimal = Decimal(0)


HoldemEvent: TypeAlias = Deal | Stack | Post | Action | Board | Show | Result | Pot

EVENT_TABLES: dict[str, type[Event]] = {
    "deals": Deal,
    "seats": Stack,
    "posts": Post,
    "actions": Action,
    "boards": Board,
    "shows": Show,
    "results": Result,
    "pots": Pot,
}
