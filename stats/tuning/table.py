"""Trying policies at the table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cardtable.games.jit import Floats
from cardtable.games.registry import GAMES
from cardtable.matches.match import Match
from cardtable.matches.workers import Workers
from cardtable.players.entrants import Bundled, Entrant
from cardtable.players.schema import Section
from stats.standings import merit


@dataclass(frozen=True)
class Regular(Bundled):
    """An opponent that is met at a table of its own size."""

    seats: int


def seats_with(opponent: Bundled) -> int:
    return opponent.seats if isinstance(opponent, Regular) else int(GAMES[opponent.game].rules().players)


@dataclass(frozen=True)
class Bout:
    """A policy in one seat, and `opponent` in all the others."""

    policy: Section
    opponent: Bundled
    games: int
    seed: int
    rivalry: float

    def merits(self) -> Floats:
        """The policy's mean merit on each mirrored deal."""
        game = self.opponent.game
        rules = replace(GAMES[game].rules(), players=seats_with(self.opponent))
        players = [Entrant("new", Bundled(game, "heuristic", self.policy))]
        players += [Entrant("old", self.opponent)] * (rules.players - 1)
        deals = _deals(self.opponent, self.games)
        outcome = Match(game, rules, tuple(players), self.seed).play(deals * rules.players)
        return merit(outcome, 0, self.rivalry).reshape(deals, -1).mean(axis=1)  # type: ignore[no-any-return]


def merits(
    policies: Sequence[Section], opponents: Sequence[Bundled], games: int, seed: int, rivalry: float, workers: Workers
) -> Floats:
    """By policy and deal. Every policy meets the same deals, which are shared among the opponents."""
    bouts = [
        Bout(policy, opponent, games // len(opponents), seed + place, rivalry)
        for policy in policies
        for place, opponent in enumerate(opponents)
    ]
    return np.concatenate(list(workers.map(Bout.merits, bouts))).reshape(len(policies), -1)


def games_played(opponents: Sequence[Bundled], games: int) -> int:
    """By each policy in `merits`, which plays whole mirrored deals."""
    return sum(_deals(one, games // len(opponents)) * seats_with(one) for one in opponents)


def _deals(opponent: Bundled, games: int) -> int:
    return max(-(-games // seats_with(opponent)), 1)
