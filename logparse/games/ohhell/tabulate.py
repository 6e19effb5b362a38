"""Replayed Oh Hell hands as event tables."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import polars as pl

from cardtable.games.ohhell.events import Bid, Deal, Play, Score, Trick
from cardtable.rules.events import Event, Seat
from cardtable.runtime.records import Bools, Int8s, Ints, RecordArray
from logparse.games.ohhell import referee
from logparse.games.ohhell.records import NO_POINTS, Hand
from logparse.pipeline.names import FIELD
from logparse.tables import EventTables, LazyEventTables, card_lists, event_table, known, lists, spread


@dataclass(frozen=True)
class Replayed:
    """Hands that have passed the referee.

    The arrays have a row for each of `hands`, but for `cards` and `tricks`, which lie end to end.
    """

    hands: pl.DataFrame
    claims: pl.DataFrame
    records: RecordArray[Hand]
    cards: Int8s
    order: Ints
    dealt: Ints
    tricks: Int8s
    taken: Int8s
    points: Ints
    exact: Ints


def tabulate(replayed: Replayed, files: pl.Series) -> EventTables:
    """The event tables of replayed hands.

    A hand's steps go: the deal, the seats, the bids, each trick's plays and then the trick, the scores.
    """
    seats = _seats(replayed)
    after_bids = 1 + 2 * pl.col("players")
    after_tricks = after_bids + pl.col("played") * (pl.col("players") + 1)

    def of_seats(event: type[Event], step: pl.Expr, line: str, rows: pl.DataFrame) -> pl.DataFrame:
        return event_table(event, rows.with_columns(step=step, line=pl.coalesce(line, "hand")), files)

    bids, tricks = seats.drop_nulls("bid").sort("hand_id", "turn"), cache(partial(_tricks, replayed))
    return LazyEventTables(
        deals=lambda: event_table(Deal, _deals(replayed), files),
        seats=lambda: of_seats(Seat, 1 + pl.col("seat"), "seat_line", seats.with_columns(_dealt(replayed))),
        bids=lambda: of_seats(Bid, 1 + pl.col("players") + pl.col("turn"), "bid_line", bids),
        plays=lambda: event_table(Play, _plays(replayed, tricks()), files),
        tricks=lambda: event_table(Trick, tricks(), files),
        scores=lambda: of_seats(Score, after_tricks + pl.col("seat"), "points_line", seats),
    )


def _at_table(replayed: Replayed) -> Bools:
    """Which cells of a grid by hand and seat are real seats."""
    real: Bools = np.arange(replayed.order.shape[1]) < replayed.records["players"][:, None]
    return real


def _deals(replayed: Replayed) -> pl.DataFrame:
    order = known("order", replayed.order[_at_table(replayed)])
    return replayed.hands.with_columns(
        known("leader", replayed.order[:, 0]),
        lists("order", order, replayed.records["players"]),
        hand_id=pl.int_range(pl.len()),
        game_id=pl.col("whole_game").rle_id(),
        step=0,
        line="hand",
    )


def _dealt(replayed: Replayed) -> pl.Series:
    return card_lists("cards", replayed.dealt[_at_table(replayed)])


def _seats(replayed: Replayed) -> pl.DataFrame:
    """A row for every seat, claimed or not. `turn` is its place in the bidding, or its number if that is open."""
    players, real = replayed.records["players"], _at_table(replayed)
    index, seat = spread(players)
    claim = np.full(real.shape, -1)
    claim[replayed.claims["index"].to_numpy(), replayed.claims["seat"].to_numpy()] = np.arange(len(replayed.claims))
    claims = replayed.claims.drop("players", "played", "seat", "points", "exact").select(
        pl.all().gather(known("", claim[real]))
    )
    hands = replayed.hands.select(pl.col("source", "hand", "players", "played").gather(index))
    seated = ((replayed.order >= 0) == real).all(axis=1)
    turns = np.argsort(np.where(real, replayed.order, 99), axis=1)[real]
    return claims.with_columns(
        pl.col("source").fill_null(hands["source"]),
        pl.col("hand").fill_null(hands["hand"]),
        pl.col("player").fill_null(FIELD),
        hands["players"],
        hands["played"],
        known("tricks", replayed.taken[real]),
        known("exact", replayed.exact[real]),
        pl.Series("points", replayed.points[real]).replace(NO_POINTS, None),
        hand_id=index,
        seat=seat,
        turn=np.where(seated[index], turns, seat),
    )


def _tricks(replayed: Replayed) -> pl.DataFrame:
    index, trick = spread(replayed.records["size"])
    hands = replayed.hands
    lines = hands["hand"].gather(index)
    if hands["trick_lines"].null_count() < len(hands):
        filled = pl.col("trick_lines").fill_null(pl.col("hand").repeat_by("played"))
        lines = hands.select(filled).to_series().explode(empty_as_null=False)
    players = replayed.records["players"][index].astype(np.int32)
    return pl.DataFrame(
        [known(name, column) for name, column in zip(("leader", "led", "winner"), replayed.tricks, strict=True)]
    ).with_columns(
        source=hands["source"].gather(index),
        line=lines,
        hand_id=index,
        trick=trick + 1,
        players=players,
        step=2 * players + (trick + 1) * (players + 1),
    )


def _plays(replayed: Replayed, tricks: pl.DataFrame) -> pl.DataFrame:
    row, place = spread(tricks["players"].to_numpy())
    plays = np.zeros((3, len(row)), np.int8)
    referee.in_play_order(replayed.records, replayed.cards, replayed.order, replayed.tricks[0], plays)
    step = (pl.col("step") - pl.col("players")).alias("step")
    return (
        tricks.select("source", "line", "hand_id", "trick", step)
        .select(pl.all().gather(row))
        .with_columns(known("position", plays[2]), pl.col("step") + place, seat=plays[0], card=plays[1])
    )
