"""Hold'em's models: their examples in the logs, and their scores."""

from functools import partial

import polars as pl

from cardtable.games.holdem.players.strategy import HoldemModels
from logparse.tables import EventTables
from stats.estimation.estimates import Estimate, Measure, estimate_of
from stats.games.holdem import habits, ranges
from stats.games.holdem.choices import Choices, choices_of
from stats.tuning.method import Model

SCORES = {
    "range_bits": Measure("Shown hands: bits that the range gained on chance", "", "mean", digits=3),
    "limit_range_bits": Measure("The same in fixed limit", "", "mean", digits=3),
    "no_limit_range_bits": Measure("The same in no limit and pot limit", "", "mean", digits=3),
    "dealt_range_bits": Measure("The same for all the hands seen dealt", "", "mean", digits=3),
    "range_rank": Measure("Shown hands: holdings ranked below the true one", ""),
    "move_brier": Measure("The next move: Brier score", "", "mean", digits=4),
    "blind_move_brier": Measure("The same from the player's counts alone", "", "mean", digits=4),
}


def _examples(fixed: bool, tables: EventTables, _: HoldemModels, player: str | None) -> Choices:
    choices = choices_of(tables).where(pl.col("fixed") == fixed)
    return choices if player is None else choices.where(pl.col("player") == player)


MODELS = (
    Model("limit", "Moves in fixed limit", partial(_examples, True), habits.fit, habits.predict),
    Model("no_limit", "Moves in no limit and pot limit", partial(_examples, False), habits.fit, habits.predict),
)


def evaluate(tables: EventTables, models: HoldemModels) -> dict[str, Estimate | None]:
    inferred = ranges.infer(choices_of(tables), models)
    shown = inferred.seats.filter("shown")
    return {
        "range_bits": estimate_of(shown, "range_bits"),
        "limit_range_bits": estimate_of(shown.filter(fixed=True), "range_bits"),
        "no_limit_range_bits": estimate_of(shown.filter(fixed=False), "range_bits"),
        "dealt_range_bits": estimate_of(inferred.seats.filter("seen_dealt"), "range_bits"),
        "range_rank": estimate_of(shown, "range_rank", "rate"),
        "move_brier": estimate_of(inferred.moves, "error"),
        "blind_move_brier": estimate_of(inferred.moves, "blind_error"),
    }
