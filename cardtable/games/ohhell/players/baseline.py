"""Oh Hell's rule of thumb: count trumps and aces, win tricks until the bid is made, then duck."""

from cardtable.games.ohhell.kernels import Public, beats, height, leading
from cardtable.rules.bits import count, has, lowest, suit_bits
from cardtable.rules.cards import NO_CARD, ONE_RANK
from cardtable.runtime.jit import kernel


@kernel
def strength(card: int, trump: int) -> int:
    return height(card) + (13 if card // 13 == trump else 0)


@kernel
def bid(public: Public, hand: int, allowed: int) -> int:
    tricks = count(hand & (suit_bits(public.trump) | ONE_RANK))
    return tricks if has(allowed, tricks) else abs(tricks - 1)


@kernel
def play(public: Public, allowed: int) -> int:
    seeking = public.taken[public.mover] != public.bids[public.mover]
    best, best_score = NO_CARD, -100
    while allowed:
        card = lowest(allowed)
        allowed &= allowed - 1
        # The strongest card that does what is wanted, else the weakest.
        winning = leading(public) or beats(card, public.best, public.trump)
        score = 1 + strength(card, public.trump) if winning == seeking else -strength(card, public.trump)
        if score > best_score:
            best, best_score = card, score
    return best
