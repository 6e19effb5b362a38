"""The figures and charts on Hearts' pages of the report."""

from reports.pages.layout import Chart, Layout, Topic

_BY_PASS = Chart("Points by the direction of the pass", ["points"], "passed_by", style="rows")

LAYOUT = Layout(
    ranked=("margin", "queen"),
    player=[Topic("Results", ("margin", "points", "queen", "moon"), [_BY_PASS])],
    everyone=[Topic("Passing", (), [_BY_PASS])],
)
