"""The table of each game's bundled players."""

from typing import Any

from cardtable.players import gin, ohhell
from cardtable.players.roster import Roster

ROSTERS: dict[str, Roster[Any]] = {"ohhell": ohhell.ROSTER, "gin": gin.ROSTER}
