"""The table of each game's bundled players."""

from typing import Any

from cardtable.games.registry import PerGame
from cardtable.players.roster import Roster

ROSTERS = PerGame[Roster[Any]]("cardtable.players", "ROSTER")
