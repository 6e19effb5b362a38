"""The table of each game's face."""

from typing import Any

from cardtable.games.registry import PerGame
from kibitz.table.face import Face

FACES = PerGame[Face[Any]]("kibitz.table", "FACE")
