"""Scoring policies by simulated matches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cardtable.games.registry import GAMES
from cardtable.matches.match import Match
from cardtable.players.entrants import Bundled, Entrant
from cardtable.players.schema import Section
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.records import Floats
from cardtable.runtime.workers import Workers
from stats.ratings.match_result import relative_score
from stats.tuning.method import TUNING_METHODS

_GAMES_TO_MEASURE = 16
_MOST_SPEED_UP = 4.0  # past this, a short game's time goes on setting it up


@dataclass(frozen=True)
class Opponent:
    """A bot that takes every seat but one, and the rules under which it is met."""

    bot: Bundled
    rules: RuleSet


@dataclass(frozen=True)
class PolicyMatch:
    """A policy in one seat, and `opponent` in all the others."""

    policy: Section
    opponent: Opponent
    games: int
    seed: int
    rivalry: float

    def scores(self) -> Floats:
        """The policy's mean merit on each mirrored deal, in the unit of its game's gains."""
        game, rules = self.opponent.bot.game, self.opponent.rules
        players = [Entrant("new", Bundled(game, "heuristic", self.policy))]
        players += [Entrant("old", self.opponent.bot)] * (rules.players - 1)
        deals = _deals(self.opponent, self.games)
        outcome = Match(game, rules, tuple(players), self.seed).play(deals * rules.players)
        by_deal: Floats = relative_score(outcome, 0, self.rivalry).reshape(deals, -1).mean(axis=1)
        return TUNING_METHODS[game].gain_scale(rules) * by_deal


def policy_scores(
    policies: Sequence[Section], opponents: Sequence[Opponent], games: int, seed: int, rivalry: float, workers: Workers
) -> Floats:
    """The scores by policy and deal. Every policy meets the same deals, which are shared among the opponents."""
    matches = [
        PolicyMatch(policy, opponent, games // len(opponents), seed + place, rivalry)
        for policy in policies
        for place, opponent in enumerate(opponents)
    ]
    return np.concatenate(list(workers.map(PolicyMatch.scores, matches))).reshape(len(policies), -1)


def games_played(opponents: Sequence[Opponent], games: int) -> int:
    """How many games each policy plays in `policy_scores`, which plays whole mirrored deals."""
    return sum(_deals(one, games // len(opponents)) * one.rules.players for one in opponents)


def games_a_second(game: str, rules: RuleSet) -> float:
    """The games that a second of budget buys: fewer under rules that make a game last more hands."""

    def length(under: RuleSet) -> float:
        match = Match.between(game, ["baseline"] * under.players)
        return float(replace(match, rules=under).play(_GAMES_TO_MEASURE)["hands"].mean())

    return TUNING_METHODS[game].games_a_second * min(length(GAMES[game].rules()) / length(rules), _MOST_SPEED_UP)


def _deals(opponent: Opponent, games: int) -> int:
    return max(-(-games // opponent.rules.players), 1)
