"""The records that the referee's kernels read and fill. -1 stands for unknown."""

from typing import Annotated

from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.runtime.records import Ints, Record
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

HAND_GIVEN = (
    *("first_seat", "players", "first_step", "steps", "limit", "button", "small_blind", "big_blind", "small_bet"),
    *("big_bet", "added", "pot", "rake", "terse", "unpaid", "before_rake", "whole_antes", "nets"),
    *("unsaid_fee", "uncalled"),
)
SEAT_GIVEN = ("stack", "cards", "net")
SEAT_FOUND = ("hole", "seen_dealt", "paid", "returned", "won", "showdown", "cashed_out")
STEP_GIVEN = ("kind", "seat", "amount", "number", "run", "cards", "all_in")
STEP_FOUND = ("event", "actor", "street", "adds", "total", "to_call", "pot", "left_all_in", "turned")


class Remark(Record):
    """A fault or an oddity in a hand."""

    what: int
    at: int  # a step, or -1 for the hand as a whole
    seat: int
    said: int  # the log's amount or card
    due: int  # that of the rules


class Hand(Record):
    """One logged hand. The referee fills in all from `total` on."""

    first_seat: int
    players: int
    first_step: int
    steps: int
    limit: int
    button: int
    small_blind: int
    big_blind: int
    small_bet: int
    big_bet: int
    added: int
    pot: int
    rake: int
    terse: int
    unpaid: int
    before_rake: int
    whole_antes: int
    nets: int
    unsaid_fee: int
    uncalled: int
    total: int
    taken: int
    cards: int
    fault: Remark
    oddity: Remark


class Seat(Record):
    """One seat of a hand. The referee fills in all from `hole` on."""

    stack: int
    cards: int
    net: int
    hole: int
    seen_dealt: int
    paid: int
    returned: int
    won: int
    showdown: int
    cashed_out: int
    collected: int


class Step(Record):
    """One statement of the log about a hand. The referee fills in all from `event` on."""

    kind: int
    seat: int
    amount: int
    number: int
    run: int
    cards: int
    all_in: int
    event: int  # the kind of post or action, 0 for another event, or NO_EVENT
    actor: int
    street: int
    adds: int
    total: int
    to_call: int
    pot: int
    left_all_in: int
    turned: int  # the cards that it turns up


class Notes(Record):
    """What the referee keeps while it follows one hand."""

    mucked: int  # these three are sets of seats
    lapsed: int
    revealed: int
    second_reading: int
    opened: int
    moved: int
    opener: int
    irregular: int
    refunded: int
    unknown: int  # the number of board cards that the log hides
    holes: Annotated[Ints, MOST_PLAYERS]
    shown: Annotated[Ints, MOST_PLAYERS]
    uncalled: Annotated[Ints, MOST_PLAYERS]
    due: Annotated[Ints, MOST_PLAYERS]
    boards: Annotated[Ints, MOST_RUNS]
    first_run: Annotated[Ints, 4]  # the first board as it stood on each street
