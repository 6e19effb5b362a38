"""The gin player that discards by a ladder of classes, and remembers which cards are dead."""

from cardtable.games.gin.melds import deadwood, runs_through, unmelded
from cardtable.games.gin.players import baseline
from cardtable.rules.bits import count, has, lowest, rank_bits
from cardtable.runtime.jit import kernel

USELESS, UNFILLABLE, TWO_CARD_RUN, PAIR = range(4)


@kernel
def takes(hand: int, upcard: int) -> bool:
    """Whether the upcard makes or extends a meld, without breaking up a larger one."""
    loose = unmelded(hand | 1 << upcard)
    return not has(loose, upcard) and count(loose) <= count(unmelded(hand))


@kernel
def knocks(hand: int) -> bool:
    return deadwood(hand) < 10


@kernel
def class_of(card: int, loose: int, live: int) -> int:
    """A loose card's class. One that is in two combinations belongs to the later class."""
    rank = rank_bits(card % 13)
    paired = count(loose & rank) > 1
    if paired and live & rank:
        return PAIR
    in_run = False
    for others in runs_through(card):
        if count(others) == 2 and others & loose:
            in_run = True
            if others & live:
                return TWO_CARD_RUN
    return UNFILLABLE if paired or in_run else USELESS


@kernel
def discards(hand: int, allowed: int, dead: int, last_class: int = PAIR) -> int:
    """The highest cards of the first class that has one. Any after `last_class` count as that."""
    loose = unmelded(hand)
    candidates = loose & allowed
    if not candidates:
        return baseline.discards(hand, allowed)
    best, best_score = 0, -1000
    while candidates:
        card = lowest(candidates)
        candidates &= candidates - 1
        score = card % 13 - 13 * min(class_of(card, loose, ~(hand | dead)), last_class)
        if score > best_score:
            best, best_score = 0, score
        if score == best_score:
            best |= 1 << card
    return best
