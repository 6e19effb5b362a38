"""A match's results, with intervals. The games of one mirrored deal count as one cluster."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from cardtable.games.registry import GAMES
from cardtable.matches.engine import ENGINES
from cardtable.matches.forfeits import ForfeitTotal, summed
from cardtable.matches.match import Outcome
from cardtable.runtime.records import Floats, Ints
from stats.estimation.estimates import Estimate, estimate, more_needed
from stats.estimation.sequential import SequentialTest


@dataclass(frozen=True)
class MatchResult:
    """A match's results.

    `players` is in the order given. Each has a `win_rate`, a `mean_score`, a `margin` and its game's own rates.
    """

    outcome: Outcome
    players: dict[str, dict[str, Estimate]]
    test: SequentialTest | None = None

    @classmethod
    def of(cls, outcome: Outcome, test: SequentialTest | None = None) -> "MatchResult":
        deals, players = deals_of(outcome), {}
        for place, entrant in enumerate(outcome.match.entrants):
            players[outcome.match.given_name(entrant.name)] = {
                "win_rate": estimate(outcome["wins"][:, place], deals, kind="rate"),
                "mean_score": estimate(outcome["score"][:, place], deals),
                "margin": estimate(relative_score(outcome, place, rivalry=1), deals),
            } | {
                name: _ratio(outcome[cases][:, place], outcome[chances][:, place], deals)
                for name, (cases, chances) in ENGINES[outcome.match.game].rates.items()
            }
        return cls(outcome, players, test)

    @property
    def games(self) -> int:
        return len(self.outcome.tallies)

    @property
    def penalties(self) -> list[ForfeitTotal]:
        given_name = self.outcome.match.given_name
        return summed(one._replace(player=given_name(one.player)) for one in self.outcome.forfeits)

    @property
    def more_games_needed(self) -> int | None:
        """About how many more games would tell the first player from the rest, if its margin is truly as it seems."""
        return more_needed(next(iter(self.players.values()))["margin"], self.games)

    def as_json(self) -> dict[str, Any]:
        match, penalties = self.outcome.match, self.penalties
        totals = {tally: self.outcome[tally].sum(axis=0) for tally in ENGINES[match.game].tallies}
        return {
            "game": match.game,
            "rules": GAMES[match.game].describe(match.rules),
            "seed": match.seed,
            "games": self.games,
            "players": [
                {"name": name}
                | {key: one.value for key, one in figures.items()}
                | {tally: _plain(counts[place]) for tally, counts in totals.items()}
                | {"intervals": {key: asdict(one) for key, one in figures.items()}}
                | {"forfeits": sum(one["games"] for one in penalties if one["player"] == name)}
                for place, (name, figures) in enumerate(self.players.items())
            ],
            "penalties": penalties,
            "more_games_needed": self.more_games_needed,
        } | ({"sprt": {"result": self.test.result, "log_ratio": self.test.log_ratio}} if self.test else {})


def deals_of(outcome: Outcome) -> Ints:
    return np.arange(len(outcome.tallies)) // len(outcome.match.entrants)


def relative_score(outcome: Outcome, place: int, rivalry: float) -> Floats:
    """In each game, an entrant's score less `rivalry` times the mean of the others'."""
    scores = outcome["score"]
    others: Floats = np.delete(scores, place, axis=1).mean(axis=1)
    return scores[:, place] - rivalry * others


def _ratio(cases: Floats, chances: Floats, deals: Ints) -> Estimate:
    """The estimate of one tally over another: a rate if it is a share of the chances, and otherwise a mean."""
    share = bool(((cases >= 0) & (cases <= chances)).all())
    return estimate(cases, deals, weights=chances, kind="rate" if share else "mean")


def _plain(count: float) -> float:
    return int(count) if count == int(count) else float(count)
