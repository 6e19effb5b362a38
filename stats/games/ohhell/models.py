"""Oh Hell's models: their examples in the logs, and their scores."""

import numpy as np
import polars as pl

from cardtable.games.ohhell.players.inference import RivalClues
from cardtable.games.ohhell.players.strategy import OhHellModels
from cardtable.runtime.records import Floats, Ints
from logparse.pipeline.names import FIELD
from logparse.tables import EventTables, numbers
from stats.estimation.estimates import Estimate, MeasureKind, estimate
from stats.games.ohhell import clues
from stats.games.ohhell.positions import dealt, hand_facts, play_facts, seats_of
from stats.models.examples import singly
from stats.models.regression import Examples, fit_linear, fit_logistic, predict_linear, predict_logistic
from stats.summary.selection import sample
from stats.tuning.method import Model

# Each watching seat gives some sixty examples of voids a hand, so beyond this many they are sampled.
MOST_WATCHERS = 15_000


def predicted_tricks(seats: pl.DataFrame, models: OhHellModels) -> Floats:
    return clues.predicted_tricks(models.tricks.record(), *dealt(seats))


def rivals(seats: pl.DataFrame, models: OhHellModels, player: str | None = None) -> pl.DataFrame:
    """A row for each named seat and each opponent whose tricks are certain, with the clues to them."""
    fair = pl.col("size") / pl.col("players")
    seats = seats.with_columns(fair_share=fair, bid_surplus=(pl.col("bid") - fair).fill_null(0))
    mine = seats.with_columns(all_bids=pl.col("bid_surplus").sum().over("hand_id")).filter(_watching(player))
    surplus = (pl.lit(pl.Series(predicted_tricks(mine, models))) - fair) / (pl.col("players") - 1)
    other_bids = pl.col("all_bids") - pl.col("bid_surplus")
    mine = mine.select("player", "game_id", "hand_id", "seat", "fair_share", my_surplus=surplus, other_bids=other_bids)
    theirs = seats.select("hand_id", rival="seat", rival_tricks="tricks", their_bid="bid_surplus").drop_nulls()
    pairs = mine.join(theirs, on="hand_id", maintain_order="left").filter(pl.col("seat") != pl.col("rival"))
    return pairs.with_columns(other_bids=pl.col("other_bids") - pl.col("their_bid"))


def voids(tables: EventTables, seats: pl.DataFrame, player: str | None = None) -> tuple[pl.DataFrame, Ints, Examples]:
    """The seats of a sample of the games, the watching seat's row for each example, and the examples."""
    named = seats.select(_watching(player).sum()).item()
    if named > MOST_WATCHERS:
        tables = sample(tables, MOST_WATCHERS / named)
        seats = seats_of(tables)
    watching = seats.select(_watching(player)).to_series()
    room = seats.filter(watching).select((4 * (pl.col("players") - 1) * (pl.col("size") - 1)).sum()).item()
    features, facts = np.empty((room, clues.VOID_FEATURES)), np.empty((room, 2), np.int64)
    held, led = numbers(seats["held"]), numbers(tables["tricks"]["led"])
    rows = clues.void_features(hand_facts(tables), held, numbers(watching), play_facts(tables), led, features, facts)
    watchers, outcomes = facts[:rows].T
    games, hands = (numbers(seats[name])[watchers] for name in ("game_id", "hand_id"))
    return seats, watchers, Examples(features[:rows], outcomes.astype(float), games, hands)


def _watching(player: str | None) -> pl.Expr:
    return pl.col("player") != FIELD if player is None else pl.col("player") == player


def _certain_seats(tables: EventTables) -> pl.DataFrame:
    return seats_of(tables).filter(pl.col("tricks").is_not_null().all().over("hand_id"))


def card_examples(seats: pl.DataFrame, outcome: str) -> Examples:
    """The features of each seat's dealt cards."""
    features = np.zeros((len(seats), clues.TRICK_FEATURES))
    clues.trick_features(*dealt(seats), features)
    return singly(seats, features, outcome)


def _trick_examples(tables: EventTables, _: OhHellModels, player: str | None) -> Examples:
    seats = _certain_seats(tables)
    return card_examples(seats if player is None else seats.filter(player=player), "tricks")


def _rival_examples(tables: EventTables, models: OhHellModels, player: str | None) -> Examples:
    pairs = rivals(seats_of(tables), models, player)
    return singly(pairs, pairs.select(RivalClues._fields).to_numpy(), "rival_tricks")


def _void_examples(tables: EventTables, _: OhHellModels, player: str | None) -> Examples:
    return voids(tables, seats_of(tables), player)[2]


MODELS = (
    Model("tricks", "Tricks from the dealt cards", _trick_examples, fit_linear, predict_linear),
    Model("rivals", "An opponent's tricks", _rival_examples, fit_linear, predict_linear, builds_on="tricks"),
    Model("voids", "Hidden voids", _void_examples, fit_logistic, predict_logistic),
)


def evaluate(tables: EventTables, models: OhHellModels) -> dict[str, Estimate | None]:
    seats, untuned = _certain_seats(tables), OhHellModels()
    tricks = singly(seats, np.empty(0), "tricks")
    pairs, hidden = _rival_examples(tables, models, None), _void_examples(tables, models, None)

    def error(examples: Examples, predictions: Floats, kind: MeasureKind = "root") -> Estimate | None:
        squares = (predictions - examples.outcomes) ** 2
        return estimate(squares, examples.games, hands=examples.hands, kind=kind) if len(squares) else None

    return {
        "tricks_rmse": error(tricks, predicted_tricks(seats, models)),
        "counting_rmse": error(tricks, predicted_tricks(seats, untuned)),
        "rival_rmse": error(pairs, predict_linear(pairs, models.rivals.vector())),
        "void_brier": error(hidden, predict_logistic(hidden, models.voids.vector()), "mean"),
        "chance_void_brier": error(hidden, predict_logistic(hidden, untuned.voids.vector()), "mean"),
    }
