"""Merging several players' views of the same Oh Hell hands."""

import numpy as np
import polars as pl

from logparse.formats.interface import PLACE
from logparse.pipeline.identity import link_games
from logparse.pipeline.problems import Cause, Diagnostics

# Null where the log has no time or no cards: looking alike is not enough.
IDENTITY = pl.when(pl.col("time").is_not_null(), pl.col("cards").list.len() > 0).then(
    pl.struct("time", pl.col("cards").hash()).hash()
)


def merge(hands: pl.DataFrame, claims: pl.DataFrame, diagnostics: Diagnostics) -> tuple[pl.DataFrame, pl.DataFrame]:
    """One row a hand, game by game, and one row a claimed seat with its hand's `index`. The first view wins."""
    hands = link_games(hands.with_columns(identity=IDENTITY))
    is_first = pl.col("row") == pl.col("view_of")
    diagnostics.count("duplicate", hands.filter(~is_first))
    merged = hands.filter(is_first)
    merged = merged if merged["whole_game"].is_sorted() else merged.sort("whole_game", maintain_order=True)
    index_of = np.zeros(len(hands), np.int32)
    index_of[merged["row"].to_numpy()] = np.arange(len(merged))
    places = hands.select(*PLACE, index=index_of[hands["view_of"].to_numpy()])
    claims = claims.join(places, on=PLACE, maintain_order="left")
    if len(merged) < len(hands):
        claims = _first_claims(claims, diagnostics)
    return merged, claims


def _first_claims(claims: pl.DataFrame, diagnostics: Diagnostics) -> pl.DataFrame:
    # A view that knows the seat's bid goes before one that only names the seat.
    claims = claims.sort(pl.col("bid").is_null(), maintain_order=True)
    first = {f"first_{name}": pl.col(name).first().over("index", "seat") for name in ("bid", "points")}
    differs = (pl.col("bid") != pl.col("first_bid")) | (pl.col("points") != pl.col("first_points"))
    diagnostics.report(
        "warning",
        claims.with_columns(**first, line=pl.coalesce("bid_line", "hand")).filter(differs),
        lambda row: Cause(
            f"seat {row['seat']} bids {row['bid']} and scores {row['points']} here, but {row['first_bid']} and "
            f"{row['first_points']} in an earlier copy of this hand, which is the one that counts"
        ),
    )
    return claims.unique(["index", "seat"], keep="first", maintain_order=True)
