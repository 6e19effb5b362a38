"""The records that the referee and the auditor read and fill in. In them, -1 stands for what is not known."""

from cardtable.runtime.records import Record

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

HAND_GIVEN = ("first", "last", "target", "pegging", "dealer", "total_0", "total_1")
STEP_GIVEN = ("kind", "line", "seat", "card", "cards", "number", "total", "reason")


class Hand(Record):
    """One logged hand. Its steps are from `first` up to `last`, and the kernels fill in all from `fault` on."""

    first: int
    last: int
    target: int
    pegging: int
    dealer: int
    total_0: int
    total_1: int
    fault: int
    fault_at: int
    fault_card: int
    whole: int
    on_trust: int  # it stops at a win that the logged scores give, and its cards do not
    deals: int
    discards: int
    cut: int
    plays: int
    shows: int
    first_event: int
    last_event: int
    last_action: int
    end_0: int
    end_1: int
    ends_at: int  # an event


class Step(Record):
    """One statement of the log about a hand. The kernels fill in all from `action` on."""

    kind: int
    line: int
    seat: int
    card: int
    cards: int
    number: int
    total: int
    reason: int
    action: int
    oddities: int
    due: int  # the count, total or seat that was right
    verdict: int
    award: int
    about: int  # the action's cards: those of the count, or the four shown
    about_count: int


class EventRecord(Record):
    """One event of a replayed hand."""

    kind: int
    hand_index: int
    step: int
    line: int
    seat: int
    card: int
    cards: int
    count: int
    points: int
    logged: int
    reason: int
    stage: int
    action: int
    unclaimed: int
