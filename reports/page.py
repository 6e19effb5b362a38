"""The report: one HTML file that needs no network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

import altair
import jinja2
import vl_convert
from markupsafe import Markup

from cardtable.games.registry import GAMES
from cardtable.players.parameters import Parameters
from logparse.ledger import Ledger
from reports.figures import FEWEST_CASES, Figures
from reports.registry import LAYOUTS
from stats.analysis import Finding
from stats.selection import Selection
from stats.summary import Summary
from stats.tuning.cloning import AGREEMENT
from stats.tuning.fitting import REDUCTION
from stats.tuning.tuner import Tuning
from stats.wording import counted

OPENING_FINDINGS = 6
MOST_PLAYER_PAGES = 200  # in each game, for those with the most hands
MOST_FILES, MOST_PROBLEMS = 500, 300

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["number"] = "{:,}".format
_TEMPLATES.filters["counted"] = counted
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


@dataclass(frozen=True)
class GamePages:
    """`anchors` has the id of each player's page. Ids are numbers, so that no name ever gets into a link."""

    summary: Summary
    findings: Sequence[Finding]
    hands: Mapping[str, int]
    anchors: Mapping[str, str]

    @classmethod
    def of(cls, summary: Summary) -> "GamePages":
        hands = dict(summary.counts.select("player", "hands").rows())
        paged = set(sorted(hands, key=lambda player: -hands[player])[:MOST_PLAYER_PAGES])
        anchors = {one: f"{summary.game}-{place}" for place, one in enumerate(summary.players, 1) if one in paged}
        return cls(summary, summary.findings(), hands, anchors)


def render(
    summaries: Mapping[str, Summary],
    ledger: Ledger,
    parameters: Parameters,
    tuning: Tuning | None = None,
    selection: Selection | None = None,
) -> str:
    """`parameters` are those that the summaries' predictions came from."""
    return _TEMPLATES.get_template("report.html").render(
        games=[GamePages.of(summary) for summary in summaries.values()],
        titles={name: game.title for name, game in GAMES.items()},
        layouts=LAYOUTS,
        figures=Figures(),
        opening_findings=max(OPENING_FINDINGS // max(len(summaries), 1), 2),
        fewest_cases=FEWEST_CASES,
        parameters=parameters,
        tuning=tuning,
        reduction=REDUCTION,
        agreement=AGREEMENT,
        selection=selection.describe() if selection else "",
        totals=ledger.totals(),
        skipped=ledger.skipped(),
        files=sorted(ledger.files, key=lambda file: (not file.errors, file.status == "read"))[:MOST_FILES],
        file_count=len(ledger.files),
        problems=sorted(ledger.problems, key=lambda problem: problem.severity != "error")[:MOST_PROBLEMS],
        version=version("kibitz"),
        vega=_vega(),
    )


@cache
def _vega() -> Markup:
    release = ".".join(altair.SCHEMA_VERSION.removeprefix("v").split(".")[:2])
    return Markup(vl_convert.javascript_bundle(vl_version=release).replace("</script", "<\\/script"))  # type: ignore[call-arg]
