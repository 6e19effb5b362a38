"""Cards as small integers, `13 * suit + rank` with the ace lowest, and sets of them as bits."""

from collections.abc import Iterable
from enum import IntEnum

RANKS = "A23456789TJQK"
SUITS = "CDHS"
CARD_NAMES = tuple(rank + suit for suit in SUITS for rank in RANKS)

DECK = (1 << 52) - 1
ONE_SUIT = (1 << 13) - 1
ONE_RANK = 1 | 1 << 13 | 1 << 26 | 1 << 39
NO_CARD = -1


class Suit(IntEnum):
    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    def __str__(self) -> str:
        return SUITS[self]


class Card(int):
    """A card's number, printed as its rank and suit: `Card.named("TS")` is the ten of spades."""

    __slots__ = ()

    @classmethod
    def named(cls, name: str) -> "Card":
        if name not in CARD_NAMES:
            raise ValueError(f"{name!r} is not a card: write a rank of {RANKS}, then a suit of {SUITS}")
        return CARDS[CARD_NAMES.index(name)]

    @property
    def suit(self) -> Suit:
        return Suit(self // 13)

    @property
    def rank(self) -> str:
        return RANKS[self % 13]

    def __repr__(self) -> str:
        return CARD_NAMES[self]


CARDS = tuple(Card(number) for number in range(52))


def bits_of(cards: Iterable[int]) -> int:
    """A set of cards as the bits of one number."""
    bits = 0
    for card in cards:
        bits |= 1 << card
    return bits


def members(bits: int) -> tuple[int, ...]:
    """The positions of the set bits, lowest first."""
    bits, found = int(bits), []
    while bits:
        found.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return tuple(found)


def cards_of(bits: int) -> tuple[Card, ...]:
    """The cards of a bit set, in the order of their numbers."""
    return tuple(CARDS[number] for number in members(bits))


def in_rank_order(bits: int) -> str:
    """The cards' names, from the aces up."""
    return " ".join(map(str, sorted(cards_of(bits), key=lambda card: card % 13)))
