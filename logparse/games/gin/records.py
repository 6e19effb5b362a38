"""The records that the referee reads and fills in. In them, -1 stands for what is not known."""

import numpy as np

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
STEP = np.dtype(
    [
        *((given, np.int64) for given in STEP_GIVEN),
        ("turn", np.int32),
        ("value", np.int32),  # a draw's pile, a discard's deadwood, the points of deadwood that is shown
    ]
)
HAND = np.dtype(
    [
        *((given, np.int64) for given in ("first", "last", "rules", "most_turns")),
        *((found, np.int64) for found in ("stage", "phase", "mover", "fault", "fault_at", "fault_card")),
        *((found, np.int64) for found in ("starter", "upcard", "knock_limit", "ending", "caller", "deadwood")),
        *((found, np.int64) for found in ("seen", "seats_dealt", "sets", "runs", "due_winner", "due_points")),
        ("loose", np.int64, 2),  # the cards not yet melded or laid off
    ]
)
