"""The records that the referee's kernels read and fill. -1 stands for unknown."""

import numpy as np

from cardtable.games.holdem.rules import MOST_PLAYERS
from logparse.games.holdem.transcript import MOST_RUNS

NO_EVENT = -1

# What costs a hand.
(
    FINE,
    BAD_SEAT,
    BAD_AMOUNT,
    CARD_TWICE,
    OTHER_CARDS,
    BAD_BOARD,
    NOBODY_TO_ACT,
    OUT_OF_HAND,
    OVER_STACK,
    UNFINISHED,
    UNBALANCED,
    WRONG_POT,
    LOSES_TOO_MUCH,
    FOLDED_WINNER,
    RETURNS_TOO_MUCH,
    NO_STAKES,
    UNKNOWN_WINNER,
) = range(17)

# What is only odd.
ODD_TURN, ODD_CALL, ODD_SIZE, ODD_STACK, ODD_ROUND, ODD_BOARD, ODD_END, ODD_PAYOUT, ODD_SHOW, ODD_WINNER = range(1, 11)

# `at` is a step, or -1 for the hand as a whole. `said` is the log's amount or card, and `due` that of the rules.
_REMARK = np.dtype([(name, np.int64) for name in ("what", "at", "seat", "said", "due")])

HAND_GIVEN = (
    *("first_seat", "players", "first_step", "steps", "limit", "button", "small_blind", "big_blind", "small_bet"),
    *("big_bet", "added", "pot", "rake", "terse", "unpaid", "before_rake", "whole_antes", "nets"),
)
HAND = np.dtype(
    [
        *((name, np.int64) for name in (*HAND_GIVEN, "total", "taken", "cards")),
        ("fault", _REMARK),
        ("oddity", _REMARK),
    ]
)

SEAT_GIVEN = ("stack", "cards", "net")
SEAT_FOUND = ("hole", "seen_dealt", "paid", "returned", "won", "showdown", "cashed_out")
SEAT = np.dtype([(name, np.int64) for name in (*SEAT_GIVEN, *SEAT_FOUND, "collected")])

STEP_GIVEN = ("kind", "seat", "amount", "number", "run", "cards", "all_in")
# `event` is the kind of post or action, 0 for another event, or NO_EVENT. `turned` are the cards that it turns up.
STEP_FOUND = ("event", "actor", "street", "adds", "total", "to_call", "pot", "left_all_in", "turned")
STEP = np.dtype([(name, np.int64) for name in (*STEP_GIVEN, *STEP_FOUND)])

# What is kept while one hand is followed. The first few are sets of seats. `unknown` counts board cards.
NOTES = np.dtype(
    [
        *((name, np.int64) for name in ("mucked", "lapsed", "revealed")),
        *(
            (name, np.int64)
            for name in ("second_reading", "opened", "moved", "opener", "irregular", "refunded", "unknown")
        ),
        ("holes", np.int64, MOST_PLAYERS),
        ("shown", np.int64, MOST_PLAYERS),
        ("uncalled", np.int64, MOST_PLAYERS),
        ("due", np.int64, MOST_PLAYERS),
        ("boards", np.int64, MOST_RUNS),
        ("first_run", np.int64, 4),  # the first board as it stood on each street
    ]
)
