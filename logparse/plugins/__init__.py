"""A format of your own, from a grammar for one hand and a function that describes it. docs/grammars.md has one."""

from cardtable.games.cards import Card, Suit
from logparse.formats.tokens import CARD, cards_spelled
from logparse.plugins.cribbage import CribbageHand
from logparse.plugins.gin import GinHand, GinMove
from logparse.plugins.hand_format import hand_format
from logparse.plugins.holdem import HoldemHand, HoldemMove
from logparse.plugins.ohhell import OhHellHand

__all__ = [
    "CARD",
    "Card",
    "CribbageHand",
    "GinHand",
    "GinMove",
    "HoldemHand",
    "HoldemMove",
    "OhHellHand",
    "Suit",
    "cards_spelled",
    "hand_format",
]
