"""Helpers for the games' findings, which tell who or what is clearly ahead."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from stats.estimation.estimates import Estimate
from stats.summary.analysis import Finding

if TYPE_CHECKING:
    from stats.summary.summaries import Summary

ENOUGH = 30  # cases, for a finding


def leader_by_margin(summary: "Summary") -> Iterator[Finding]:
    margins = summary.across("margin")
    ahead = next(((player, one) for player, one in margins.items() if one.n >= ENOUGH and one.above(0)), None)
    if ahead:
        player, margin = ahead
        yield Finding(1.0, f"{player} beats its opponents by {summary.quote('margin', margin)} points a hand.", player)
    elif behind := [(player, one) for player, one in margins.items() if one.n >= ENOUGH and one.below(0)]:
        player, margin = behind[-1]
        yield Finding(
            1.0, f"{player} is behind its opponents, at {summary.quote('margin', margin)} points a hand.", player
        )
    elif margins:
        yield Finding(0.8, "These hands are too few to show that anyone is stronger than the others.")


def extremes(levels: Mapping[int, Estimate]) -> tuple[int, int] | None:
    """The lowest and the highest of the levels with enough cases, if their intervals do not overlap."""
    values = {level: one.value for level, one in levels.items() if one.n >= ENOUGH}
    if not values:
        return None
    lowest, highest = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    return (lowest, highest) if levels[highest].above(levels[lowest]) else None


def nearly_always_at_most(levels: Mapping[int, Estimate]) -> int:
    """The lowest level at or below which nine cases in ten lie."""
    cases = np.cumsum([one.n for one in levels.values()])
    return list(levels)[int(np.searchsorted(cases, 0.9 * cases[-1]))]


def rates(summary: "Summary", player: str, phrases: Mapping[str, str]) -> Iterator[str]:
    """Each measure's phrase with the player's figure in it, where that rests on enough cases."""
    for name, phrase in phrases.items():
        if (own := summary.get(player, name)) and own.n >= ENOUGH:
            is_rate = summary.analysis.measures[name].kind == "rate"
            yield phrase.format(f"{own.value:.0%}" if is_rate else f"{own.value:.1f}")
