"""The record that the referee reads and fills in. In it, -1 stands for what is not known."""

from cardtable.runtime.records import Record

# What costs a hand.
FINE, CARD_TWICE, REVOKE = range(3)
NO_POINTS = -(2**31)  # for points that are not known, as points may be negative


class Hand(Record):
    """One logged hand, with what the referee finds of it."""

    start: int  # in the array of cards
    players: int
    size: int  # the tricks whose cards are logged
    trump: int
    turned: int
    rules: int  # a place in the array of rule sets
    game: int
    hint: int
    leaders: int
    misscored: int
    fault: int
    fault_at: int  # the place of the card at fault, among the hand's
