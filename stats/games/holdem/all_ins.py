"""What each player in an all-in would win on average, over the cards that were still to come."""

import numpy as np
import polars as pl

from cardtable.games.holdem import betting
from cardtable.games.holdem.betting import Public
from cardtable.games.holdem.pots import expected_winnings
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints
from logparse.tables import PLACES, EventTables, card_bits, numbers
from stats.games.holdem.choices import unknown_boards
from stats.models.positions import SEAT


def expected(tables: EventTables) -> pl.DataFrame:
    """`expected` winnings after rake, for each seat in a showdown set before the river with all cards known."""
    last = tables["actions"].group_by("hand_id").agg(last=pl.col("street").to_physical().max())
    hands = tables["results"].filter("showdown").select("hand_id").unique().join(last, on="hand_id", how="left")
    hands = hands.with_columns(pl.col("last").fill_null(0)).filter(pl.col("last") < betting.RIVER)
    hands = hands.join(unknown_boards(tables), on="hand_id", how="anti")
    known = (
        tables["boards"]
        .filter(run=1)
        .join(hands, on="hand_id")
        .filter(pl.col("street").to_physical() <= pl.col("last"))
    )
    boards = known.group_by("hand_id").agg(board=card_bits(pl.col("cards")).sum())
    seats = (
        tables["results"]
        .join(hands, on="hand_id", how="semi")
        .join(tables["seats"].select(*SEAT, "cards"), on=SEAT)
        .filter((~pl.col("showdown") | pl.col("cards").is_not_null()).all().over("hand_id"))
        .join(_dead_money(tables["posts"]), on=SEAT, how="left")
        .join(boards, on="hand_id", how="left")
        .join(tables["pots"].select("hand_id", "total", "rake", "added"), on="hand_id")
        .sort(SEAT)
    )
    given = seats.select(
        "seat",
        "showdown",
        hole=card_bits(pl.col("cards")),
        paid=pl.col("paid") - pl.col("returned"),
        dead=pl.col("dead").fill_null(0),
        board=pl.col("board").fill_null(0),
        added="added",
    )
    won = np.zeros(len(seats))
    _fill(betting.Public.zeros(), np.stack(list(map(numbers, given)), axis=1), won)
    kept = 1 - pl.col("rake").cast(pl.Float64) / pl.col("total").cast(pl.Float64)
    return seats.with_columns(expected=pl.Series(won / 10**PLACES) * kept).filter("showdown").select(*SEAT, "expected")


def _dead_money(posts: pl.DataFrame) -> pl.DataFrame:
    """What others need not match: a dead blind, or an ante that one seat pays for all."""
    ante = pl.col("kind") == "ante"
    dead = posts.filter((pl.col("kind") == "dead blind") | (ante & (ante.sum().over("hand_id") == 1)))
    return dead.group_by(SEAT).agg(dead=pl.col("amount").sum())


@kernel
def _fill(public: Public, seats: Ints, won: Floats) -> None:
    holes, seed = np.zeros(MOST_PLAYERS, np.int64), 0
    for row in range(len(seats)):
        seat, showdown, hole, paid, dead, board, added = seats[row]
        if seat == 0:
            public.live = seed = 0
        public.live |= showdown << seat
        holes[seat], public.paid[seat], public.dead[seat] = hole, paid, dead
        seed |= hole * showdown  # so that a hand's figure does not depend on what it is read with
        if row + 1 == len(seats) or seats[row + 1, 0] == 0:
            public.rules.players, public.all_in, public.extra = seat + 1, public.live, added
            expected_winnings(public, holes, board, seed, won[row - seat : row + 1])
