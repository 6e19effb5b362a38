"""The table of each game's match engine."""

from cardtable.games.registry import PerGame
from cardtable.matches.engine import Engine

ENGINES = PerGame[Engine]("cardtable.matches", "ENGINE")
