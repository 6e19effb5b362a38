"""Hold'em clones: the model of play, fitted to one player's fixed-limit hands."""

import numpy as np
import polars as pl

from cardtable.games.holdem.betting import CALL
from cardtable.games.holdem.players.strategy import Habits, HoldemPolicy, HoldemStrategy
from logparse.tables import EventTables
from stats.games.holdem import habits
from stats.games.holdem.choices import Choices, choices_of
from stats.tuning.method import Cloning

_STIFFNESS = 0.3  # less than a model's, since one player is surer of its ways than a crowd


def decisions(tables: EventTables) -> Choices:
    """A clone plays fixed limit, of which no-limit hands say little."""
    return choices_of(tables).where(pl.col("fixed"))


def fit(chosen: Choices, _: HoldemStrategy) -> Habits:
    return Habits().with_vector(habits.fit(chosen, Habits().vector(), _STIFFNESS))


def agreement(chosen: Choices, policy: HoldemPolicy) -> pl.DataFrame:
    """Whether a clone's likeliest move, or the baseline's, is the logged one."""
    picked = np.full(len(chosen.rows), CALL)
    if policy != HoldemPolicy():
        picked = habits.predict(chosen, policy.expected.vector()).argmax(axis=1)
    return chosen.rows.select("game_id", "hand_id", agrees=picked == chosen.columns.move)


CLONING = Cloning(decisions, fit, agreement, fewest_hands=200)
