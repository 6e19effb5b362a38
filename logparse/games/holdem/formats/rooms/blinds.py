"""Telling the forced bets apart, where a room has the same words for several."""

import polars as pl

from cardtable.games.holdem.events import Forced
from logparse.formats.interface import PLACE
from logparse.games.holdem.formats.rooms import statements as s


def sorted_out(posts: pl.DataFrame, hands: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    """What each post is. The same words serve for the hand's blinds, a newcomer's, a missed one and a straddle."""
    kind, amount = pl.col("number"), pl.col("amount")
    posts = _named(posts.with_columns(amount=amount + pl.col("dead").fill_null(0)))
    small, big, both = (kind == int(one) for one in (Forced.SMALL_BLIND, Forced.BIG_BLIND, s.BOTH_BLINDS))
    first_big = (
        posts.filter(big).unique(PLACE, keep="first").select(*PLACE, big_row="row", big_seat="seat", big="amount")
    )
    first_small = posts.filter(small).group_by(PLACE).agg(small_row=pl.col("row").min())
    for facts in (first_big, first_small, hands.select(*PLACE, "big_blind"), seats.group_by(PLACE).len("players")):
        posts = posts.join(facts, on=PLACE, how="left", maintain_order="left")
    full, late = pl.max_horizontal("big", "big_blind"), pl.col("row") > pl.col("big_row")
    in_its_seat = (pl.col("seat") + 1) % pl.col("players") == pl.col("big_seat")
    missed = small & ((pl.col("row") > pl.col("small_row")) | (late & ~in_its_seat))
    missed |= both & (amount < full) & pl.col("all_in").is_null()
    dead_part = posts.filter(both, amount > full).with_columns(
        number=int(Forced.DEAD_BLIND), amount=amount - full, all_in=None
    )
    rest = posts.with_columns(
        number=pl.when(missed)
        .then(int(Forced.DEAD_BLIND))
        .when(big & late & (amount > full))
        .then(int(Forced.STRADDLE))
        .when(both | (big & late))
        .then(int(Forced.ENTRY_BLIND))
        .otherwise(kind),
        amount=pl.when(both).then(pl.min_horizontal(amount, full)).otherwise(amount),
    )
    return pl.concat([dead_part, rest], how="vertical_relaxed")


def _named(posts: pl.DataFrame) -> pl.DataFrame:
    """The posts, with each forced all-in as the ante that its player lacks, or else the blind that the hand does."""
    kind, amount = pl.col("number"), pl.col("amount")
    unnamed, ante = kind == s.UNNAMED_POST, kind == int(Forced.ANTE)
    if not posts.select(unnamed.any()).item():
        return posts
    is_ante = unnamed & ~ante.any().over(*PLACE, "seat") & (amount <= amount.filter(ante).max().over(PLACE))
    posts = posts.with_columns(number=pl.when(is_ante).then(int(Forced.ANTE)).otherwise(kind))
    has_small, has_big = ((kind == int(blind)).any().over(PLACE) for blind in (Forced.SMALL_BLIND, Forced.BIG_BLIND))
    is_last = unnamed.cum_sum().over(PLACE) == unnamed.sum().over(PLACE)
    blind = (
        pl.when(~has_big & is_last).then(int(Forced.BIG_BLIND)).when(~has_small).then(int(Forced.SMALL_BLIND))
    ).otherwise(int(Forced.ENTRY_BLIND))
    return posts.with_columns(number=pl.when(unnamed).then(blind).otherwise(kind))
