"""The gin player that only collects cards of a rank. It knocks as soon as it may."""

from cardtable.games.gin.melds import value
from cardtable.rules.bits import count, lowest, rank_bits
from cardtable.runtime.jit import kernel


@kernel
def matched(hand: int) -> int:
    """How many cards share their rank with another."""
    total = 0
    for rank in range(13):
        size = count(hand & rank_bits(rank))
        total += size if size > 1 else 0
    return total


@kernel
def takes(hand: int, upcard: int) -> bool:
    """Whether more cards would be matched after taking the upcard and discarding."""
    together = hand | 1 << upcard
    return matched(together & ~(1 << lowest(discards(together, hand)))) > matched(hand)


@kernel
def discards(hand: int, allowed: int) -> int:
    """The highest-valued cards of the smallest groups."""
    best, best_score = 0, -1000
    while allowed:
        card = lowest(allowed)
        allowed &= allowed - 1
        score = value(card) - 20 * count(hand & rank_bits(card % 13))
        if score > best_score:
            best, best_score = 0, score
        if score == best_score:
            best |= 1 << card
    return best
