"""Trying policies at the table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cardtable.games.jit import Floats
from cardtable.games.registry import GAMES
from cardtable.matches.match import Match, Outcome
from cardtable.matches.workers import Workers
from cardtable.players.entrants import Bundled, Entrant
from cardtable.players.schema import Section
from stats.standings import merit


@dataclass(frozen=True)
class Bout:
    """A policy in one seat, and `opponent` in all the others."""

    policy: Section
    opponent: Bundled
    games: int
    seed: int

    def play(self) -> Outcome:
        game = self.opponent.game
        rules = GAMES[game].rules()
        players = [Entrant("new", Bundled(game, "heuristic", self.policy))]
        players += [Entrant("old", self.opponent)] * (rules.players - 1)
        whole_deals = -(-self.games // rules.players) * rules.players
        return Match(game, rules, tuple(players), self.seed).play(whole_deals)


def mean_merits(
    policies: Sequence[Section],
    opponents: Sequence[Bundled],
    games: int,
    seed: int,
    rivalry: float,
    workers: Workers,
) -> Floats:
    """Each policy's merit over the same deals, with the games shared among the opponents."""
    bouts = [
        Bout(policy, opponent, max(games // len(opponents), 1), seed + place)
        for policy in policies
        for place, opponent in enumerate(opponents)
    ]
    merits = [merit(outcome, 0, rivalry).mean() for outcome in workers.map(Bout.play, bouts)]
    return np.array(merits).reshape(len(policies), -1).mean(axis=1)  # type: ignore[no-any-return]
