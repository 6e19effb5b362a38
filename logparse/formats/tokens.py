"""The small grammars that several formats share."""

from collections.abc import Sequence

from cardtable.rules.cards import CARD_NAMES, CARDS, RANKS, SUITS, Card, Suit
from logparse.grammar import Grammar, integer, one_of

SUIT_FIRST_NAMES = tuple(name[1] + name[0].replace("T", "10") for name in CARD_NAMES)


def card(names: Sequence[str], *, any_case: bool = False) -> Grammar[Card]:
    spellings = dict(zip(names, CARDS, strict=True))
    if any_case:
        for respell in (str.lower, str.capitalize, lambda name: name.capitalize().swapcase()):
            spellings |= {respell(name): meaning for name, meaning in zip(names, CARDS, strict=True)}
    return one_of(spellings, f"a card such as {names[Card.named('TS')]}")


def cards_spelled(
    template: str = "{rank}{suit}", *, ranks: Sequence[str] = RANKS, suits: Sequence[str] = SUITS
) -> Grammar[Card]:
    """A grammar for one card, spelled by a template.

    `ranks` run from the ace to the king. `suits` are clubs, diamonds, hearts and spades.
    """
    names = [template.format(rank=rank, suit=suit) for suit in suits for rank in ranks]
    if (len(ranks), len(suits), len(set(names))) != (len(RANKS), len(SUITS), len(CARDS)):
        raise ValueError("expected 13 ranks from the ace to the king, 4 suits, and a template with {rank} and {suit}")
    return card(names)


CARD = card(CARD_NAMES)
SUIT = one_of({respell(str(suit)): suit for respell in (str.upper, str.lower) for suit in Suit}, "a suit: C, D, H or S")
EITHER_SEAT = one_of({"0": 0, "1": 1}, "0 or 1")
COUNT = integer(most_digits=4)
