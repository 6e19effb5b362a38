"""The games: their rules, the players, and matches between them.

A bot imports what it needs from here, as in `from cardtable import Action, GinView`. Each name is loaded when it is
first used. Every module below this one is internal, but for the event classes that docs/promises.md lists.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cardtable.games.cribbage.scoring import show_points
    from cardtable.games.cribbage.view import CribbageView, Pair
    from cardtable.games.gin.melds import deadwood
    from cardtable.games.gin.view import Action, GinView
    from cardtable.games.holdem.events import Street
    from cardtable.games.holdem.view import HoldemView, Move
    from cardtable.games.ohhell.view import OhHellView
    from cardtable.matches.protocol.messages import Start
    from cardtable.rules.cards import CARDS, RANKS, Card, Suit, bits_of

__all__ = [
    "CARDS",
    "RANKS",
    "Action",
    "Card",
    "CribbageView",
    "GinView",
    "HoldemView",
    "Move",
    "OhHellView",
    "Pair",
    "Start",
    "Street",
    "Suit",
    "bits_of",
    "deadwood",
    "show_points",
]

_HOMES = {
    "rules.cards": ("CARDS", "RANKS", "Card", "Suit", "bits_of"),
    "games.cribbage.scoring": ("show_points",),
    "games.cribbage.view": ("CribbageView", "Pair"),
    "games.gin.melds": ("deadwood",),
    "games.gin.view": ("Action", "GinView"),
    "games.holdem.events": ("Street",),
    "games.holdem.view": ("HoldemView", "Move"),
    "games.ohhell.view": ("OhHellView",),
    "matches.protocol.messages": ("Start",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
