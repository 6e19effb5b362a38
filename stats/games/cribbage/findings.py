"""What stands out in cribbage statistics. A difference is named only when the intervals do not overlap."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stats.games.cribbage.discards import KINDS
from stats.summary.analysis import Finding
from stats.summary.findings import ENOUGH, extremes, leader_by_margin, rates

if TYPE_CHECKING:
    from stats.summary.summaries import Summary

_COSTLY = 0.3  # points a discard


def findings(summary: "Summary") -> Iterator[Finding]:
    yield from leader_by_margin(summary)
    hands, misscored = summary.counts["hands"].sum(), summary.counts["misscored"].sum()
    if misscored:
        yield Finding(
            1.1,
            f"The logs' points differ from the cards' in {misscored:,} of {hands:,} players' hands. The figures here "
            "go by the cards, and each difference is a warning with its line and its reason.",
        )
    for player, loss in summary.across("discard_loss", ENOUGH).items():
        if loss.above(_COSTLY):
            sentence = f"{player}'s discards give up {summary.quote('discard_loss', loss)} points a hand."
            yield Finding(min(0.6 + loss.value / 10, 0.95), sentence, player)
    everyone = summary.get(None, "conceded")
    for player, conceded in summary.across("conceded", ENOUGH).items():
        if everyone and conceded.above(everyone):
            points = summary.quote("conceded", conceded)
            sentence = f"{player} concedes {points} points on each reply, against {everyone.value:.2f} for everyone."
            yield Finding(0.55, sentence, player)
    yield from _safest_discard(summary)


def habits(summary: "Summary", player: str) -> Iterator[str]:
    given = {kind: one.n for kind, one in summary.split(player, "crib_given", "discard").items()}
    if (hands := sum(given.values())) >= ENOUGH:
        usual = max(given, key=given.__getitem__)
        yield f"gives the opponent's crib cards that are {KINDS[usual]} in {given[usual] / hands:.0%} of hands"
    phrases = {"discard_loss": "gives up {} points a discard", "conceded": "allows {} points a reply"}
    yield from rates(summary, player, phrases)


def _safest_discard(summary: "Summary") -> Iterator[Finding]:
    player, whose = summary.subject
    kinds = summary.split(player, "crib_given", "discard")
    if found := extremes(kinds):
        safest, riskiest = found
        yield Finding(
            0.5,
            f"{whose}, the opponent's crib scores {summary.quote('crib_given', kinds[safest])} when the two cards "
            f"given are {KINDS[safest]}, and {kinds[riskiest].value:.2f} when they are {KINDS[riskiest]}.",
        )
