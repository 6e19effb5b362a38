"""Logged Oh Hell hands: a row for each seat with all that is known of it, and the arrays that kernels take."""

import numpy as np
import polars as pl

from cardtable.games.ohhell import GAME
from cardtable.games.ohhell.kernels import NO_TRUMPS
from cardtable.runtime.records import Int8s, Int32s, Ints
from logparse.tables import EventTables, card_bits, known, numbers, spread
from stats.summary.selection import only

_TRUMP = pl.col("trump").to_physical().fill_null(NO_TRUMPS)


def with_cards(tables: EventTables) -> EventTables:
    """The hands whose cards are known, under rules that bots can play."""
    deals = tables["deals"]
    playable = [name for name in deals["rules"].unique() if not GAME.rules(name).beyond_bots]
    dealt = tables["seats"].filter(seat=0)["cards"].is_not_null()
    kept = deals.filter(dealt, pl.col("rules").is_in(playable))
    return tables if len(kept) == len(deals) else only(tables, kept["hand_id"])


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
    of_deal = deals.select("game_id", "size", _TRUMP, hook=hook, players=players, last_seat=order.list.last())
    return (
        tables["seats"]
        .select("hand_id", "seat", pl.col("player").cast(pl.Categorical), held=card_bits(pl.col("cards")))
        .hstack([*of_deal[index], *tables["scores"].select("tricks", "points", "exact"), positions])
        .with_columns(by_seat("bid", bid_rows, numbers(bids["bid"])))
    )


def dealt(seats: pl.DataFrame) -> tuple[Ints, Ints, Ints]:
    return numbers(seats["held"]), numbers(seats["trump"]), numbers(seats["players"])


def hand_facts(tables: EventTables) -> Ints:
    deals = tables["deals"].with_columns(_TRUMP, players=pl.col("order").list.len())
    return np.column_stack([numbers(deals[name]) for name in ("players", "size", "trump", "turned")])


def play_facts(tables: EventTables) -> Int8s:
    return np.stack([tables["plays"][name].to_physical().cast(pl.Int8).to_numpy() for name in ("seat", "card")])
