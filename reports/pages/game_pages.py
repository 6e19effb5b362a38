"""`GamePages`: one game's part of the report."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

import polars as pl

from cardtable.games.registry import GAMES
from reports.charts.figures import FEWEST_CASES
from reports.replayer.builder import SCENE_BUILDERS
from reports.replayer.replays import Replays
from stats.estimation.estimates import Estimate
from stats.review.results import Review
from stats.summary.analysis import Finding
from stats.summary.highlights import Highlights
from stats.summary.meetings import head_to_head
from stats.summary.summaries import FEW_HANDS, Summary

MOST_ROWS = 250  # of players, in one table
MOST_REPLAYED = 12  # players, whose best and worst hands can be replayed
MOST_MEETINGS = 10  # players in a head-to-head table

Row = TypeVar("Row")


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
    highlights: Highlights | None

    def is_minor(self, player: str) -> bool:
        """Whether a player has only a handful of hands, beside others who have more."""
        return bool(self.summary.regulars) and self.hands.get(player, 0) < FEW_HANDS

    def minor_last(self, rows: Iterable[Row], name: Callable[[Row], str] = attrgetter("player")) -> list[Row]:
        return sorted(rows, key=lambda row: self.is_minor(name(row)))

    def own_hands(self, replays: Replays) -> dict[str, dict[str, list[dict[str, Any]]]]:
        """Each page's best and worst hands. The busiest players are the first to get a `link` to each replay."""
        found: dict[str, dict[str, list[dict[str, Any]]]] = {}
        if not self.highlights:
            return found
        game, extremes = self.summary.game, {one: self.highlights.best_and_worst(one) for one in self.anchors}
        busiest = sorted(extremes, key=lambda one: (one not in self.summary.heroes, -self.hands[one]))
        wanted = [rows["hand_id"] for one in busiest[:MOST_REPLAYED] for rows in extremes[one]]
        hands = self.highlights.hands(pl.concat(wanted)) if wanted and game in SCENE_BUILDERS else {}
        for player in busiest:
            found[player] = dict(zip(("Best", "Worst"), (rows.to_dicts() for rows in extremes[player]), strict=True))
            for row in chain(*found[player].values()):
                row["link"] = replays.link_to_hand(hands.get(row["hand_id"]), row["seat"], self.anchors[player])
        return found

    def comparable(self) -> dict[str, object]:
        """The figures from which compare.js works out the differences between any two players that have pages."""
        summary, analysis = self.summary, self.summary.analysis
        names = [name for name in dict.fromkeys([*analysis.headline, *analysis.measures]) if summary.get(None, name)]
        measures = [asdict(analysis.measures[name]) | {"contested": name in analysis.contested} for name in names]
        players = [
            [player, summary.kind_of(player), [(one := summary.get(player, name)) and _rounded(one) for name in names]]
            for player in self.anchors
        ]
        return {"title": self.title, "measures": measures, "players": players}

    @classmethod
    def of(cls, summary: Summary, review: Review | None, highlights: Highlights | None, pages: int) -> "GamePages":
        game, hands = summary.game, summary.hands_of
        busiest = {one: place for place, one in enumerate(sorted(hands, key=lambda player: -hands[player]))}
        listed = [one for one in summary.players if busiest[one] < MOST_ROWS]
        anchors = {one: f"{game}-{place}" for place, one in enumerate(listed, 1) if busiest[one] < pages}
        coached = {one: f"review-{game}-{place}" for place, one in enumerate(review.players if review else (), 1)}
        rated = set(
            sorted(summary.record.results["player"].unique().sort(), key=lambda one: -hands.get(one, 0))[:MOST_MEETINGS]
        )
        meetings = head_to_head(summary.record.results, met := [one for one in listed if one in rated])
        meetings = {pair: one for pair, one in meetings.items() if one.n >= FEWEST_CASES}
        met = [one for one in met if any(one in pair for pair in meetings)]
        findings, title = summary.findings(), GAMES[game].title
        return cls(title, summary, review, findings, hands, listed, anchors, coached, met, meetings, highlights)


def _rounded(one: Estimate) -> list[float | None]:
    return [None if figure is None else round(figure, 6) for figure in (one.value, one.low, one.high)]
