"""`pokerstars`: PokerStars' hand histories, and those of the rooms and trackers that borrow their layout."""

from dataclasses import replace

from logparse.formats.interface import Writer
from logparse.games.holdem.formats.pokerstars.headings import described
from logparse.games.holdem.formats.pokerstars.sentences import SENTENCES, WINNERS
from logparse.games.holdem.formats.pokerstars.write import write_game
from logparse.games.holdem.formats.rooms.reading import room_format
from logparse.games.holdem.formats.rooms.room import Room

_ROOM = Room("PokerStars", SENTENCES, "%Y/%m/%d %H:%M:%S %Z", None, WINNERS, has_total=True, describe=described)
_DESCRIPTION = "PokerStars hand histories, and rooms that borrow the layout, such as GGPoker"

FORMAT = replace(
    room_format("pokerstars", _DESCRIPTION, r"(?i:[a-z \t]{0,40}(?:hand|game)[ \t]#[\w-]+:)", _ROOM).load(),
    writer=Writer(write_game, lambda naming: f"{naming.note}\n\n" if naming.note else ""),
)
