"""Scoring policies by simulated matches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from cardtable.games.registry import GAMES
from cardtable.matches.match import Match
from cardtable.players.entrants import Bundled, Entrant
from cardtable.players.roster import NewBot
from cardtable.players.schema import Section
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.records import Floats
from cardtable.runtime.workers import Workers
from stats.ratings.match_result import relative_score
from stats.tuning.method import TUNING_METHODS

Contender: TypeAlias = Section | NewBot  # a policy for `heuristic`, or a bot

_GAMES_TO_MEASURE = 16
_MOST_SPEED_UP = 4.0  # past this, a short game's time goes on setting it up


@dataclass(frozen=True)
class Opponent:
    """A bot that takes every seat but one, and the rules under which it is met."""

    game: str
    bot: NewBot
    rules: RuleSet


@dataclass(frozen=True)
class PolicyMatch:
    """A bot, or `heuristic` with a policy, in one seat, and `opponent` in all the others."""

    policy: Contender
    opponent: Opponent
    games: int
    seed: int
    rivalry: float

    def scores(self) -> Floats:
        """Its mean merit on each mirrored deal, in the unit of its game's gains; NaN if it forfeits."""
        game, rules = self.opponent.game, self.opponent.rules
        players = [Entrant("new", as_bot(game, self.policy))]
        players += [Entrant("old", self.opponent.bot)] * (rules.players - 1)
        deals = _deals(self.opponent, self.games)
        outcome = Match(game, rules, tuple(players), self.seed).play(deals * rules.players)
        merits = relative_score(outcome, 0, self.rivalry)
        merits[[one.game for one in outcome.forfeits if one.player == "new"]] = np.nan
        by_deal: Floats = merits.reshape(deals, -1).mean(axis=1)
        return TUNING_METHODS[game].gain_scale(rules) * by_deal


def as_bot(game: str, contender: Contender) -> NewBot:
    return Bundled(game, "heuristic", contender) if isinstance(contender, Section) else contender


def policy_scores(
    policies: Sequence[Contender],
    opponents: Sequence[Opponent],
    games: int,
    seed: int,
    rivalry: float,
    workers: Workers,
) -> Floats:
    """The scores by policy and deal. Every policy meets the same deals, which are shared among the opponents.

    A deal with a forfeit scores less than any other.
    """
    matches = [
        PolicyMatch(policy, opponent, games // len(opponents), seed + place, rivalry)
        for policy in policies
        for place, opponent in enumerate(opponents)
    ]
    scores: Floats = np.concatenate(list(workers.map(PolicyMatch.scores, matches))).reshape(len(policies), -1)
    played = scores[~np.isnan(scores)]
    return np.nan_to_num(scores, nan=played.min() - played.std() - 1 if len(played) else 0.0)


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
