"""A summary's estimates, arranged as a page's charts and tables."""

from collections.abc import Sequence

from cardtable.players.knobs import is_number
from cardtable.players.schema import KnobTrial
from cardtable.runtime.wording import counted, date_of
from reports.charts import shapes, specifications
from reports.charts.page_charts import HEIGHT, Figure, PageCharts
from reports.pages.layout import Chart
from stats.estimation.estimates import Breakdown, Estimate, Measure
from stats.summary.summaries import Summary

# A point on fewer cases than this has an interval so wide that it would hide the others.
FEWEST_CASES = 5
MOST_RANKED = 30

_ROW_HEIGHT = 26
_CALIBRATION_CAPTION = "On the dashed line, things happened just as often as the model said."


class Figures(PageCharts):
    """The charts of the report."""

    def ranking(self, summary: Summary, name: str, most: int = MOST_RANKED) -> Figure | None:
        measure, found = summary.analysis.measures[name], summary.across(name)
        shown = set((summary.regulars or summary.players)[:most])
        rows = [_row(measure, 0, player, one) for player, one in found.items() if player in shown]
        key = self.spec(f"{summary.game}/{name}", lambda: specifications.ranking(measure))
        cut = f" Shown: {len(rows)} of {len(found)} players, from the top of the leaderboard."
        caption = measure.meaning + cut * (len(found) > len(rows))
        return self.add(key, rows, measure.title, caption, _ROW_HEIGHT * len(rows))

    def breakdown(self, summary: Summary, player: str | None, chart: Chart) -> Figure | None:
        if draw := {"grid": self._grid, "running": self._running, "shares": self._shares}.get(chart.style):
            return draw(summary, player, chart)
        measures = {name: summary.analysis.measures[name] for name in chart.measures}
        by = summary.analysis.breakdowns[chart.by]
        key = self.spec(
            f"{summary.game}/{chart.by}/{'+'.join(measures)}",
            lambda: specifications.breakdown(chart, list(measures.values()), by),
        )
        calibration = chart.style == "calibration"
        predicted = summary.split(player, chart.measures[-1], chart.by)
        rows = [
            _row(measures[name], level, by.label(level), one, predicted[level].value if calibration else None)
            for name in (chart.measures[:1] if calibration else chart.measures)
            for level, one in summary.split(player, name, chart.by).items()
            if one.n >= FEWEST_CASES
        ]
        height = max(HEIGHT, _ROW_HEIGHT // 2 * len(rows) * (chart.style == "rows"))
        return self.add(key, rows, chart.title, chart.caption or _CALIBRATION_CAPTION * calibration, height)

    def _shares(self, summary: Summary, player: str | None, chart: Chart) -> Figure | None:
        by, found = summary.analysis.breakdowns[chart.by], summary.split(player, chart.measures[0], chart.by)
        key = self.spec(f"shares/{by.title}", lambda: shapes.shares(by.title))
        cases = sum(one.n for one in found.values())
        rows = [
            ["", level, by.label(level), f"{one.n / cases:.1%} ({one.n:,} of {cases:,})", round(one.n / cases, 4)]
            for level, one in found.items()
        ]
        return self.add(key, rows, chart.title, chart.caption)

    def _grid(self, summary: Summary, player: str | None, chart: Chart) -> Figure | None:
        measure, by = summary.analysis.measures[chart.measures[0]], summary.analysis.breakdowns[chart.by]
        found = summary.split(player, chart.measures[0], chart.by)
        if sum(one.n for one in found.values()) < FEWEST_CASES:
            return None
        key = self.spec(f"{summary.game}/grid/{chart.measures[0]}", lambda: shapes.grid(measure))
        rows = [
            _row(measure, level, by.label(level), found[level])
            if level in found
            else ["", level, by.label(level), "no case", None]
            for level in range(shapes.GRID_SIDE**2)
        ]
        return self.add(key, rows, chart.title, chart.caption, _ROW_HEIGHT * shapes.GRID_SIDE)

    def _running(self, summary: Summary, player: str | None, chart: Chart) -> Figure | None:
        titles, rows = [summary.analysis.totals[name] for name in chart.measures], []
        key = self.spec(f"{summary.game}/running/{'+'.join(chart.measures)}", lambda: shapes.running(titles, chart.by))
        for name, title in zip(chart.measures, titles, strict=True):
            points = summary.running(player, name)
            if points and points["hands"][-1] >= FEWEST_CASES:
                for hands, time, total in [
                    (0, None, 0),
                    *zip(points["hands"], points["time"], points["total"], strict=True),
                ]:
                    day = f", on {date}" if (date := date_of(time)) else ""
                    rows.append([title, hands, counted(hands, "hand") + day, f"{title}: {total:+,.1f}", total])
        return self.add(key, rows, chart.title, chart.caption)

    def knob(self, name: str, trials: Sequence[KnobTrial], unit: str) -> Figure | None:
        gain = Measure(f"Gain, in {unit}", "", "mean", digits=1)
        chart = Chart("", ("gain",), "", style="lines" if all(is_number(one.value) for one in trials) else "rows")
        by = Breakdown("Value")
        key = self.spec(f"knob/{chart.style}/{unit}", lambda: specifications.breakdown(chart, [gain], by))
        rows = [
            _row(gain, level, str(one.value), Estimate(one.games, one.gain, one.low, one.high))
            for level, one in enumerate(trials)
        ]
        return self.add(key, rows, name, "What each value gained on the starting one, on the same deals.")

    def form(self, summary: Summary, player: str) -> Figure | None:
        name, periods = summary.analysis.headline[0], summary.form(player)
        measure = summary.analysis.measures[name]
        key = self.spec(
            f"{summary.game}/form",
            lambda: specifications.breakdown(Chart("", (name,), ""), [measure], Breakdown("Up to")),
        )
        rows = [_row(measure, level, period.label, period.estimate) for level, period in enumerate(periods)]
        caption = f"{measure.meaning} Each point is an equal stretch of the player's hands, named by its last."
        return self.add(key, rows * (len(rows) > 1), "Form over time", caption)


def _row(measure: Measure, level: int, label: str, one: Estimate, predicted: float | None = None) -> list[object]:
    """One point's values, in the order of `FIELDS` in report.js."""
    low, high = (one.value if end is None else end for end in (one.low, one.high))
    numbers = [None if number is None else round(number, 4) for number in (one.value, low, high, predicted)]
    return [measure.title, level, label, measure.quote(one), *numbers]
