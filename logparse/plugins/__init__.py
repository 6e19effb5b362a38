"""A format of your own for a card game. docs/plugins.md is the guide."""

from cardtable.rules.cards import Card, Suit
from logparse.formats.tokens import CARD, cards_spelled
from logparse.games.cribbage.plugin import CribbageHand
from logparse.games.gin.plugin import GinHand, GinMove
from logparse.games.holdem.plugin import HoldemHand, HoldemMove
from logparse.games.ohhell.plugin import OhHellHand
from logparse.plugins.formats import column_format, file_format, hand_format
from logparse.plugins.log import Log

__all__ = [
    "CARD",
    "Card",
    "CribbageHand",
    "GinHand",
    "GinMove",
    "HoldemHand",
    "HoldemMove",
    "Log",
    "OhHellHand",
    "Suit",
    "cards_spelled",
    "column_format",
    "file_format",
    "hand_format",
]
