"""A poker room of your own. docs/holdem-logs.md is the guide."""

from cardtable.games.holdem.events import Forced
from logparse.games.holdem.formats.rooms import statements
from logparse.games.holdem.formats.rooms.reading import room_format
from logparse.games.holdem.formats.rooms.room import Room, says, sentences
from logparse.games.holdem.transcript import BET, CALL, CHECK, FOLD, MUCK, RAISE_TO, REVEAL, SHOW

__all__ = [
    "BET",
    "CALL",
    "CHECK",
    "FOLD",
    "MUCK",
    "RAISE_TO",
    "REVEAL",
    "SHOW",
    "Forced",
    "Room",
    "room_format",
    "says",
    "sentences",
    "statements",
]
