"""The chance of winning from a position on the board, between two good players.

Positions are given by the points that each player still needs.
"""

from functools import cache

import numpy as np

from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats

# The tables of a board. Each is the dealer's chance, by the dealer's need and then the other's:
# as a hand starts; with the dealer's hand alone left to count; and with the other's hand alone left to count, first.
NEW_HAND, DEALER_TO_SHOW, OTHER_TO_SHOW = range(3)
POINT = 0.001


def _spread(mean: float, variance: float, size: int, least: int = 0) -> Floats:
    """A negative binomial distribution of points."""
    mean -= least
    odds = 1 - mean / variance
    steps = np.arange(size - least - 1)
    chances = np.cumprod([1, *(odds * (steps + mean**2 / (variance - mean)) / (steps + 1))])
    return np.concatenate([np.zeros(least), chances / chances.sum()])


# The dealer always pegs a point.
DEALER_PEGS, OTHER_PEGS = _spread(3.5, 5.5, 13, least=1), _spread(2.1, 4.3, 11)
HAND, CRIB = _spread(8.0, 15.0, 25), _spread(4.7, 11.0, 21)


@cache
def board_for(target: int) -> Floats:
    board = np.zeros((3, target + 1, target + 1))
    _fill(board, np.zeros((target + 1, target + 1)), np.convolve(HAND, CRIB))
    return board


@cache
def level_board(target: int) -> Floats:
    """A board on which every point is worth `POINT`, wherever the pegs stand."""
    needs = np.arange(target + 1)
    return np.repeat([0.5 + POINT * (needs - needs[:, None])], 3, axis=0)


@kernel
def after_shows(board: Floats, dealer: int, other: int) -> float:
    """The dealer's chance once all is counted. The other player's points came first."""
    if other <= 0:
        return 0.0
    return 1.0 if dealer <= 0 else float(1 - board[NEW_HAND, other, dealer])


@kernel
def _pegs_out(dealer: int, other: int, dealer_pegs: int, other_pegs: int) -> float:
    """The dealer's chance when someone pegs out. If both would, their points are taken to come evenly."""
    if other_pegs < other:
        return 1.0
    return 1.0 * (dealer_pegs >= dealer and dealer * other_pegs <= other * dealer_pegs)


@kernel
def before_pegging(table: Floats, dealer: int, other: int, dealer_shows: int, other_shows: int) -> float:
    """The dealer's chance, where `table` follows the pegging and some of the shows' points are known."""
    chance = 0.0
    for dealer_pegs in range(1, len(DEALER_PEGS)):
        for other_pegs in range(len(OTHER_PEGS)):
            if dealer_pegs >= dealer or other_pegs >= other:
                then = _pegs_out(dealer, other, dealer_pegs, other_pegs)
            else:
                then = table[max(dealer - dealer_pegs - dealer_shows, 0), max(other - other_pegs - other_shows, 0)]
            chance += DEALER_PEGS[dealer_pegs] * OTHER_PEGS[other_pegs] * then
    return chance


@kernel
def _fill(board: Floats, pegged: Floats, hand_and_crib: Floats) -> None:
    """Fill in the board, from the end of the game backwards.

    `pegged` takes the chances with all three shows to come.
    """
    size = len(pegged)
    crib_to_come = np.zeros((size, size))
    for needed in range(1, 2 * size - 1):
        positions = range(max(needed - size + 1, 0), min(needed, size))
        for dealer in positions:
            board[NEW_HAND, dealer, needed - dealer] = before_pegging(pegged, dealer, needed - dealer, 0, 0)
        for dealer in positions:
            other = needed - dealer
            for points, chance in enumerate(hand_and_crib):
                crib_to_come[dealer, other] += chance * after_shows(board, dealer - points, other)
            for points, chance in enumerate(HAND):
                pegged[dealer, other] += chance * crib_to_come[dealer, max(other - points, 0)]
                board[DEALER_TO_SHOW, dealer, other] += chance * after_shows(board, dealer - points, other)
                board[OTHER_TO_SHOW, dealer, other] += chance * after_shows(board, dealer, other - points)
