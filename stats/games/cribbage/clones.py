"""Cribbage clones: the heuristic player's weights, fitted to someone's choices."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from cardtable.games.cribbage.players.strategy import CribbageClone, CribbagePolicy, CribbageStrategy
from cardtable.runtime.records import Floats
from logparse.tables import EventTables
from stats.games.cribbage import clues
from stats.games.cribbage.models import play_examples
from stats.games.cribbage.positions import LoggedDiscard, LoggedPlay, discards_of, plays_of
from stats.models.examples import grouped
from stats.models.positions import Positions
from stats.models.regression import Examples, fit_choice
from stats.tuning.method import Cloning

# A bot's choices are far more regular than cards are, so little shrinking is needed.
_PRIOR_DISCARDS, _PRIOR_PLAYS = 2.0, 0.02


@dataclass(frozen=True)
class Decisions:
    discards: Positions[LoggedDiscard]
    plays: Positions[LoggedPlay]

    @property
    def rows(self) -> pl.DataFrame:
        return self.discards.rows

    def where(self, condition: pl.Expr) -> "Decisions":
        return Decisions(self.discards.where(condition), self.plays.where(condition))


def decisions(tables: EventTables) -> Decisions:
    return Decisions(discards_of(tables), plays_of(tables))


def _choices(made: Decisions, policy: CribbagePolicy) -> list[tuple[Examples, Floats]]:
    """The discards and the plays, each with the policy's weights for them. A clone has no foresight."""
    weights = np.concatenate([policy.discard.vector(), policy.keep.vector()])
    fill = partial(clues.discard_options, made.discards.records, policy.crib.record())
    return [(grouped(made.rows, len(weights), 15, fill), weights), (play_examples(made.plays), policy.pegging.vector())]


def fit(made: Decisions, strategy: CribbageStrategy) -> CribbageClone:
    discards, plays = _choices(made, strategy.policy_of(None))
    weights = [fit_choice(*discards, _PRIOR_DISCARDS), fit_choice(*plays, _PRIOR_PLAYS)]
    return CribbageClone().with_vector(np.concatenate(weights))


def agreement(made: Decisions, policy: CribbagePolicy) -> pl.DataFrame:
    """Whether a policy makes each logged choice. A choice among equals agrees as often as chance would have it."""
    parts = []
    for options, weights in _choices(made, policy):
        columns = {"score": options.features @ weights, "made": options.outcomes == 1, "choice": options.groups}
        rows = pl.DataFrame({"game_id": options.games, "hand_id": options.hands, **columns})
        best = pl.col("score") >= pl.col("score").max().over("choice") - 1e-9
        parts.append(rows.with_columns(agrees=best / best.sum().over("choice")).filter("made"))
    return pl.concat(parts)


CLONING = Cloning(decisions, fit, agreement, fewest_hands=100)
