"""What stands out in gin statistics. A difference is named only when the intervals do not overlap."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stats.games.gin.measures import LAST_TURN
from stats.games.gin.positions import RELATIONS
from stats.summary.analysis import Finding
from stats.summary.findings import ENOUGH, extremes, leader_by_margin, nearly_always_at_most, rates

if TYPE_CHECKING:
    from stats.summary.summaries import Summary


def findings(summary: "Summary") -> Iterator[Finding]:
    yield from leader_by_margin(summary)
    yield from _safest_discard(summary)
    everyone = summary.get(None, "picked_up")
    for player, given in summary.across("picked_up", ENOUGH).items():
        if everyone and given.above(everyone):
            share = summary.quote("picked_up", given)
            sentence = f"{share} of {player}'s discards are picked up, against {everyone.value:.1%} of everyone's."
            yield Finding(min(0.45 + given.value - everyone.value, 0.8), sentence, player)
    for player, lost in summary.across("undercut_knocks", 10).items():
        if lost.above(0.1):
            sentence = f"{player} is undercut on {summary.quote('undercut_knocks', lost)} of its knocks."
            yield Finding(min(0.5 + lost.value * min(lost.n / 100, 1), 0.9), sentence, player)
    readable = list(summary.across("readability", 10 * ENOUGH).items())
    if readable and readable[0][1].above(readable[-1][1]):
        (open_book, most), (closed, least) = readable[0], readable[-1]
        yield Finding(
            0.4,
            f"{open_book} is the easiest to read, with a readability of {summary.quote('readability', most)}. "
            f"{closed} is the hardest, at {least.value:.3f}.",
            open_book,
        )


def habits(summary: "Summary", player: str) -> Iterator[str]:
    knocks, gins = (summary.get(player, name) for name in ("knocks", "gins"))
    deadwood, turns = (summary.split(player, "undercut_knocks", by) for by in ("knocked_with", "own_turn"))
    if knocks and gins and knocks.n >= ENOUGH:
        if knocks.value < gins.value / 10:
            yield "all but never knocks, and waits for gin"
        elif knocks.value * knocks.n >= ENOUGH / 3:
            when = "at any time" if (turn := nearly_always_at_most(turns)) == LAST_TURN else f"by turn {turn}"
            yield f"knocks with {nearly_always_at_most(deadwood)} or less, {when}"
    yield from rates(summary, player, {"pickups": "takes {} of upcards", "gins": "goes gin in {} of hands"})


def _safest_discard(summary: "Summary") -> Iterator[Finding]:
    player, whose = summary.subject
    kinds = summary.split(player, "picked_up", "relation")
    if found := extremes(kinds):
        safest, riskiest = found
        yield Finding(
            0.7,
            f"{whose}, the safest discard is {RELATIONS[safest]}: opponents take "
            f"{summary.quote('picked_up', kinds[safest])} of those, and {kinds[riskiest].value:.1%} when it is "
            f"{RELATIONS[riskiest]}.",
        )
