"""A row for each seat of each Oh Hell hand, with all that is known of it."""

import polars as pl

from cardtable.games.ohhell import GAME
from logparse.tables import Tables, card_bits, spread


def seats_of(tables: Tables) -> pl.DataFrame:
    """In order of hand and seat. `held` is the dealt cards as a bit set."""
    deals = tables["deals"]
    index, _ = spread(deals["order"].list.len().to_numpy().astype(int))
    order = pl.col("order")
    hook = pl.col("rules").is_in([name for name in deals["rules"].unique() if GAME.rules(name).hook])
    players = order.list.len().cast(pl.Int32)
    of_deal = deals.select("game_id", "size", "trump", hook=hook, players=players, last_seat=order.list.last())
    places = deals.select("hand_id", seat=order, position=pl.int_ranges(order.list.len(), dtype=pl.Int32))
    known = places.explode("seat", "position").drop_nulls()
    seats = tables["seats"].select("hand_id", "seat", "player", held=card_bits(pl.col("cards")))
    seats = seats.hstack(of_deal.select(pl.all().gather(index))).hstack(tables["scores"].select("tricks", "points"))
    for facts in (tables["bids"].select("hand_id", "seat", "bid"), known):
        seats = seats.join(facts, on=["hand_id", "seat"], how="left", maintain_order="left")
    # With the trick count in doubt, a made bid still shows in its points.
    exact = pl.coalesce(pl.col("tricks") == pl.col("bid"), pl.col("points") >= 10 + pl.col("bid"))
    return seats.with_columns(exact=exact)
