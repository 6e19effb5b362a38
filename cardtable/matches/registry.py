"""The table of each game's match engine."""

from cardtable.matches import gin, ohhell
from cardtable.matches.engine import Engine

ENGINES: dict[str, Engine] = {"ohhell": ohhell.ENGINE, "gin": gin.ENGINE}
