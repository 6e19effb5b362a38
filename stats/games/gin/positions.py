"""Every logged discard as the position that its player saw, rebuilt with the game's own kernels."""

import numpy as np
import polars as pl

from cardtable.games.gin import GAME, kernels
from cardtable.games.gin.kernels import Public, State
from cardtable.games.gin.melds import above, below, unmelded
from cardtable.games.gin.table import new_state
from cardtable.rules.bits import has, rank_bits
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Ints, Record, RecordArray
from logparse.tables import EventTables, card_bits, numbers
from stats.models.positions import SEAT, Positions

# A discard's relation to the opponent's play is the first of these that holds.
RELATIONS = (
    "near their pickup",
    "a rank they threw",
    "beside their discard",
    "near a card they refused",
    "a rank off their discard",
    "unrelated",
)


class Position(Record):
    """A logged discard, with the table as its player saw it."""

    public: kernels.Public
    before: kernels.Public  # the draw
    after: kernels.Public  # the discard
    hand: int  # eleven cards
    drawn: int
    allowed: int
    offered: int  # whether the upcard could have been taken
    card: int
    theirs: int  # the truth, which no prediction may see; 0 if the log never shows it
    may_knock: int
    relation: int
    fed_meld: int


def positions_of(tables: EventTables) -> Positions[Position]:
    """The position at each logged discard. A row's `picked_up` is null where no draw followed."""
    deals, turn = tables["deals"], ["hand_id", "turn"]
    seats = tables["seats"].select("hand_id", "seat", "player", held=card_bits(pl.col("cards")))
    draws = tables["draws"].select(*turn, "pickup", drawn="card")
    next_draws = draws.select("hand_id", pl.col("turn") - 1, picked_up="pickup")
    rows = tables["discards"].select(*turn, "seat", "card", "deadwood").join(draws, on=turn, maintain_order="left")
    rows = rows.join(next_draws, on=turn, how="left", maintain_order="left")
    rows = rows.join(seats.drop("held"), on=SEAT, maintain_order="left")
    rows = rows.join(
        seats.select("hand_id", seat=1 - pl.col("seat"), opponent="player"), on=SEAT, maintain_order="left"
    )
    rows = rows.join(deals.select("hand_id", "game_id").with_row_index("deal"), on="hand_id", maintain_order="left")

    names = deals["rules"].unique().to_list()
    states = kernels.State.array_of([new_state(GAME.rules(name)) for name in names])
    states["public"]["rules"]["most_turns"] = np.iinfo(np.int64).max
    declines = tables["declines"].group_by("hand_id").len("declines")
    deals = deals.join(declines, on="hand_id", how="left", maintain_order="left")
    deals = deals.with_columns(pl.col("rules").cast(pl.Enum(names)), pl.col("declines").fill_null(0))
    dealt = numbers(seats.sort("hand_id", "seat")["held"].fill_null(0)).reshape(-1, 2)
    hands = np.column_stack([*(numbers(deals[name]) for name in ("rules", "starter", "upcard", "declines")), dealt])
    turns = np.column_stack([numbers(rows[name]) for name in ("deal", "drawn", "pickup", "card")])
    records = Position.array(len(rows))
    _rebuild(hands, turns, states, records)
    facts = {name: pl.Series(records[name]) for name in ("relation", "fed_meld", "offered", "may_knock")}
    return Positions(rows.with_columns(**facts, visible=pl.Series(records["theirs"] != 0)), records)


@kernel
def _relation(public: Public, card: int) -> int:
    them, bit, rank = 1 - public.mover, 1 << card, rank_bits(card % 13)
    beside = above(bit) | below(bit)
    near = (rank | beside, rank, beside, rank | beside, above(rank) | below(rank))
    seen = (
        public.known[them],
        public.thrown[them],
        public.thrown[them],
        public.refused[them],
        public.thrown[them],
    )
    for relation in range(len(near)):
        if near[relation] & seen[relation]:
            return relation
    return len(near)


@kernel
def _rebuild(hands: Ints, turns: Ints, states: RecordArray[State], positions: RecordArray[Position]) -> None:
    for row in range(len(turns)):
        deal, drawn, pickup, card = turns[row, 0], turns[row, 1], turns[row, 2], turns[row, 3]
        state = states[hands[deal, 0]]
        public = state.public
        opening = row == 0 or deal != turns[row - 1, 0]
        if opening:
            state.hands[0], state.hands[1] = hands[deal, 4], hands[deal, 5]
            kernels.begin(public, hands[deal, 1], hands[deal, 2])
            for _ in range(hands[deal, 3]):
                kernels.apply(state, as_int64(kernels.DECLINE))
        elif public.phase == kernels.KNOCKING:
            kernels.apply(state, as_int64(kernels.PLAY_ON))
        state.stock[public.stock_left - 1] = drawn
        position, seat = positions[row], public.mover
        position.before, position.drawn = public, drawn
        position.offered = kernels.legal(public, state.hands[seat], drawn) >> kernels.TAKE & 1
        kernels.apply(state, kernels.TAKE if pickup else kernels.STOCK)
        position.allowed = kernels.legal(public, state.hands[seat], drawn)
        position.public, position.card, position.relation = public, card, _relation(public, card)
        position.hand, position.theirs = state.hands[seat], state.hands[1 - seat]
        kernels.apply(state, card)
        position.after, position.may_knock = public, public.phase == kernels.KNOCKING
        if pickup and not opening:
            positions[row - 1].fed_meld = not has(unmelded(state.hands[seat]), drawn)
