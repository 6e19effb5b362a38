"""The table of each game's pages."""

from cardtable.games.registry import PerGame
from reports.layout import Layout

LAYOUTS = PerGame[Layout]("reports", "LAYOUT")
