"""A format of your own, from a grammar for one hand and a function that describes it. docs/grammars.md has one."""

from cardtable.rules.cards import Card, Suit
from logparse.formats.tokens import CARD, cards_spelled
from logparse.games.cribbage.plugin import CribbageHand
from logparse.games.gin.plugin import GinHand, GinMove
from logparse.games.holdem.plugin import HoldemHand, HoldemMove
from logparse.games.ohhell.plugin import OhHellHand
from logparse.plugins.hand_format import hand_format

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
