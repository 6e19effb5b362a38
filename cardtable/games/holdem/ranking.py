"""How poker hands rank. Here a suit's ranks are 13 bits from the two up to the ace."""

from cardtable.rules.bits import count, lowest
from cardtable.rules.cards import ONE_RANK, ONE_SUIT
from cardtable.runtime.jit import as_int64, kernel

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)

_GRID = "AKQJT98765432"
STARTING_HANDS = tuple(
    _GRID[min(row, column)] + _GRID[max(row, column)] + ("" if row == column else "s" if row < column else "o")
    for row in range(13)
    for column in range(13)
)

_RANK_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace")
_PHRASES = (
    "{top} high",
    "a pair of {tops}",
    "two pair, {tops} and {seconds}",
    "three {tops}",
    "a straight, {top} high",
    "a flush, {top} high",
    "a full house, {tops} full of {kickers}",
    "four {tops}",
    "a straight flush, {top} high",
)


@kernel
def suit_ranks(cards: int) -> tuple[int, int, int, int]:
    """The ranks held in each suit."""
    ace_high = (cards & ~ONE_RANK) >> 1 | (cards & ONE_RANK) << 12
    return ace_high & ONE_SUIT, ace_high >> 13 & ONE_SUIT, ace_high >> 26 & ONE_SUIT, ace_high >> 39


@kernel
def straight_tops(ranks: int) -> int:
    """The top rank of each run of five."""
    both_aces = ranks << 1 | ranks >> 12
    return (both_aces & both_aces << 1 & both_aces << 2 & both_aces << 3 & both_aces << 4) >> 1


@kernel
def _best(ranks: int, wanted: int) -> int:
    for _ in range(count(ranks) - wanted):
        ranks &= ranks - 1
    return ranks


@kernel
def strength(cards: int) -> int:
    """The value of the best five of up to seven cards: its category, the ranks that make it, then the kickers."""
    clubs, diamonds, hearts, spades = suit_ranks(cards)
    one, two, three, five = as_int64(1), as_int64(2), as_int64(3), as_int64(5)
    for suit in (clubs, diamonds, hearts, spades):
        if count(suit) >= 5:  # the two cards left cannot make a full house or four of a kind
            if straight_tops(suit):
                return STRAIGHT_FLUSH << 26 | _best(straight_tops(suit), one) << 13
            return FLUSH << 26 | _best(suit, five) << 13
    ranks = clubs | diamonds | hearts | spades
    pairs = clubs & diamonds | hearts & spades | (clubs | diamonds) & (hearts | spades)
    trips = clubs & diamonds & (hearts | spades) | hearts & spades & (clubs | diamonds)
    if trips:
        quads, trips = clubs & diamonds & hearts & spades, _best(trips, one)
        if quads:
            return QUADS << 26 | quads << 13 | _best(ranks & ~quads, one)
        if pairs != trips:
            return FULL_HOUSE << 26 | trips << 13 | _best(pairs & ~trips, one)
    if straight_tops(ranks):
        return STRAIGHT << 26 | _best(straight_tops(ranks), one) << 13
    if trips:
        return TRIPS << 26 | trips << 13 | _best(ranks & ~trips, two)
    if pairs & pairs - 1:
        pairs = _best(pairs, two)
        return TWO_PAIR << 26 | pairs << 13 | _best(ranks & ~pairs, one)
    if pairs:
        return PAIR << 26 | pairs << 13 | _best(ranks & ~pairs, three)
    return _best(ranks, five) << 13


@kernel
def category(value: int) -> int:
    return value >> 26


@kernel
def starting_hand(hole: int) -> int:
    """The place of two cards in `STARTING_HANDS`, the usual 13 by 13 grid, with suited hands above the diagonal."""
    first, second = lowest(hole), lowest(hole & hole - 1)
    one, other = -first % 13, -second % 13
    high, low = min(one, other), max(one, other)
    return 13 * high + low if first // 13 == second // 13 else 13 * low + high


def describe(value: int) -> str:
    """A strength in words: `a pair of jacks`."""
    made, kickers = (
        [word for place, word in enumerate(_RANK_WORDS) if ranks >> place & 1][::-1] or [""]
        for ranks in (value >> 13, value)
    )
    tops, seconds, filling = (word + ("es" if word == "six" else "s") for word in (made[0], made[-1], kickers[0]))
    return _PHRASES[value >> 26].format(top=made[0], tops=tops, seconds=seconds, kickers=filling)
