"""The report on any log: its rows over time, each column's commonest values, and the lines that did not fit."""

from functools import partial

import altair as alt

from logparse.general.reading import ParsedLogs, by_cause
from reports.charts.page_charts import COLOURS, ROWS, Figure, PageCharts, Spec, finished
from reports.charts.vega import vega
from reports.pages.templating import TEMPLATES
from stats.profiles import Profile, Timeline

_MOST_FILES, _MOST_CAUSES, _MOST_PROBLEMS = 500, 20, 200


def render(logs: ParsedLogs) -> str:
    """The report's HTML."""
    charts, tables = PageCharts(), logs.tables(labelled=True)
    profiles = {name: Profile.of(rows, logs.rows[name]) for name, rows in tables.items()}
    return TEMPLATES.get_template("log_report.html").render(
        profiles=profiles,
        timelines={name: _over_time(one.timeline, charts) for name, one in profiles.items() if one.timeline},
        figures=charts,
        totals=logs.totals,
        files=sorted(logs.files, key=lambda one: (not one.errors, one.status == "read"))[:_MOST_FILES],
        labels={one.file: one.label for one in logs.files},
        causes=by_cause(logs.problems)[:_MOST_CAUSES],
        described=len(logs.problems),
        problems=logs.problems[:_MOST_PROBLEMS],
        vega=vega(),
    )


def _over_time(timeline: Timeline, charts: PageCharts) -> Figure | None:
    seconds = timeline.length.total_seconds()
    labels = "%H:%M:%S" if seconds < 60 else "%d %b %H:%M" if seconds < 6 * 3600 else "%Y-%m-%d"
    rows = [
        [
            "Rows",
            place,
            str(start),
            f"{count:,}",
            count,
            f"{start.isoformat()}Z",
            f"{(start + timeline.length).isoformat()}Z",
        ]
        for place, (start, count) in enumerate(timeline.counts)
    ]
    return charts.add(
        charts.spec(labels, partial(_bars, labels)),
        rows,
        "Rows over time",
        f"Rows in each {timeline.period}, by {timeline.column}, from {timeline.counts[0][0]:%Y-%m-%d}.",
    )


def _bars(labels: str) -> Spec:
    bars = alt.Chart(ROWS).mark_bar(color=COLOURS[0], orient="vertical")
    return finished(
        bars.encode(
            x=alt.X(
                "low:T",
                title=None,
                scale=alt.Scale(type="utc"),
                axis=alt.Axis(format=labels, labelOverlap=True, labelSeparation=12, grid=False),
            ),
            x2="high:T",
            y=alt.Y("value:Q", title="Rows"),
            y2=alt.datum(0),
            tooltip=[alt.Tooltip("label:N", title="From"), alt.Tooltip("text:N", title="Rows")],
        )
    )
