"""The report: one HTML file that needs no network."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from importlib.metadata import version

import altair
import jinja2
import vl_convert
from markupsafe import Markup, escape

from cardtable.games.cards import RANKS, SUITS
from cardtable.games.registry import GAMES
from cardtable.players.parameters import Parameters
from logparse.ledger import Ledger
from reports import cards
from reports.figures import FEWEST_CASES, Figures
from reports.packing import packed
from reports.registry import LAYOUTS
from reports.replays import Replays
from stats.analysis import Finding
from stats.estimates import Estimate, Measure
from stats.meetings import AHEAD, head_to_head
from stats.review.results import Review
from stats.selection import Selection
from stats.summary import Summary
from stats.tuning.cloning import AGREEMENT
from stats.tuning.fitting import REDUCTION
from stats.tuning.tuner import Tuning
from stats.wording import counted

OPENING_FINDINGS = 6
MOST_PLAYER_PAGES = 400  # in all, for those with the most hands in each game
MOST_ROWS = 250  # of players, in one table
MOST_MEETINGS = 10  # players in a head-to-head table
MOST_FILES, MOST_PROBLEMS = 500, 300

_SUIT_SIGNS = dict(zip(SUITS, "♣♦♥♠", strict=True))


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`(\w+)`", r"<code>\1</code>", str(escape(text))))


def _with_cards(text: str) -> Markup:
    """As cards.js writes a card in a sentence."""

    def token(card: re.Match[str]) -> str:
        return f'<span class="k-token k-{card[2]}">{card[1].replace("T", "10")}{_SUIT_SIGNS[card[2]]}</span>'

    return Markup(re.sub(rf"\b([{RANKS}])([{SUITS}])\b", token, str(escape(text))))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    number="{:,}".format,
    counted=counted,
    packed=packed,
    with_code=_with_code,
    with_cards=_with_cards,
    money=lambda amount: f"{Decimal(amount):,}",
)
_TEMPLATES.globals.update(
    layouts=LAYOUTS,
    fewest_cases=FEWEST_CASES,
    most_rows=MOST_ROWS,
    reduction=REDUCTION,
    agreement=AGREEMENT,
    ahead=AHEAD,
    tenths=Measure("", "", "mean", digits=1),
    share=Measure("", ""),
)


@dataclass(frozen=True)
class Contents:
    """`parameters` are those that the summaries' predictions came from."""

    summaries: Mapping[str, Summary]
    ledger: Ledger
    parameters: Parameters
    selection: Selection
    tuning: Tuning | None = None
    reviews: Mapping[str, Review] = field(default_factory=dict)


@dataclass(frozen=True)
class GamePages:
    """`anchors` has the id of each player's page, and `coached` of each review's. Ids are numbers, so that no name ever
    gets into a link."""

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
        game, hands = summary.game, dict(summary.counts.select("player", "hands").rows())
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
    """An `anonymous` page names no file and quotes no log. Its players must have been renamed already."""
    ledger, games, pages = contents.ledger, {}, MOST_PLAYER_PAGES
    # A game with few players leaves its share of the pages to the others.
    for place, summary in enumerate(sorted(contents.summaries.values(), key=lambda summary: len(summary.counts))):
        share = pages // (len(contents.summaries) - place)
        games[summary.game] = GamePages.of(summary, contents.reviews.get(summary.game), share)
        pages -= len(games[summary.game].anchors)
    files = sorted(ledger.files, key=lambda file: (not file.errors, file.status == "read"))
    problems = sorted(ledger.problems, key=lambda problem: problem.severity != "error")
    return _TEMPLATES.get_template("report.html").render(
        games=[games[game] for game in contents.summaries],
        anonymous=anonymous,
        figures=Figures(),
        replays=Replays(anonymous),
        opening_findings=max(OPENING_FINDINGS // max(len(games), 1), 2),
        origin="given" if anonymous and contents.parameters.origin != "bundled" else contents.parameters.origin,
        tuning=contents.tuning,
        selection=contents.selection.describe(),
        totals=ledger.totals(),
        skipped=ledger.skipped(),
        files=[] if anonymous else files[:MOST_FILES],
        file_count=len(files),
        problems=[] if anonymous else problems[:MOST_PROBLEMS],
        version=version("kibitz"),
        vega=_vega(),
        cards_script=Markup(cards.script()),
        cards_style=Markup(cards.style()),
    )


@cache
def _vega() -> Markup:
    release = ".".join(altair.SCHEMA_VERSION.removeprefix("v").split(".")[:2])
    return Markup(vl_convert.javascript_bundle(vl_version=release).replace("</script", "<\\/script"))  # type: ignore[call-arg]
