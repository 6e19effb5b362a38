"""The records that the referee and the auditor read and fill in. In them, -1 stands for what is not known."""

import numpy as np

# A hand's actions are the cut, the eight plays and the three shows, numbered in that order.
CUT_ACTION, FIRST_SHOW, ACTIONS = 0, 9, 12

# What makes a hand impossible.
FINE, NOT_SIX, NOT_TWO, CARD_TWICE, NOT_HELD, SAID_OTHERWISE, NOT_FOUR, NO_PEGGING = range(8)

# What is odd about a step other than a claim, or about a claim's total. It may be any of these at once.
REPEATED, WRONG_COUNT, OUT_OF_TURN, EARLY_GO, WRONG_SHOW, WRONG_SEAT, WRONG_STARTER, WRONG_TOTAL, EARLY_WIN = (
    1 << bit for bit in range(9)
)

# How a claim compares with the points due.
UNMATCHED, RIGHT, TWICE, MISNAMED, WRONG_PLAYER, WRONG_POINTS = range(6)

# The kinds of event.
SEAT, DISCARD, CUT, PLAY, SHOW, SCORE, RESULT, GAME_END = range(8)
MOST_EVENTS = 96  # of a hand


def _of(*names: str) -> np.dtype[np.void]:
    return np.dtype([(name, np.int64) for name in names])


HAND_GIVEN = ("first", "last", "target", "pegging", "dealer", "total_0", "total_1")  # `first` and `last` are steps
HAND = _of(
    *HAND_GIVEN,
    *("fault", "fault_at", "fault_card", "whole", "deals", "discards", "cut", "plays", "shows"),
    *("first_event", "last_event", "last_action", "end_0", "end_1", "ends_at"),  # `ends_at` is an event
)
STEP_GIVEN = ("kind", "line", "seat", "card", "cards", "number", "total", "reason")
STEP = _of(
    *STEP_GIVEN,
    *("action", "oddities", "due", "verdict", "award"),  # `due` is the count, total or seat that was right
    *("about", "about_count"),  # the action's cards: those of the count, or the four shown
)
EVENT = _of(
    *("kind", "hand_index", "step", "line", "seat", "card", "cards", "count", "points", "logged", "reason", "stage"),
    *("action", "unclaimed"),
)
