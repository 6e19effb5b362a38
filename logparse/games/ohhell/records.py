"""The record that the referee reads and fills in. In it, -1 stands for what is not known."""

import numpy as np

# What costs a hand.
FINE, CARD_TWICE, REVOKE = range(3)

HAND = np.dtype(
    [
        ("start", np.int64),  # in the array of cards
        ("players", np.int64),
        ("size", np.int64),
        ("trump", np.int64),
        ("turned", np.int64),
        ("rules", np.int64),  # a place in the array of rule sets
        ("game", np.int64),
        ("hint", np.int64),
        ("leaders", np.int64),
        ("misscored", np.int64),
        ("fault", np.int64),
        ("fault_at", np.int64),  # the place of the card at fault, among the hand's
    ]
)
