"""Cribbage's models: their examples in the logs, and their scores."""

from functools import partial

import numpy as np
import polars as pl

from cardtable.games.cribbage.players.groups import WIDTH
from cardtable.games.cribbage.players.pegging import Plain
from cardtable.games.cribbage.players.strategy import CribbageModels
from cardtable.runtime.records import Floats
from logparse.tables import EventTables
from stats.estimation.estimates import Estimate, estimate
from stats.games.cribbage import clues
from stats.games.cribbage.positions import LoggedPlay, discards_of, plays_of
from stats.models.examples import grouped
from stats.models.positions import Positions
from stats.models.regression import Examples, fit_choice, predict_choice
from stats.summary import hidden_cards
from stats.tuning.method import Model


def _group_examples(kept: bool, tables: EventTables, _: CribbageModels, player: str | None) -> Examples:
    """Examples that set the real cards among some dealt at random, to learn what makes them likelier."""
    discards = discards_of(tables).of(player)
    return grouped(discards.rows, 2 * WIDTH, 1 + clues.RIVALS, partial(clues.group_examples, discards.records, kept))


def play_examples(plays: Positions[LoggedPlay]) -> Examples:
    return grouped(plays.rows, len(Plain._fields), 4, partial(clues.play_options, plays.records))


def _play_examples(tables: EventTables, _: CribbageModels, player: str | None) -> Examples:
    return play_examples(plays_of(tables).of(player))


MODELS = (
    Model("kept", "The cards kept", partial(_group_examples, True), fit_choice, predict_choice),
    Model("laid", "The cards laid away", partial(_group_examples, False), fit_choice, predict_choice),
    Model("play", "The cards pegged", _play_examples, fit_choice, predict_choice),
)


def judged(plays: Positions[LoggedPlay], models: CribbageModels) -> tuple[pl.DataFrame, Floats]:
    """The plays at which the opponent had cards left, with the errors of guessing those; and their calibration."""
    found, bands = np.zeros((len(plays.rows), 3)), np.zeros((len(plays.rows), 10, 3))
    clues.judge_reading(plays.records, models.kept.record(), models.play.record()[None], found, bands)
    rows = plays.rows.with_columns(**dict(zip(("cards", "hand_brier", "blind_error"), found.T, strict=True)))
    return rows.filter(pl.col("cards") > 0), bands[found[:, 0] > 0]


def evaluate(tables: EventTables, models: CribbageModels) -> dict[str, Estimate | None]:
    plays = plays_of(tables)
    rows, choices = judged(plays, models)[0], play_examples(plays)
    made = choices.outcomes == 1
    chances, choices = predict_choice(choices, models.play.vector())[made], choices.where(made)
    chance = estimate(chances, choices.games, hands=choices.hands) if made.any() else None
    return hidden_cards.scores(rows) | {"play_chance": chance}
