"""What cards score, as kernels.

Suits rarely matter, so two packed forms are used beside bit sets. `ranks` holds how many cards there are of each rank,
in four bits a rank. A `line` is the cards of one count, each as its rank plus one in four bits, with the latest lowest.
"""

import numpy as np

from cardtable.rules.bits import count, has, lowest, suit_bits
from cardtable.runtime.jit import kernel

JACK = 10
LIMIT = 31


@kernel
def pips(rank: int) -> int:
    return min(rank + 1, 10)


@kernel
def one(rank: int) -> int:
    """A single card, as ranks."""
    return 1 << 4 * rank


@kernel
def ranks_of(cards: int) -> int:
    ranks = 0
    while cards:
        ranks += one(lowest(cards) % 13)
        cards &= cards - 1
    return ranks


@kernel
def copies(ranks: int, rank: int) -> int:
    return ranks >> 4 * rank & 15


@kernel
def lowest_rank(ranks: int) -> int:
    return lowest(ranks) >> 2


@kernel
def above_lowest(ranks: int) -> int:
    """Without any card of the lowest rank."""
    return ranks & ~(15 << 4 * lowest_rank(ranks))


@kernel
def fitting(ranks: int, total: int) -> int:
    """The ranks that may be played on a count."""
    return ranks if total <= LIMIT - 10 else ranks & one(LIMIT - total) - 1


@kernel
def combinations(ranks: int) -> tuple[int, int, int]:
    """The points for fifteens, for pairs and for runs, in up to five cards."""
    sums = np.uint64(1)  # in four bits for each sum up to 15, the ways to make it
    pairs, runs, length, ways, previous = 0, 0, 0, 1, -2
    while ranks:
        rank = lowest_rank(ranks)
        held, ranks = copies(ranks, rank), above_lowest(ranks)
        for _ in range(held):
            sums += sums << np.uint64(4 * pips(rank))
        pairs += held * (held - 1)
        if rank != previous + 1:
            length, ways = 0, 1
        length, ways, previous = length + 1, ways * held, rank
        if length >= 3:
            runs = length * ways
    return 2 * int(np.int64(sums >> np.uint64(60)) & 15), pairs, runs


@kernel
def rank_points(ranks: int) -> int:
    fifteens, pairs, runs = combinations(ranks)
    return fifteens + pairs + runs


@kernel
def suited(cards: int) -> bool:
    return cards & ~suit_bits(lowest(cards) // 13) == 0


@kernel
def flush(cards: int, starter: int, crib: bool) -> int:
    """The cards that score as a flush."""
    if suited(cards | 1 << starter):
        return cards | 1 << starter
    return cards if suited(cards) and not crib else 0


@kernel
def nobs(cards: int, starter: int) -> bool:
    return has(cards, starter // 13 * 13 + JACK)


@kernel
def show_points(cards: int, starter: int, crib: bool) -> int:
    return rank_points(ranks_of(cards | 1 << starter)) + count(flush(cards, starter, crib)) + nobs(cards, starter)


@kernel
def extended(line: int, rank: int) -> int:
    return line << 4 | rank + 1


@kernel
def matched(line: int) -> int:
    """How many cards of one rank end the line."""
    alike = 1
    while line >> 4 * alike & 15 == line & 15:
        alike += 1
    return alike


@kernel
def run_length(line: int) -> int:
    """The longest run, in any order, that ends the line; or 0."""
    seen, length, longest = 0, 0, 0
    while line and not has(seen, line & 15):
        seen, length, line = seen | 1 << (line & 15), length + 1, line >> 4
        if length >= 3 and seen >> lowest(seen) == (1 << length) - 1:
            longest = length
    return longest


@kernel
def peg_points(line: int, total: int) -> int:
    """What the line's last card scores, apart from a go."""
    alike = matched(line)
    return 2 * (total == 15 or total == LIMIT) + alike * (alike - 1) + run_length(line)
