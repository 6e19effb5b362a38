"""How each player's figures changed between two sets of logs, and which changes are more than chance."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from math import hypot
from statistics import NormalDist
from typing import Any

from stats.estimation.estimates import Estimate, more_needed
from stats.summary.summaries import Summary

FALSE_ALARMS = 0.05  # the chance that any change of a game's is called real, where none is

_NORMAL = NormalDist()
_HALF_WIDTH = _NORMAL.inv_cdf(0.975)


@dataclass(frozen=True)
class Difference:
    """One figure's change, with its 95% interval, and the chance `p` of so large a one by luck.

    It is `real` if it stands out among all those compared. If not, and it is truly this large, about
    `more_games_needed` in each set would show that.
    """

    before: float
    after: float
    change: float
    low: float | None
    high: float | None
    p: float | None
    real: bool = False
    more_games_needed: int | None = None

    @classmethod
    def between(cls, before: Estimate, after: Estimate) -> "Difference":
        """The interval is Newcombe's: from each side's own, which need not be symmetric."""
        change = after.value - before.value
        if before.low is None or before.high is None or after.low is None or after.high is None:
            return cls(before.value, after.value, change, None, None, None)
        down = hypot(after.value - after.low, before.high - before.value)
        up = hypot(after.high - after.value, before.value - before.low)
        errors = _HALF_WIDTH * abs(change) / max(down if change > 0 else up, 1e-12)
        return cls(before.value, after.value, change, change - down, change + up, 2 * _NORMAL.cdf(-errors))


@dataclass(frozen=True)
class Changes:
    """One game's changes, by player and measure; and the players who are in only one set of logs."""

    players: Mapping[str, Mapping[str, Difference]]
    only_before: list[str]
    only_after: list[str]

    @classmethod
    def between(cls, before: Summary, after: Summary) -> "Changes":
        both = [player for player in after.players if player in before.hands_of]
        found = {
            (player, name): Difference.between(old, new)
            for player in both
            for name in after.analysis.measures
            if before.kind_of(player) == after.kind_of(player) or not (before.kinds and after.kinds)
            if (old := before.get(player, name)) and (new := after.get(player, name))
        }
        tested = sorted((one.p, key) for key, one in found.items() if one.p is not None)
        all_real = True
        for place, (p, key) in enumerate(tested):  # Holm's method
            all_real &= p < FALSE_ALARMS / (len(tested) - place)
            games = min(_games_of(key[0], summary) for summary in (before, after))
            strictness = _NORMAL.inv_cdf(1 - FALSE_ALARMS / 2 / len(tested)) / _HALF_WIDTH
            one = found[key]
            more = more_needed(Estimate(games, one.change, one.low, one.high), games, strictness)
            found[key] = replace(one, real=all_real, more_games_needed=None if all_real else more)
        players: dict[str, dict[str, Difference]] = {player: {} for player in both}
        for (player, name), one in found.items():
            players[player][name] = one
        return cls(players, *([one for one in its.players if one not in players] for its in (before, after)))

    def as_json(self) -> dict[str, Any]:
        players = {
            player: {"measures": {name: asdict(one) for name, one in measures.items()}}
            for player, measures in self.players.items()
        }
        return {"players": players, "only_before": self.only_before, "only_after": self.only_after}


def _games_of(player: str, summary: Summary) -> int:
    """About how many games a player sat in."""
    return max(round(summary.games * min(summary.hands_of[player] / summary.hands, 1)), 1)


def differences(before: Mapping[str, Summary], after: Mapping[str, Summary]) -> dict[str, Changes]:
    return {game: Changes.between(before[game], summary) for game, summary in after.items() if game in before}
