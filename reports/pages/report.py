"""The report: one HTML file that needs no network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version

from markupsafe import Markup

from cardtable.games.registry import GAMES
from cardtable.players.parameters import Parameters
from cardtable.players.schema import STRATEGIES
from cardtable.runtime.file_labels import label_of
from logparse.pipeline.ledger import Ledger
from logparse.pipeline.names import FIELD
from reports import replayer
from reports.charts.figures import FEWEST_CASES, Figures
from reports.charts.vega import vega
from reports.pages.layout import LAYOUTS
from reports.pages.templating import TEMPLATES
from reports.replayer.replays import Replays
from stats.estimation.estimates import Estimate, Measure
from stats.review.results import Review
from stats.summary.analysis import Finding
from stats.summary.meetings import AHEAD, head_to_head
from stats.summary.selection import Selection
from stats.summary.summaries import Summary
from stats.tuning.cloning import AGREEMENT
from stats.tuning.fitting import REDUCTION
from stats.tuning.method import TUNING_METHODS
from stats.tuning.tuner import Tuning

OPENING_FINDINGS = 6
MOST_PLAYER_PAGES = 400  # in all, for those with the most hands in each game
MOST_ROWS = 250  # of players, in one table
MOST_MEETINGS = 10  # players in a head-to-head table
MOST_FILES, MOST_PROBLEMS = 500, 300


_CONSTANTS = {
    "layouts": LAYOUTS,
    "pooled": FIELD,
    "fewest_cases": FEWEST_CASES,
    "reduction": REDUCTION,
    "agreement": AGREEMENT,
    "ahead": AHEAD,
    "tenths": Measure("", "", "mean", digits=1),
    "share": Measure("", ""),
}


@dataclass(frozen=True)
class Contents:
    """What a report shows. `parameters` are those that the summaries' predictions came from."""

    summaries: Mapping[str, Summary]
    ledger: Ledger
    parameters: Parameters
    selection: Selection
    tuning: Tuning | None = None
    reviews: Mapping[str, Review] = field(default_factory=dict)


@dataclass(frozen=True)
class GamePages:
    """One game's part of the report.

    `anchors` has the id of each player's page, and `coached` of each review's. Ids are numbers, so that no name ever
    gets into a link.
    """

    title: str
    summary: Summary
    review: Review | None
    findings: Sequence[Finding]
    hands: Mapping[str, int]
    listed: Sequence[str]
    anchors: Mapping[str, str]
    coached: Mapping[str, str]
    met: Sequence[str]
    meetings: Mapping[tuple[str, str], Estimate]

    @classmethod
    def of(cls, summary: Summary, review: Review | None, pages: int) -> "GamePages":
        game, hands = summary.game, summary.hands_of
        busiest = {one: place for place, one in enumerate(sorted(hands, key=lambda player: -hands[player]))}
        listed = [one for one in summary.players if busiest[one] < MOST_ROWS]
        anchors = {one: f"{game}-{place}" for place, one in enumerate(listed, 1) if busiest[one] < pages}
        coached = {one: f"review-{game}-{place}" for place, one in enumerate(review.players if review else (), 1)}
        rated = set(
            sorted(summary.record.results["player"].unique().sort(), key=lambda one: -hands.get(one, 0))[:MOST_MEETINGS]
        )
        meetings = head_to_head(summary.record.results, met := [one for one in listed if one in rated])
        met = [one for one in met if any(one in pair for pair in meetings)]
        return cls(
            GAMES[game].title, summary, review, summary.findings(), hands, listed, anchors, coached, met, meetings
        )


def render(contents: Contents, anonymous: bool = False) -> str:
    """The report's HTML.

    An `anonymous` page names no file and quotes no log. Its players must have been renamed already.
    """
    ledger, games, pages = contents.ledger, {}, MOST_PLAYER_PAGES
    # A game with few players leaves its share of the pages to the others.
    for place, summary in enumerate(sorted(contents.summaries.values(), key=lambda summary: len(summary.counts))):
        share = pages // (len(contents.summaries) - place)
        games[summary.game] = GamePages.of(summary, contents.reviews.get(summary.game), share)
        pages -= len(games[summary.game].anchors)
    files = sorted(ledger.files, key=lambda file: (not file.errors, file.status == "read"))
    problems = sorted(ledger.problems, key=lambda problem: problem.severity != "error")
    return TEMPLATES.get_template("report.html").render(
        _CONSTANTS,
        games=[games[game] for game in contents.summaries],
        anonymous=anonymous,
        figures=Figures(),
        replays=Replays(anonymous, ledger.labels),
        labels=ledger.labels,
        opening_findings=max(OPENING_FINDINGS // max(len(games), 1), 2),
        origin="given"
        if anonymous and contents.parameters.origin != "bundled"
        else label_of(contents.parameters.origin),
        tuning=contents.tuning,
        knob_trials={
            game: (trials, TUNING_METHODS[game].gain_unit)
            for game in games
            if game in STRATEGIES and (trials := (contents.tuning or contents).parameters[game].source.knob_trials)
        },
        selection=contents.selection.describe(),
        totals=ledger.totals(),
        skipped=ledger.skipped(),
        files=[] if anonymous else files[:MOST_FILES],
        file_count=len(files),
        problems=[] if anonymous else problems[:MOST_PROBLEMS],
        version=version("kibitz"),
        most_rows=MOST_ROWS,
        vega=vega(),
        cards_script=Markup(replayer.script()),
        cards_style=Markup(replayer.style()),
    )
