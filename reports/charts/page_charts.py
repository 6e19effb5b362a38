"""The charts of one page, as the data that report.js draws them from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import altair as alt

# Okabe and Ito's colours, which the common kinds of colour blindness can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7"]
ROWS = alt.NamedData(name="rows")
HEIGHT = 230

Spec: TypeAlias = dict[str, object]  # a Vega-Lite specification


@dataclass(frozen=True)
class Figure:
    """One chart of a page. `number` is its place in the page's data."""

    number: int
    title: str
    caption: str
    height: int


@dataclass
class PageCharts:
    """All the charts of a page: each specification once, and each figure's rows as short lists."""

    specs: dict[str, Spec] = field(default_factory=dict)
    drawn: list[dict[str, object]] = field(default_factory=list)

    def spec(self, key: str, make: Callable[[], Spec]) -> str:
        """Make a specification, unless there is one under that key. Gives the key."""
        if key not in self.specs:
            self.specs[key] = make()
        return key

    def add(
        self, spec: str, rows: Sequence[Sequence[object]], title: str, caption: str, height: int = HEIGHT
    ) -> Figure | None:
        """Add a figure, unless it has no rows. A row's values are in the order of `FIELDS` in report.js."""
        if not rows:
            return None
        self.drawn.append({"spec": spec, "rows": rows, "height": height})
        return Figure(len(self.drawn) - 1, title, caption, height)


def finished(layers: alt.TopLevelMixin) -> Spec:
    """An altair chart as a specification with no data."""
    spec: Spec = layers.to_dict(validate=False)
    del spec["$schema"], spec["config"]
    return spec
