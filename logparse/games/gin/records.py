"""The records that the referee reads and fills in. In them, -1 stands for what is not known."""

from typing import Annotated

from cardtable.runtime.records import Ints, Record

# What costs a hand.
(
    FINE,
    MISSING,  # what should have come before this step did not
    UNFINISHED,
    NOT_TEN,
    CARD_TWICE,
    NOT_HELD,
    NOT_UPCARD,
    MUST_DRAW,
    MUST_KEEP,
    WRONG_CARDS,
    TOO_MUCH_DEADWOOD,
    NOT_GIN,
    NOT_A_MELD,
    NO_LAYOFF,
    STOCK_REMAINS,
) = range(15)

DEALING, PLAYING, SHOWING, CLOSED = range(4)

STEP_GIVEN = ("kind", "seat", "card", "cards", "number")


class Step(Record):
    """One statement of the log about a hand."""

    kind: int
    seat: int
    card: int
    cards: int
    number: int
    turn: int
    value: int  # a draw's pile, a discard's deadwood, the points of deadwood that is shown


class Hand(Record):
    """One logged hand. Its steps are from `first` up to `last`, and the referee fills in all from `stage` on."""

    first: int
    last: int
    rules: int
    most_turns: int
    stage: int
    phase: int
    mover: int
    fault: int
    fault_at: int
    fault_card: int
    starter: int
    upcard: int
    knock_limit: int
    ending: int
    caller: int
    deadwood: int
    seen: int
    seats_dealt: int
    sets: int
    runs: int
    due_winner: int
    due_points: int
    loose: Annotated[Ints, 2]  # the cards not yet melded or laid off
