"""The finding that opens a two-player game's page."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stats.analysis import Finding

if TYPE_CHECKING:
    from stats.summary import Summary

ENOUGH = 30  # cases, for a finding


def leader_by_margin(summary: "Summary") -> Iterator[Finding]:
    margins = summary.across("margin")
    ahead = next(((player, one) for player, one in margins.items() if one.n >= ENOUGH and one.above(0)), None)
    if ahead:
        player, margin = ahead
        yield Finding(1.0, f"{player} beats its opponents by {summary.quote('margin', margin)} points a hand.", player)
    elif margins:
        yield Finding(0.8, "These hands are too few to show that anyone is stronger than the others.")
