"""The discards of the EAAI challenge's Simple player. It takes any upcard that melds, and knocks at once."""

from cardtable.games.gin.melds import deadwood
from cardtable.rules.bits import lowest
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Ints

# Places in memory: the hand that the notes are about, then for each card those it has been swapped with.
_HAND, _SWAPS = 1, 2


@kernel
def discards(hand: int, allowed: int) -> int:
    """The allowed cards that leave the least deadwood."""
    best, least = 0, 1000
    while allowed:
        card = 1 << lowest(allowed)
        allowed &= ~card
        left = deadwood(hand & ~card)
        if left < least:
            best, least = 0, left
        if left == least:
            best |= card
    return best


@kernel
def unrepeated(number: int, drawn: int, allowed: int, memory: Ints) -> int:
    """The allowed discards that repeat no swap of this hand, either way round: two bots could trade for ever."""
    if memory[_HAND] != number:
        memory[_HAND] = number
        for card in range(52):
            memory[_SWAPS + card] = 0
    fresh: int = allowed & ~memory[_SWAPS + drawn]
    return fresh if fresh else allowed


@kernel
def remember(drawn: int, discarded: int, memory: Ints) -> None:
    memory[_SWAPS + drawn] |= 1 << discarded
    memory[_SWAPS + discarded] |= 1 << drawn
