"""Merging several copies of the same hold'em hand, which may each show other hole cards."""

import polars as pl

from logparse.holdem.transcript import CARD_BITS
from logparse.problems import Cause, Findings

# Null where the log has no id of a site: looking alike is not enough.
IDENTITY = pl.when(pl.col("site").is_not_null() & pl.col("number").is_not_null()).then(
    pl.struct("site", "number").hash()
)


def merge(hands: pl.DataFrame, seats: pl.DataFrame, findings: Findings) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The first sound copy of each hand, and the seats with the cards that later copies add. Both have an `index`."""
    first = pl.when(IDENTITY.is_null()).then("index").otherwise(pl.col("index").min().over("site", "number"))
    hands = hands.with_columns(original=first)
    copies = hands.filter(pl.col("index") != pl.col("original"))
    if copies.is_empty():
        return hands, seats
    findings.count("duplicate", copies)
    originals = hands.select("cards", "players", original="index")
    pairs = (
        seats.join(copies.select("index", "original"), on="index")
        .join(seats.drop("source", "hand").rename({"index": "original"}), on=["original", "seat"], how="left")
        .join(originals, on="original", suffix="_in_play")
    )
    alike = (pl.col("paid") == pl.col("paid_right")).fill_null(False).all() & (pl.len() == pl.col("players").first())
    pairs = pairs.with_columns(alike=alike.over("index"))
    findings.report(
        "warning",
        copies.join(pairs.filter(~pl.col("alike")), on="index", how="semi").with_columns(line="hand"),
        lambda row: Cause(f"an earlier hand has the id {row['number']} too but other bets, and is the one that counts"),
    )
    return hands.filter(pl.col("index") == pl.col("original")), _with_cards(seats, pairs.filter("alike"))


def _with_cards(seats: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    hole, had = pl.col("hole"), pl.col("hole_right")
    one, other = (hole // (1 << CARD_BITS * place) % (1 << CARD_BITS) - 1 for place in range(2))
    bits = pl.lit(2, pl.Int64).pow(one.clip(0)) | pl.lit(2, pl.Int64).pow(other.clip(0))
    fresh = (had < 1 << CARD_BITS) & (bits & pl.col("cards") == 0)
    same = (hole == had) | (other + 1 + (one + 1) * (1 << CARD_BITS) == had)
    added = (
        pairs.filter(other >= 0, fresh | same)
        .sort("index")
        .group_by("original", "seat")
        .agg(added=hole.first(), added_seen=pl.col("seen_dealt").max())
        .rename({"original": "index"})
    )
    return seats.join(added, on=["index", "seat"], how="left", maintain_order="left").with_columns(
        hole=pl.when(hole < 1 << CARD_BITS).then(pl.coalesce("added", hole)).otherwise(hole),
        seen_dealt=pl.max_horizontal("seen_dealt", "added_seen"),
    )
