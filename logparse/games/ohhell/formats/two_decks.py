"""Checking tricks that the referee does not see: those of a hand with two decks, or one that ends in a claim."""

from collections import Counter
from collections.abc import Sequence

from cardtable.rules.cards import Card


def winner(trick: Sequence[Card], leader: int, turned: Card) -> int:
    """The seat that takes a trick, which is in seat order. Identical cards cancel. If all do, the leader has it."""

    def worth(seat: int) -> tuple[int, int]:
        card = trick[seat]
        power = 2 if card.suit == turned.suit else int(card.suit == trick[leader].suit)
        return (power, (card + 12) % 13) if power and trick.count(card) == 1 else (0, seat == leader)

    return max(range(len(trick)), key=worth)


def check(tricks: Sequence[Sequence[Card]], leaders: Sequence[int], turned: Card, decks: int) -> None:
    """Raise `ValueError` if a card comes too often, or a player does not follow suit."""
    for card, times in Counter([turned, *(card for trick in tricks for card in trick)]).items():
        if times > decks:
            raise ValueError(f"the {card} comes {times} times")
    for number, (trick, leader) in enumerate(zip(tricks, leaders, strict=False), 1):
        for seat, card in enumerate(trick):
            if card.suit != trick[leader].suit in (later[seat].suit for later in tricks[number:]):
                raise ValueError(f"the {card} in trick {number} does not follow suit, though its player could")


def as_played(tricks: Sequence[Sequence[Card]], leaders: Sequence[int]) -> list[list[Card]]:
    return [[*trick[leader:], *trick[:leader]] for trick, leader in zip(tricks, leaders, strict=False)]
