"""The logged decisions, each with what the player could see and what was hidden."""

import numpy as np
import polars as pl

from cardtable.games.cribbage import kernels
from cardtable.games.cribbage.kernels import State
from cardtable.games.cribbage.scoring import pips
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Ints, Record, RecordArray
from logparse.games.cribbage.replay import endless_state
from logparse.tables import EventTables, card_bits, numbers
from stats.models.positions import SEAT, Positions


class LoggedDiscard(Record):
    dealt: int
    laid: int
    dealing: int


class LoggedPlay(Record):
    public: kernels.Public
    hand: int
    laid: int
    theirs: int
    card: int


def seats_of(tables: EventTables) -> pl.DataFrame:
    """A row for each seat of each hand. `role` is 1 for the dealer."""
    seats = tables["seats"].select(*SEAT, "player", dealt=card_bits(pl.col("cards")))
    seats = seats.join(tables["deals"].select("hand_id", "game_id", "dealer"), on="hand_id", maintain_order="left")
    return seats.with_columns(role=(pl.col("seat") == pl.col("dealer")).cast(pl.Int32))


def discards_of(tables: EventTables) -> Positions[LoggedDiscard]:
    laid = tables["discards"].select(*SEAT, "file", "line", laid=card_bits(pl.col("cards")))
    rows = seats_of(tables).join(laid, on=SEAT, maintain_order="left")
    records = LoggedDiscard.array(len(rows))
    records["dealt"], records["laid"], records["dealing"] = rows["dealt"], rows["laid"], rows["role"]
    return Positions(rows, records)


def plays_of(tables: EventTables) -> Positions[LoggedPlay]:
    own = discards_of(tables).rows.drop("file", "line")
    other = own.select("hand_id", seat=1 - pl.col("seat"), their_dealt="dealt", their_laid="laid", opponent="player")
    rows = tables["plays"].join(own, on=SEAT, maintain_order="left").join(other, on=SEAT, maintain_order="left")
    board = tables["deals"].select("hand_id", *(pl.col("totals").list.get(one).alias(f"total_{one}") for one in (0, 1)))
    rows = rows.join(tables["cuts"].select("hand_id", starter="card"), on="hand_id", maintain_order="left")
    rows = rows.join(board, on="hand_id", maintain_order="left")
    names = ("hand_id", "seat", "card", "count", "dealer", "starter", "dealt", "laid", "their_dealt", "their_laid")
    records = LoggedPlay.array(len(rows))
    _replay(np.column_stack([numbers(rows[name]) for name in (*names, "total_0", "total_1")]), endless_state(), records)
    return Positions(rows.drop("dealt", "laid", "their_dealt", "their_laid"), records)


@kernel
def _replay(plays: Ints, state: State, records: RecordArray[LoggedPlay]) -> None:
    public = state.public
    for row, record in enumerate(records):
        hand_id, seat, card, count, dealer, starter, dealt, laid, their_dealt, their_laid, first, second = plays[row]
        if row == 0 or hand_id != plays[row - 1, 0]:
            state.hands[seat], state.hands[1 - seat], state.cut = dealt, their_dealt, starter
            public.totals[0], public.totals[1], public.number = first, second, 1
            kernels.begin(state, dealer)
            for _ in range(2):
                kernels.discard(state, laid if public.mover == seat else their_laid)
        elif public.count and count == pips(card % 13):  # the log cut the last count short
            kernels.end_count(state)
        public.mover = seat
        record.public, record.card = public, card
        record.hand, record.laid, record.theirs = state.hands[seat], laid, state.hands[1 - seat]
        kernels.peg(state, card)
