"""The report: one HTML file that needs no network."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest

from cardtable.players.parameters import Parameters
from cardtable.players.schema import STRATEGIES
from cardtable.runtime.file_labels import label_of
from logparse.pipeline.ledger import Ledger
from logparse.pipeline.names import FIELD
from logparse.pipeline.problems import Problem
from reports import replayer
from reports.charts.figures import FEWEST_CASES, Figures
from reports.charts.vega import vega
from reports.pages.game_pages import MOST_ROWS, GamePages
from reports.pages.layout import LAYOUTS
from reports.pages.templating import TEMPLATES
from reports.replayer.replays import Replays
from stats.estimation.estimates import Measure
from stats.review.results import Review
from stats.summary.highlights import Highlights
from stats.summary.listing import GROUPINGS
from stats.summary.meetings import AHEAD
from stats.summary.selection import Selection
from stats.summary.summaries import Summary
from stats.tuning.cloning import AGREEMENT
from stats.tuning.fitting import REDUCTION
from stats.tuning.method import TUNING_METHODS
from stats.tuning.tuner import Tuning

MOST_PLAYER_PAGES = 400  # in all, for those with the most hands in each game
MOST_FILES, MOST_PROBLEMS = 500, 300


_CONSTANTS = {
    "layouts": LAYOUTS,
    "pooled": FIELD,
    "fewest_cases": FEWEST_CASES,
    "reduction": REDUCTION,
    "agreement": AGREEMENT,
    "ahead": AHEAD,
    "groupings": GROUPINGS,
    "tenths": Measure("", "", "mean", digits=1),
    "share": Measure("", ""),
}


@dataclass(frozen=True)
class Contents:
    """What a report shows. `parameters` are those that the summaries' predictions came from.

    An `unfinished` report will be replaced by one with a review and tuning.
    """

    summaries: Mapping[str, Summary]
    ledger: Ledger
    parameters: Parameters
    selection: Selection
    tuning: Tuning | None = None
    reviews: Mapping[str, Review] = field(default_factory=dict)
    highlights: Mapping[str, Highlights] = field(default_factory=dict)
    unfinished: bool = False


def _each_files_first(problems: Sequence[Problem]) -> list[Problem]:
    """As many problems as are shown, shared among the files, with the errors first."""
    by_file = defaultdict(list)
    for problem in sorted(problems, key=lambda problem: problem.severity != "error"):
        by_file[problem.file].append(problem)
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_file.values())))
    shown = set(map(id, islice(in_turn, MOST_PROBLEMS)))
    return [problem for its in by_file.values() for problem in its if id(problem) in shown]


def render(contents: Contents, anonymous: bool = False, back: str = "") -> str:
    """The report's HTML.

    An `anonymous` page names no file and quotes no log. Its players must have been renamed already. `back` is the
    address of the table that it reviews, if any.
    """
    ledger, games, pages = contents.ledger, {}, MOST_PLAYER_PAGES
    # A game with few players leaves its share of the pages to the others.
    for place, summary in enumerate(sorted(contents.summaries.values(), key=lambda summary: len(summary.counts))):
        share = pages // (len(contents.summaries) - place)
        game = summary.game
        games[game] = GamePages.of(summary, contents.reviews.get(game), contents.highlights.get(game), share)
        pages -= len(games[game].anchors)
    replays = Replays(anonymous, ledger.labels)
    files = sorted(ledger.files, key=lambda file: (not file.errors, file.status == "read"))
    return TEMPLATES.get_template("report.html").render(
        _CONSTANTS,
        games=[games[game] for game in contents.summaries],
        anonymous=anonymous,
        figures=Figures(),
        replays=replays,
        own_hands={game: its.own_hands(replays) for game, its in games.items()},
        comparable=[games[game].comparable() for game in contents.summaries],
        back=back,
        unfinished=contents.unfinished,
        labels=ledger.labels,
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
        problems=[] if anonymous else _each_files_first(ledger.problems),
        most_rows=MOST_ROWS,
        vega=vega(),
        replayer=replayer,
    )
