"""Entering an unraised pot: a range that widens as fewer players are left to act, and as they prove to fold more."""

from typing import Annotated, NamedTuple

import numpy as np

from cardtable.games.holdem.betting import Public, to_call
from cardtable.games.holdem.players.habits import FOLDING, BettingHistory
from cardtable.games.holdem.players.holdings import STARTING_GRADES, STARTING_SHARES, place_of
from cardtable.players.schema import Feature
from cardtable.rules.bits import count, has
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats


class Opening(NamedTuple):
    width: Annotated[
        float, Feature("The share of hands raised with one player left to act; 0 goes by the margins", step=0.04)
    ]
    falloff: Annotated[float, Feature("It is divided by the number left to act, to this power", 0.9, 0.04)]
    limpers: Annotated[float, Feature("And multiplied by this for each who has called", 0.6, 0.05)]
    suited: Annotated[
        float, Feature("Taken off a hand's place among all hands, from 0 to 1, if it is suited", 0.04, 0.015)
    ]
    connected: Annotated[float, Feature("And if its ranks are within two", 0.03, 0.015)]
    pair: Annotated[float, Feature("And if it is a pair", 0.05, 0.02)]
    stealing: Annotated[
        float, Feature("The log of its growth, times how much more those players have proved to fold", 0.2, 0.05)
    ]


WIDTH, _FALLOFF, _LIMPERS, _SUITED, _CONNECTED, _PAIR, _STEALING = range(len(Opening._fields))


@kernel
def place_among_hands(held: int, suited: float, connected: float, pair: float) -> float:
    """From 0 for the best starting hand to 1 for the worst, less what its shape is worth."""
    grade = as_int64(STARTING_GRADES[place_of(held)])
    row, column = grade // 13, grade % 13
    shape = suited * (row < column) + connected * (0 < abs(row - column) <= 2) + pair * (row == column)
    return float(1 - STARTING_SHARES[grade] - shape)


@kernel
def limpers(table: Public, history: BettingHistory) -> int:
    return count(table.live & history.acted)


@kernel
def raises(table: Public, history: BettingHistory, held: int, weights: Floats, biases: Floats) -> bool:
    """Whether the mover's cards are in its range. `biases` are what it has learnt of each seat."""
    behind, folding = table.live & ~history.acted & ~(1 << table.mover), 0.0
    for seat in range(table.rules.players):
        folding += has(behind, seat) * biases[seat, 0, FOLDING] / max(count(behind), 1)
    left = max(count(behind), 1) + (to_call(table, table.mover) == 0)
    width = weights[WIDTH] / left ** weights[_FALLOFF] * abs(weights[_LIMPERS]) ** limpers(table, history)
    width *= np.exp(weights[_STEALING] * min(max(folding, -0.5), 2.0))
    return bool(place_among_hands(held, weights[_SUITED], weights[_CONNECTED], weights[_PAIR]) < width)
