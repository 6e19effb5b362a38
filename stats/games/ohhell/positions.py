"""Logged Oh Hell hands: a row for each seat with all that is known of it, and the arrays that kernels take."""

import numpy as np
import polars as pl

from cardtable.games.ohhell import GAME
from cardtable.runtime.records import Int8s, Int32s, Ints
from logparse.tables import EventTables, card_bits, known, numbers, spread


def seats_of(tables: EventTables) -> pl.DataFrame:
    """A row for each seat, in order of hand and seat. `held` is the dealt cards as a bit set."""
    deals, bids, order = tables["deals"], tables["bids"], pl.col("order")
    players = numbers(deals["order"].list.len())
    index, place = spread(players)
    first_rows = np.cumsum(players) - players

    def by_seat(name: str, rows: Ints, values: Ints | Int32s) -> pl.Series:
        column = np.full(len(index), -1, np.int32)
        column[rows] = values
        return known(name, column)

    ordered = numbers(deals["order"].explode())
    positions = by_seat("position", (first_rows[index] + ordered)[ordered >= 0], place[ordered >= 0])
    bid_rows = first_rows[np.searchsorted(numbers(deals["hand_id"]), numbers(bids["hand_id"]))] + numbers(bids["seat"])
    hook = pl.col("rules").is_in([name for name in deals["rules"].unique() if GAME.rules(name).hook])
    of_deal = deals.select("game_id", "size", "trump", hook=hook, players=players, last_seat=order.list.last())
    # With the trick count in doubt, a made bid still shows in its points.
    exact = pl.coalesce(pl.col("tricks") == pl.col("bid"), pl.col("points") >= 10 + pl.col("bid"))
    return (
        tables["seats"]
        .select("hand_id", "seat", pl.col("player").cast(pl.Categorical), held=card_bits(pl.col("cards")))
        .hstack([*of_deal[index], *tables["scores"].select("tricks", "points"), positions])
        .with_columns(by_seat("bid", bid_rows, numbers(bids["bid"])))
        .with_columns(exact=exact)
    )


def dealt(seats: pl.DataFrame) -> tuple[Ints, Ints, Ints]:
    return numbers(seats["held"]), numbers(seats["trump"]), numbers(seats["players"])


def hand_facts(tables: EventTables) -> Ints:
    deals = tables["deals"].with_columns(players=pl.col("order").list.len())
    return np.column_stack([numbers(deals[name]) for name in ("players", "size", "trump", "turned")])


def play_facts(tables: EventTables) -> Int8s:
    return np.stack([tables["plays"][name].to_physical().cast(pl.Int8).to_numpy() for name in ("seat", "card")])
