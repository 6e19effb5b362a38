"""Vega-Lite specifications of a square grid and of running totals. Like those in `charts`, they hold no data."""

from collections.abc import Sequence

import altair as alt

from reports.charts.page_charts import COLOURS, ROWS, Spec, finished
from stats.estimation.estimates import Measure

GRID_SIDE = 13
_PALE, _FULL = "#eef4f9", "#004c7a"


def grid(measure: Measure) -> Spec:
    """A share for each level of a breakdown, row by row. A level with no case is left blank."""
    every = alt.Scale(domain=list(range(GRID_SIDE)))
    base = (
        alt.Chart(ROWS)
        .transform_calculate(row=f"floor(datum.level / {GRID_SIDE})", column=f"datum.level % {GRID_SIDE}")
        .encode(
            x=alt.X("column:O", axis=None, scale=every),
            y=alt.Y("row:O", axis=None, scale=every),
            tooltip=[alt.Tooltip("label:N", title="At"), alt.Tooltip("text:N", title=measure.title)],
        )
    )
    legend = alt.Legend(title=None, orient="bottom", direction="horizontal", format="%", gradientThickness=8)
    shade = alt.Color("value:Q", scale=alt.Scale(domain=[0, 1], range=[_PALE, _FULL], interpolate="rgb"), legend=legend)
    unknown = base.transform_filter("datum.value === null").mark_text(fontSize=10, color="#8a8f98", opacity=0.6)
    base = base.transform_filter("datum.value !== null")
    ink = alt.when(alt.datum.value > 0.55).then(alt.value("#ffffff")).otherwise(alt.value("#14181d"))
    cells = base.mark_rect(stroke="#8a8f98", strokeWidth=0.5, strokeOpacity=0.5).encode(color=shade)
    return finished(
        unknown.encode(text="label:N") + cells + base.mark_text(fontSize=10).encode(text="label:N", fill=ink)
    )


def running(titles: Sequence[str], unit: str) -> Spec:
    """Totals against the number of hands so far. The later lines are dashed, so that colour need not tell them."""
    legend = alt.Legend(title=None, orient="top", columnPadding=10, symbolType="stroke")
    base = alt.Chart(ROWS).encode(
        x=alt.X(
            "level:Q",
            title="Hands",
            axis=alt.Axis(format=",d", tickCount=5, tickMinStep=1),
            scale=alt.Scale(nice=False),
        ),
        y=alt.Y("value:Q", title=unit, axis=alt.Axis(format=",~f", tickCount=5)),
    )
    lines = base.mark_line(strokeWidth=1.8).encode(
        color=alt.Color("series:N", scale=alt.Scale(domain=titles, range=COLOURS), legend=legend),
        strokeDash=alt.StrokeDash("series:N", scale=alt.Scale(domain=titles, range=[[1, 0], [5, 3]]), legend=legend),
    )
    tooltip = [alt.Tooltip("label:N", title="After"), alt.Tooltip("text:N", title="Total")]
    return finished(lines + base.mark_point(size=80, opacity=0).encode(tooltip=tooltip))


def shares(title: str) -> Spec:
    """A bar for each level of a breakdown."""
    order, tooltip = alt.EncodingSortField("level", op="min"), [alt.Tooltip("text:N", title="Share")]
    x = alt.X("label:O", sort=order, title=title, axis=alt.Axis(labelAngle=0))
    y = alt.Y("value:Q", title="Share of hands", axis=alt.Axis(format="%", tickCount=5))
    return finished(alt.Chart(ROWS).mark_bar(color=COLOURS[0]).encode(x=x, y=y, tooltip=tooltip))
