"""A format of your own, from a grammar for one hand and a function that describes it. docs/grammars.md has one."""

from logparse.plugins.cribbage import CribbageHand
from logparse.plugins.gin import GinHand, Move
from logparse.plugins.hand_format import hand_format
from logparse.plugins.holdem import HoldemHand, HoldemMove
from logparse.plugins.ohhell import OhHellHand

__all__ = ["CribbageHand", "GinHand", "HoldemHand", "HoldemMove", "Move", "OhHellHand", "hand_format"]
