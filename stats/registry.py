"""The table of each game's analysis."""

from cardtable.games.registry import PerGame
from stats.analysis import Analysis

ANALYSES = PerGame[Analysis]("stats", "ANALYSIS")
