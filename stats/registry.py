"""The table of each game's analysis."""

from stats import gin, ohhell
from stats.analysis import Analysis

ANALYSES: dict[str, Analysis] = {"ohhell": ohhell.ANALYSIS, "gin": gin.ANALYSIS}
