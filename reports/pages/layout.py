"""`Layout`: which figures and charts a game's pages show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cardtable.games.registry import PerGame


@dataclass(frozen=True)
class Chart:
    """Measures against a breakdown. In a `calibration`, the first is what happened and the second was predicted.

    A `grid` has one rate over 169 levels. A `running` chart has totals over a player's hands, and `by` is their unit.
    `shares` are of a measure's cases.
    """

    title: str
    measures: Sequence[str]
    by: str
    caption: str = ""
    style: Literal["lines", "rows", "calibration", "grid", "running", "shares"] = "lines"


@dataclass(frozen=True)
class Topic:
    """A section of a page, with its figures and charts."""

    title: str
    figures: Sequence[str]
    charts: Sequence[Chart] = ()


@dataclass(frozen=True)
class Layout:
    """The contents of a game's pages.

    `ranked` measures get a chart of all players. `everyone` is what the models' page shows of them all together.
    """

    ranked: Sequence[str]
    player: Sequence[Topic]
    everyone: Sequence[Topic]


LAYOUTS = PerGame[Layout](lambda parts: parts.layout, Layout, "pages in the report")
