"""Bidding accuracy, the worth of cards, and inference in Oh Hell."""

import numpy as np
import polars as pl

from cardtable.games.ohhell import GAME
from cardtable.games.ohhell.players.inference import RivalClues
from cardtable.games.ohhell.players.strategy import OhHellModels
from cardtable.rules.cards import ONE_SUIT
from logparse.tables import EventTables, numbers
from stats.estimation.estimates import WHO, Observations
from stats.estimation.sums import ENOUGH_GAMES
from stats.games.ohhell import clues
from stats.games.ohhell import models as fitted
from stats.games.ohhell.positions import hand_facts, play_facts, seats_of, with_cards
from stats.models.regression import predict_logistic
from stats.summary.selection import sample

_ACCURACY = ["exact", "over", "under"]


def observe(tables: EventTables, models: OhHellModels, share: float) -> tuple[pl.DataFrame, list[Observations]]:
    seats = seats_of(tables)
    counts = seats.group_by("player").agg(
        hands=pl.len(),
        games=pl.col("game_id").n_unique(),
        bids=pl.col("bid").count(),
        exact_bids=pl.col("exact").sum(),
        score=pl.col("points").cast(pl.Int64).sum(),
    )
    tallies, played = [_bidding(seats), _wins(tables["deals"], seats)], with_cards(tables)
    if played["deals"].is_empty():
        return counts, tallies
    seats, sampled = seats if played is tables else seats_of(played), sample(played, share)
    sampled_seats = seats if sampled is played else seats_of(sampled)
    return counts, [
        *tallies,
        _cards(played, seats),
        _own_tricks(sampled_seats, models),
        _rival_tricks(sampled_seats, models),
        _voids(sampled, sampled_seats, models),
    ]


def _bidding(seats: pl.DataFrame) -> Observations:
    surplus, last = pl.col("tricks") - pl.col("bid"), pl.col("seat") == pl.col("last_seat")
    last = pl.coalesce(last, pl.col("position") == pl.col("players") - 1)
    trump_cards = pl.col("trump").replace_strict(range(4), [ONE_SUIT << 13 * suit for suit in range(4)], default=None)
    otherwise = pl.when(~last).then("points").mean().over("game_id", "seat")
    rows = seats.filter(pl.col("bid").is_not_null() | pl.col("points").is_not_null()).with_columns(
        surplus=surplus,
        over=surplus < 0,
        under=surplus > 0,
        trumps_held=(pl.col("held") & trump_cards).bitwise_count_ones(),
        hook_cost=pl.when(last & pl.col("hook")).then(otherwise - pl.col("points")),
    )
    splits = dict.fromkeys(("size", "bid", "position", "trumps_held"), _ACCURACY)
    return Observations(rows, {"": [*_ACCURACY, "points", "surplus", "hook_cost"], **splits})


def _wins(deals: pl.DataFrame, seats: pl.DataFrame) -> Observations:
    rule_sets = {name: GAME.rules(name) for name in deals["rules"].unique()}
    lengths = {name: len(rules.schedule) for name, rules in rule_sets.items() if not rules.as_logged}
    length = pl.col("rules").first().cast(pl.String).replace_strict(lengths, default=pl.len(), return_dtype=pl.UInt32)
    scored = seats.drop_nulls("points").group_by("game_id", "seat", "player", maintain_order=True)
    totals = scored.agg(pl.col("hand_id", "players").first(), pl.col("points").sum(), hands=pl.len())
    full = deals.group_by("game_id").agg(hands=length.cast(pl.UInt32))
    whole = totals.join(full, on=["game_id", "hands"], maintain_order="left")
    whole = whole.filter(pl.len().over("game_id") == pl.col("players"))
    best = pl.col("points") == pl.col("points").max().over("game_id")
    return Observations(
        whole.with_columns(best=best).with_columns(wins=pl.col("best") / pl.col("best").sum().over("game_id")),
        {"": ["wins"]},
    )


def _cards(tables: EventTables, seats: pl.DataFrame) -> Observations:
    # Added up in a kernel as far as the intervals allow, since there are thirty cards to a hand.
    few_games = pl.col("game_id").n_unique().over("player") < ENOUGH_GAMES
    keyed = seats.select("player", "game_id", hand_id=pl.when(few_games).then("hand_id").otherwise(-1))
    groups = keyed.unique(maintain_order=True).with_row_index("group")
    of_seat = numbers(keyed.join(groups, on=WHO, maintain_order="left")["group"])
    counts = np.zeros((len(groups), 13, 4), np.int32)
    winners = numbers(tables["tricks"]["winner"])
    clues.card_outcomes(hand_facts(tables), of_seat, play_facts(tables), winners, counts)
    rows = groups.select(pl.col(WHO).gather(np.repeat(np.arange(len(groups)), 13)))
    columns = dict(zip(("trumps", "trump_wins", "sides", "side_wins"), counts.reshape(-1, 4).T, strict=True))
    rows = rows.with_columns(rank=np.tile(np.arange(13), len(groups)), **columns)
    return Observations(rows, {"rank": ["trump_wins", "side_wins"]})


def _half(tricks: pl.Expr) -> pl.Expr:
    return (2 * tricks).round().clip(0)


def _own_tricks(seats: pl.DataFrame, models: OhHellModels) -> Observations:
    rows = seats.drop_nulls("tricks")
    rows = rows.select(*WHO, "tricks", tricks_predicted=fitted.predicted_tricks(rows, models))
    predicted = pl.col("tricks_predicted")
    rows = rows.with_columns(tricks_error=(predicted - pl.col("tricks")) ** 2, tricks_band=_half(predicted))
    return Observations(rows, {"": ["tricks_error"], "tricks_band": ["tricks", "tricks_predicted"]})


def _rival_tricks(seats: pl.DataFrame, models: OhHellModels) -> Observations:
    weights = zip(RivalClues._fields, models.rivals.vector(), strict=True)
    rows = fitted.rivals(seats, models).with_columns(
        rival_predicted=sum(pl.col(name) * weight for name, weight in weights)
    )
    predicted = pl.col("rival_predicted")
    rows = rows.with_columns(rival_error=(predicted - pl.col("rival_tricks")) ** 2, tricks_band=_half(predicted))
    return Observations(rows, {"": ["rival_error"], "tricks_band": ["rival_tricks", "rival_predicted"]})


def _voids(tables: EventTables, all_seats: pl.DataFrame, models: OhHellModels) -> Observations:
    seats, watchers, examples = fitted.voids(tables, all_seats)
    chances = predict_logistic(examples, models.voids.vector())
    keys = 10 * watchers + np.minimum(10 * chances, 9).astype(np.int64)
    parts = {"void": examples.outcomes, "void_predicted": chances, "void_brier": (examples.outcomes - chances) ** 2}
    seen = np.flatnonzero(cases := np.bincount(keys))
    totals = {name: np.bincount(keys, values)[seen] for name, values in parts.items()}
    rows = seats.select(WHO)[seen // 10].with_columns(void_band=seen % 10, cases=cases[seen], **totals)
    return Observations(rows, {"": ["void_brier"], "void_band": ["void", "void_predicted"]})
