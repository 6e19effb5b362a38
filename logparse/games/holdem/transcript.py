"""What a format hands over for hold'em. Money is in millionths, cards are `packed`, and seats are those dealt in."""

from collections.abc import Iterable
from decimal import Decimal

import polars as pl

from logparse.tables import PLACES

ONE = 10**PLACES
MOST_MONEY = 10**17  # so that a table's stacks add up in 64 bits
MOST_RUNS = 4
CARD_BITS = 6
UNKNOWN_CARD = 52  # on a board. Among hole cards, an unknown one is left out

# The kinds of step, with what `amount` is in each. Stores hold these numbers: add, never reorder.
(
    POST,  # what is posted; `number` is the kind of forced bet
    FOLD,
    CHECK,
    MATCH,  # a check or a call, whichever is due
    CALL,  # what it adds
    CALL_TO,  # the seat's bet on this street after it
    BET,  # what it adds
    RAISE,  # what it adds or, failing that, what it adds to a call
    RAISE_TO,  # the seat's bet on this street after it
    RAISE_HAND_TO,  # all that the seat has paid after it
    RAISE_FIXED,  # by the fixed limit
    BOARD,  # `number` is the street, if the log names it; `cards` may repeat the earlier ones
    SHOW,  # without `cards`, those that were dealt
    SHOW_IF_IN,  # the dealt cards, if the seat is in a showdown
    KNOWN,  # cards that the log gives away, though the table did not see them
    REVEAL,  # the same, of a hand that was mucked
    MUCK,
    REFUND,
    COLLECT,
    CASH_OUT,  # what the room pays the seat, in place of any pot that the seat does not also collect
) = range(20)

# What the winnings of a hand with no refund's line make of its uncalled bet. Null is for a room that states its pot.
UNCALLED_EITHER_WAY, UNCALLED_IN_WINNINGS = range(2)

# One row for each hand in each file.
HANDS = pl.Schema(
    {
        "source": pl.Int32(),
        "hand": pl.Int32(),
        "game": pl.Int32(),  # the same as `hand`
        "rules": pl.String(),  # only for a game of our own table
        "time": pl.Int64(),
        "site": pl.String(),  # with `number`, the hand's identity
        "number": pl.String(),
        "table": pl.String(),
        "tournament": pl.String(),
        "unit": pl.String(),
        "limit": pl.Int8(),
        "button": pl.Int8(),  # null to tell it from the blinds
        "small_blind": pl.Int64(),  # these two give way to a blind that is posted in full
        "big_blind": pl.Int64(),
        "small_bet": pl.Int64(),
        "big_bet": pl.Int64(),
        "added": pl.Int64(),
        "pot": pl.Int64(),
        "rake": pl.Int64(),  # null if there may be one that the log does not give
        "unsaid_fee": pl.Int64(),  # the most that the room may keep beyond the rake, without saying so
        "uncalled": pl.Int8(),
        "end_line": pl.Int32(),  # where a fault in the money is reported
        "terse": pl.Boolean(),  # posts and calls are cut down to the stack unsaid
        "unpaid": pl.Boolean(),  # the log does not say who won, so the rules must
        "whole_antes": pl.Boolean(),  # a player who is short of the ante still plays for all the antes; null if unsaid
        "before_rake": pl.Boolean(),  # the rake has yet to be taken from what is collected
        "id_changes": pl.List(pl.Struct({"old": pl.String(), "new": pl.String()})),  # of players, around this hand
    }
)

SEATS = pl.Schema(
    {
        "source": pl.Int32(),
        "hand": pl.Int32(),
        "line": pl.Int32(),
        "seat": pl.Int8(),
        "player": pl.String(),
        "stack": pl.Int64(),
        "cards": pl.Int64(),  # if the log gives them at the deal
        "net": pl.Int64(),  # for all seats of a hand or for none, in place of refunds and collections
        "bounty": pl.Int64(),  # chips won from the other seats outside the pot, or if negative paid to them
        "finish": pl.Int32(),  # its place in a tournament that ends for it with this hand
        "prize": pl.Int64(),
        "next_stack": pl.Int64(),  # at the start of the table's next hand, if the log gives it with no buy-in between
        "most_left": pl.Int64(),  # the same, where there may have been a buy-in that the log does not give
    }
)

# Each hand's steps are in order.
STEPS = pl.Schema(
    {
        "source": pl.Int32(),
        "hand": pl.Int32(),
        "line": pl.Int32(),
        "kind": pl.Int8(),
        "seat": pl.Int8(),  # null for whoever is to act
        "amount": pl.Int64(),
        "number": pl.Int8(),
        "run": pl.Int8(),  # from 1, which null stands for
        "cards": pl.Int64(),
        "all_in": pl.Boolean(),
    }
)

# Lines of a hand that could not be read. Each is a warning if the hand is whole without it, unless it is `fatal`.
UNREAD = pl.Schema(
    {
        "source": pl.Int32(),
        "hand": pl.Int32(),
        "line": pl.Int32(),
        "column": pl.Int32(),
        "message": pl.String(),
        "fatal": pl.Boolean(),
    }
)

FRAMES = {"hands": HANDS, "seats": SEATS, "steps": STEPS, "unread": UNREAD}


def packed(cards: Iterable[int]) -> int:
    """Cards in order, as one number: each is a digit in base 64, one more than the card, the first being lowest."""
    return sum(card + 1 << CARD_BITS * place for place, card in enumerate(cards))


def millionths(amount: Decimal | int) -> int:
    return round(Decimal(amount).scaleb(PLACES))


def spelled(amount: Decimal | int) -> str:
    """An amount with no exponent and no needless zero."""
    text = f"{Decimal(amount):f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def from_millionths(amount: int) -> Decimal:
    return Decimal(amount).scaleb(-PLACES)
