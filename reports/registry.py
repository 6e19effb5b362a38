"""The table of each game's pages."""

from reports import gin, ohhell
from reports.layout import Layout

LAYOUTS: dict[str, Layout] = {"ohhell": ohhell.LAYOUT, "gin": gin.LAYOUT}
