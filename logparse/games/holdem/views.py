"""Merging several copies of the same hold'em hand, which may each show other hole cards."""

import polars as pl

from logparse.games.holdem.transcript import CARD_BITS
from logparse.pipeline.problems import Cause, Diagnostics

# Null where the log has no id of a site: looking alike is not enough.
IDENTITY = pl.when(pl.col("site").is_not_null() & pl.col("number").is_not_null()).then(
    pl.struct("site", "number").hash()
)

_MOST_HANDS_WITH_ONE_ID = 100  # past these, copies are not looked for


def merge(hands: pl.DataFrame, seats: pl.DataFrame, diagnostics: Diagnostics) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The first sound copy of each hand, and the seats with the cards that later copies add. Both have an `index`."""
    hands = hands.with_columns(original=_originals(hands, seats))
    copies = hands.filter(pl.col("index") != pl.col("original"))
    if copies.is_empty():
        return hands, seats
    diagnostics.count("duplicate", copies)
    originals = hands.select("cards", "players", original="index")
    pairs = (
        _in_originals_order(seats.join(copies.select("index", "original"), on="index"), seats)
        .join(seats.drop("source", "hand").rename({"index": "original"}), on=["original", "seat"], how="left")
        .join(originals, on="original", suffix="_in_play")
    )
    alike = (pl.col("paid") == pl.col("paid_right")).fill_null(False).all() & (pl.len() == pl.col("players").first())
    pairs = pairs.with_columns(alike=alike.over("index"))
    diagnostics.report(
        "warning",
        copies.join(pairs.filter(~pl.col("alike")), on="index", how="semi").with_columns(line="hand"),
        lambda row: Cause(f"an earlier hand has the id {row['number']} too but other bets, and is the one that counts"),
    )
    return hands.filter(pl.col("index") == pl.col("original")), _with_cards(seats, pairs.filter("alike"))


def _originals(hands: pl.DataFrame, seats: pl.DataFrame) -> pl.Series:
    """The `index` of the first copy of each hand.

    An id need not be unique. Hands with no player in common are different hands, and so are two of PHH's that differ in
    their table, time, players or bets.
    """
    originals = hands.select("index", original="index")
    name = pl.col("player").cast(pl.String).str.replace(r".*(/\d+)$", "$1")  # without the file's, which a copy changes
    alike = hands.filter(IDENTITY.is_not_null() & IDENTITY.is_duplicated()).select(
        "index", "site", "number", "table", "time", "terse"
    )
    alike = alike.join(
        seats.join(alike, on="index", how="semi").group_by("index").agg(name.sort(), pl.col("paid").sort()), on="index"
    ).sort("index")
    for _ in range(_MOST_HANDS_WITH_ONE_ID):
        if alike.is_empty():
            break
        pairs = alike.join(alike.unique(["site", "number"], keep="first"), on=["site", "number"], suffix="_first")
        apart = (
            pl.col("terse")
            & pl.col("terse_first")
            & pl.any_horizontal(pl.col(key) != pl.col(f"{key}_first") for key in ("table", "time", "player", "paid"))
        )
        same = pairs.filter(
            pl.col("player").list.set_intersection("player_first").list.len() > 0, ~apart.fill_null(False)
        )
        originals = originals.update(same.select("index", original="index_first"), on="index")
        alike = alike.join(same, on="index", how="anti", maintain_order="left")
    return originals["original"]


def _in_originals_order(copied: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    """The seats of copies, renumbered where the original has the same players: formats start at different seats."""
    theirs = seats.select("player", original="index", their_seat="seat").join(copied, on="original", how="semi")
    copied = copied.join(theirs.unique(["original", "player"]), on=["original", "player"], how="left")
    all_named = pl.col("their_seat").is_not_null().all().over("index")
    return copied.with_columns(seat=pl.when(all_named).then("their_seat").otherwise("seat")).drop("their_seat")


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
