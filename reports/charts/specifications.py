"""Vega-Lite specifications. Each is made once, with no data, and the page fills it for each player."""

import altair as alt

from reports.charts.page_charts import COLOURS, ROWS, Spec, finished
from reports.pages.layout import Chart
from stats.estimation.estimates import Breakdown, Measure

_SHAPES = ["circle", "square", "triangle-up", "diamond"]
# A long name takes a second line, and loses its middle only if that is not enough.
_WRAPPED = (
    "length(datum.label) <= 20 ? datum.label : [substring(datum.label, 0, 20), "
    "(length(datum.label) > 40 ? '…' : '') + substring(datum.label, max(20, length(datum.label) - 20))]"
)
_TOOLTIP = [alt.Tooltip("label:N", title="At"), alt.Tooltip("text:N", title="Figure")]


def ranking(measure: Measure) -> Spec:
    """A dot and its interval for each player."""
    base = alt.Chart(ROWS).encode(
        y=alt.Y("label:N", sort=None, title=None, axis=alt.Axis(labelLimit=0, labelExpr=_WRAPPED))
    )
    scale = alt.Scale(zero=False)
    bars = base.mark_rule(color=COLOURS[0], strokeWidth=2, opacity=0.55).encode(
        x=alt.X("low:Q", scale=scale), x2="high:Q"
    )
    dots = base.mark_point(color=COLOURS[0], filled=True, size=70, opacity=1).encode(
        x=alt.X("value:Q", title=measure.title, axis=_axis(measure), scale=scale), tooltip=_TOOLTIP
    )
    return finished(bars + dots)


def breakdown(chart: Chart, measures: list[Measure], by: Breakdown) -> Spec:
    if chart.style == "calibration":
        return _calibration(measures[0])
    titles = [measure.title for measure in measures]
    legend = alt.Legend(title=None, orient="top", columnPadding=10, symbolOpacity=1) if len(titles) > 1 else None
    colour = alt.Color("series:N", scale=alt.Scale(domain=titles, range=COLOURS), legend=legend)
    shape = alt.Shape("series:N", scale=alt.Scale(domain=titles, range=_SHAPES), legend=legend)
    order = alt.EncodingSortField("level", op="min")
    base = alt.Chart(ROWS).encode(color=colour)
    if chart.style == "rows":
        base = base.encode(y=alt.Y("label:N", sort=order, title=None), yOffset=alt.YOffset("series:N", sort=titles))
        bars = base.mark_rule(strokeWidth=2, opacity=0.55).encode(x="low:Q", x2="high:Q")
        value = alt.X("value:Q", title=None, axis=_axis(measures[0]))
        return finished(bars + _dots(base).encode(x=value, shape=shape))
    base = base.encode(x=alt.X("label:O", sort=order, title=by.title, axis=alt.Axis(labelAngle=0, labelOverlap=True)))
    value_axis = alt.Y("value:Q", title=None if legend else titles[0], axis=_axis(measures[0]))
    band = base.mark_area(opacity=0.15).encode(y="low:Q", y2="high:Q")
    line = base.mark_line(strokeWidth=1.5).encode(y=value_axis)
    return finished(band + line + _dots(base).encode(y=value_axis, shape=shape))


def _calibration(happened: Measure) -> Spec:
    base = alt.Chart(ROWS).encode(x=alt.X("predicted:Q", title="Predicted", axis=_axis(happened)))
    perfect = base.mark_line(color="#8a8f98", strokeDash=[4, 4], strokeWidth=1).encode(y="predicted:Q")
    bars = base.mark_rule(color=COLOURS[0], strokeWidth=2, opacity=0.55).encode(y="low:Q", y2="high:Q")
    dots = _dots(base).encode(y=alt.Y("value:Q", title="Happened", axis=_axis(happened)), color=alt.value(COLOURS[0]))
    return finished(perfect + bars + dots)


def _dots(base: alt.Chart) -> alt.Chart:
    dots: alt.Chart = base.mark_point(filled=True, size=45, opacity=1).encode(tooltip=_TOOLTIP)
    return dots


def _axis(measure: Measure) -> alt.Axis:
    return alt.Axis(format="%" if measure.kind == "rate" else "~f", tickCount=5)
