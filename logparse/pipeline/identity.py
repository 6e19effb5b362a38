"""Hands that several files hold."""

import polars as pl


def link_games(hands: pl.DataFrame) -> pl.DataFrame:
    """Find the views of each hand, and the games that share a hand.

    The hands have a `source`, a `game` and an `identity`, which is null where looking alike is not enough. This adds
    `row`; `view_of`, the row of the hand's first view; and `whole_game`, which linked games share.
    """
    row = pl.int_range(pl.len(), dtype=pl.Int32)
    hands = hands.with_columns(row=row, view_of=row, whole_game=pl.struct("source", "game").rle_id())
    identities = hands["identity"].drop_nulls()
    if identities.n_unique() == len(identities):
        return hands
    first_view = pl.when(pl.col("identity").is_null()).then("row").otherwise(pl.col("row").min().over("identity"))
    hands = hands.with_columns(view_of=first_view, own_game="whole_game")
    while True:
        linked = hands.with_columns(pl.col("whole_game").min().over("view_of"))
        linked = linked.with_columns(pl.col("whole_game").min().over("own_game"))
        if linked["whole_game"].equals(hands["whole_game"]):
            return linked.drop("own_game")
        hands = linked
