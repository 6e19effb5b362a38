"""The choices in hold'em logs, as the model of play sees them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from cardtable.games.holdem.betting import FOLD, PREFLOP, RAISE
from cardtable.games.holdem.events import Act, Limit, Street
from cardtable.games.holdem.players import habits
from cardtable.games.holdem.players.habits import SITUATIONS, BettingHistory, Choice, Situation
from cardtable.games.holdem.players.holdings import GRADES, HOLDING_COUNT, HOLDINGS, STARTING_GRADES
from cardtable.games.holdem.rules import LIMIT
from cardtable.games.holdem.view import Move
from cardtable.players.schema import copy_into
from cardtable.rules.bits import count
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Bools, Floats, Ints
from logparse.tables import EventTables, card_bits, numbers
from stats.models.positions import SEAT

MOVES = {Act.FOLD: Move.FOLD, Act.CHECK: Move.CALL, Act.CALL: Move.CALL, Act.BET: Move.RAISE, Act.RAISE: Move.RAISE}

# So many hands in a row count as one game, to be held out together: a match plays each deal again from every seat.
_RUN = 12
_CAP = LIMIT.bets  # which no log states
_COMBINATIONS = np.bincount(STARTING_GRADES) / HOLDING_COUNT


class Columns(NamedTuple):
    """The logged choices as arrays for kernels. Those of the nth seat are from `starts[n]` up to `starts[n + 1]`."""

    starts: Ints
    street: Ints
    move: Ints
    owed: Ints
    may_raise: Ints
    board: Ints
    hole: Ints  # 0 if unknown
    situations: Floats


@dataclass(frozen=True)
class Choices:
    """A row for each move, with those of one seat in one hand together and in order.

    `hole` is the seat's cards if the log gives both. They were `shown` to the table, `seen_dealt`, or both.
    """

    rows: pl.DataFrame

    def where(self, chosen: pl.Expr | Bools) -> "Choices":
        """Some of the choices. `chosen` must take or leave each seat's whole."""
        return Choices(self.rows.filter(chosen))

    @cached_property
    def columns(self) -> Columns:
        firsts = self.rows.select(pl.struct(SEAT).rle_id().diff().fill_null(1) > 0).to_series().arg_true()
        facts = (numbers(self.rows[name]) for name in Columns._fields[1:-1])
        situations = np.array(self.rows.select(Situation._fields).to_numpy(), np.float64, order="C")
        return Columns._make((np.append(numbers(firsts), len(self.rows)), *facts, situations))

    @cached_property
    def seats(self) -> pl.DataFrame:
        """The last row of each seat."""
        return self.rows[self.columns.starts[1:] - 1]

    # With these, choices are a model's examples.
    @property
    def games(self) -> Ints:
        return numbers(self.rows["game_id"])

    @property
    def hands(self) -> Ints:
        return numbers(self.rows["hand_id"])

    @property
    def outcomes(self) -> Floats:
        return np.eye(3)[self.columns.move]


def choices_of(tables: EventTables) -> Choices:
    run, fixed = (pl.col("game_id").rank("dense") - 1) // _RUN, pl.col("limit") == str(Limit.FIXED_LIMIT)
    deals = tables["deals"].select("hand_id", "players", "button", game_id=run, fixed=fixed)
    actions = tables["actions"].select(
        *SEAT,
        "step",
        "all_in",
        pl.col("street").to_physical().cast(pl.Int64),
        "pot",
        owed="to_call",
        move=pl.col("kind").to_physical().replace_strict({int(kind): int(move) for kind, move in MOVES.items()}),
    )
    rows = actions.join(deals, on="hand_id").sort("hand_id", "step")
    names = ("hand_id", "players", "button", "fixed", "street", "seat", "move", "owed", "pot", "all_in")
    situations, may_raise = np.empty((len(rows), SITUATIONS)), np.empty(len(rows), np.int64)
    _situate(
        np.column_stack([numbers(rows[name]) for name in names]),
        habits.BettingHistory.zeros(),
        situations,
        may_raise,
    )
    rows = rows.with_columns(may_raise=may_raise, **dict(zip(Situation._fields, situations.T, strict=True)))
    rows = rows.join(_seats(tables), on=SEAT).join(_boards(tables), on=["hand_id", "street"], how="left")
    # Nobody's cards explain a fold that was free, and no grade can be had from a board that is not all known.
    cards = pl.col("board").fill_null(0).bitwise_count_ones()
    usable = cards == pl.when(pl.col("street") > PREFLOP).then(pl.col("street") + 2).otherwise(0)
    rows = rows.filter(usable, (pl.col("move") != FOLD) | (pl.col("owed") > 0))
    rows = rows.with_columns(pl.col("board").fill_null(0), owed=pl.col("owed") > 0)
    return Choices(rows.sort(*SEAT, "step").drop("players", "button", "pot", "all_in", "step"))


def _seats(tables: EventTables) -> pl.DataFrame:
    shows = tables["shows"].filter(pl.col("cards").list.len() == 2).select(SEAT)
    turned_up = pl.concat([shows, tables["results"].filter("showdown").select(SEAT)]).unique()
    bits = card_bits(pl.col("cards"))
    seats = tables["seats"].select(
        *SEAT, "player", "seen_dealt", hole=pl.when(bits.bitwise_count_ones() == 2).then(bits)
    )
    seats = seats.join(turned_up.with_columns(shown=True), on=SEAT, how="left")
    known = pl.col("hole").is_not_null()
    return seats.with_columns(
        pl.col("hole").fill_null(0),
        shown=known & (pl.col("shown").fill_null(False) | ~pl.col("seen_dealt")),
        seen_dealt=known & pl.col("seen_dealt"),
    )


def unknown_boards(tables: EventTables) -> pl.DataFrame:
    """The `hand_id` of each street of which the log does not give every card."""
    size = pl.when(pl.col("street") == str(Street.FLOP)).then(3).otherwise(1)
    return tables["boards"].filter(pl.col("cards").list.len() < size).select("hand_id")


def _boards(tables: EventTables) -> pl.DataFrame:
    """All the cards out on each street. A second run-out comes only after the last choice."""
    first = tables["boards"].filter(pl.col("run") == 1, pl.col("street") != str(Street.PREFLOP))
    first = first.select("hand_id", pl.col("street").to_physical().cast(pl.Int64), board=card_bits(pl.col("cards")))
    return first.sort("hand_id", "street").with_columns(pl.col("board").cum_sum().over("hand_id"))


@kernel
def _situate(actions: Ints, history: BettingHistory, situations: Floats, may_raise: Ints) -> None:
    spent = 0
    for row in range(len(actions)):
        hand, players, button, fixed, street, seat, move, owed, pot, all_in = actions[row]
        if row == 0 or hand != actions[row - 1, 0]:
            habits.begin(history, players, button)
            spent = 0
        habits.start_street(history, street)
        copy_into(situations[row], habits.situation(history, seat, owed, pot))
        capped = fixed and history.raises + (street == PREFLOP) >= _CAP
        answerable = history.live & ~spent & ~(1 << seat) != 0
        may_raise[row] = move == RAISE or (answerable and not capped and not all_in)
        habits.record_move(history, seat, move)
        spent |= all_in << seat


@kernel
def choice_at(columns: Columns, row: int, model: Floats, biases: Floats) -> Choice:
    situation, street, owed = columns.situations[row], columns.street[row], columns.owed[row]
    return habits.choice_in(model, biases, situation, street, owed, columns.may_raise[row] > 0)


@kernel
def fill_prior(board: int, weights: Floats) -> Floats:
    """The range of a seat that leaves on this board, before its moves. With no board, it is by starting hand."""
    if board == 0:
        for grade in range(GRADES):
            weights[grade] = _COMBINATIONS[grade]
        return weights[:GRADES]
    unseen = 52 - count(board)
    for place in range(HOLDING_COUNT):
        weights[place] = 0.0 if HOLDINGS[place] & board else 2 / (unseen * (unseen - 1))
    return weights[:HOLDING_COUNT]
