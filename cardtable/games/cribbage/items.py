"""Points item by item. Each kernel fills in rows of a reason, its points and its cards, and says how many."""

import numpy as np

from cardtable.games.cribbage import scoring
from cardtable.games.cribbage.events import Reason
from cardtable.games.cribbage.kernels import Public
from cardtable.rules.bits import count, lowest, rank_bits
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Ints

MOST_ITEMS = 16
HEELS, FIFTEEN, THIRTY_ONE, GO, PAIR, RUN, FLUSH, NOBS = map(int, Reason)


@kernel
def blank_items() -> Ints:
    return np.empty((MOST_ITEMS, 3), np.int64)


@kernel
def _add(items: Ints, row: int, reason: int, points: int, cards: int) -> int:
    items[row, 0], items[row, 1], items[row, 2] = reason, points, cards
    return row + (points > 0)


@kernel
def cut_items(starter: int, items: Ints) -> int:
    return _add(items, as_int64(0), as_int64(HEELS), 2 * (starter % 13 == scoring.JACK), 1 << starter)


@kernel
def _last_played(public: Public, many: int) -> int:
    cards = 0
    for move in range(public.moves - many, public.moves):
        cards |= 1 << as_int64(public.cards[0, move])
    return cards


@kernel
def play_items(public: Public, items: Ints) -> int:
    """Fill in the items that the card just played scores."""
    total, line, length, left = public.counts[0, public.moves - 1], 0, 0, as_int64(public.counts[0, public.moves - 1])
    while left:
        rank = as_int64(public.cards[0, public.moves - 1 - length]) % 13
        line, length, left = line | rank + 1 << 4 * length, length + 1, left - scoring.pips(rank)
    alike, run, whole = scoring.matched(line), scoring.run_length(line), _last_played(public, length)
    rows = _add(items, as_int64(0), as_int64(FIFTEEN), 2 * (total == 15), whole)
    rows = _add(items, rows, as_int64(THIRTY_ONE), 2 * (total == scoring.LIMIT), whole)
    rows = _add(items, rows, as_int64(RUN), run, _last_played(public, run))
    rows = _add(items, rows, as_int64(PAIR), alike * (alike - 1), _last_played(public, alike))
    return _add(
        items, rows, as_int64(GO), 1 * (public.count == 0 and total < scoring.LIMIT), _last_played(public, as_int64(1))
    )


@kernel
def pips_of(cards: int) -> int:
    total = 0
    while cards:
        total += scoring.pips(lowest(cards) % 13)
        cards &= cards - 1
    return total


@kernel
def is_run(cards: int) -> bool:
    ranks = (cards | cards >> 13 | cards >> 26 | cards >> 39) & (1 << 13) - 1
    return count(cards) >= 3 and ranks >> lowest(ranks) == (1 << count(cards)) - 1


@kernel
def show_items(cards: int, starter: int, crib: bool, items: Ints) -> int:
    five, rows, longest = cards | 1 << starter, as_int64(0), 0
    some = -five & five
    while some:
        rows = _add(items, rows, as_int64(FIFTEEN), 2 * (pips_of(some) == 15), some)
        longest = max(longest, count(some) * is_run(some))
        some = some - five & five  # the next subset
    some = -five & five
    while some:
        rows = _add(items, rows, as_int64(RUN), longest * (count(some) == longest and is_run(some)), some)
        some = some - five & five
    for rank in range(13):
        alike = five & rank_bits(rank)
        rows = _add(items, rows, as_int64(PAIR), count(alike) * (count(alike) - 1), alike)
    flush = scoring.flush(cards, starter, crib)
    rows = _add(items, rows, as_int64(FLUSH), count(flush), flush)
    return _add(items, rows, as_int64(NOBS), 1 * scoring.nobs(cards, starter), 1 << starter // 13 * 13 + scoring.JACK)
