"""The chances that each move was taken or passed over. A column is null where a move was no such chance."""

import polars as pl

from cardtable.games.holdem.events import Act, Street
from logparse.tables import EventTables
from stats.games.holdem.measures import BIG_BLIND, BUTTON, CUTOFF, SMALL_BLIND
from stats.models.positions import SEAT

PREFLOP = ("vpip", "pfr", "limp", "three_bet", "fold_to_three_bet", "four_bet", "steal", "fold_to_steal")
FLOP = ("continuation_bet", "fold_to_continuation_bet")

_FOLDS, _CHECKS, _CALLS = (pl.col("kind") == int(kind) for kind in (Act.FOLD, Act.CHECK, Act.CALL))
_RAISES = pl.col("kind") >= int(Act.BET)


def moves_of(tables: EventTables, seats: pl.DataFrame) -> pl.DataFrame:
    """Each action, with its chances. `seats` gives each one's `position`."""
    moves = (
        tables["actions"]
        .lazy()
        .with_columns(pl.col("kind", "street").to_physical().cast(pl.Int8))
        .join(
            seats.lazy().select(*SEAT, "player", "game_id", "players", "position", "stack", "posted", "posted_all_in"),
            on=SEAT,
            maintain_order="left",
        )
        .with_columns(
            new_hand=pl.col("hand_id").ne_missing(pl.col("hand_id").shift()),
            new_round=pl.struct("hand_id", "street").rle_id().diff().fill_null(1) > 0,
            spent=pl.col("posted") + (pl.col("amount").cum_sum() - pl.col("amount")).over(SEAT),
            own_move=pl.int_range(pl.len()).over(*SEAT, "street"),
            checked=_CHECKS.first().over(*SEAT, "street"),
        )
        .with_columns(
            raises=_earlier(_RAISES, "new_round"),
            entered=_earlier(~_FOLDS, "new_round"),
            unable=pl.col("posted_all_in") + _earlier(_FOLDS | pl.col("all_in"), "new_hand"),
        )
    )
    preflop, flop = (pl.col("street") == int(street) for street in (Street.PREFLOP, Street.FLOP))
    raises = pl.col("raises")
    has_more = (pl.col("stack") - pl.col("spent") > pl.col("to_call")).fill_null(True) & ~pl.col("all_in")
    may_raise = _RAISES | (has_more & (pl.col("players") - pl.col("unable") > 1))
    unopened, position = preflop & (pl.col("entered") == 0), pl.col("position")
    moves = moves.with_columns(
        may_raise=may_raise,
        opener=pl.col("seat").filter(preflop, _RAISES).first().over("hand_id"),
        aggressor=pl.col("seat").filter(preflop, _RAISES).last().over("hand_id"),
        steal=pl.when(unopened, may_raise, position.is_in([CUTOFF, BUTTON, SMALL_BLIND])).then(_RAISES),
    )
    may_raise = pl.col("may_raise")
    moves = moves.with_columns(
        continuation_bet=pl.when(flop, raises == 0, pl.col("seat") == pl.col("aggressor"), may_raise).then(_RAISES)
    )
    stolen, continued = (pl.col(name).any().over("hand_id") for name in ("steal", "continuation_bet"))
    in_blind = position.is_in([SMALL_BLIND, BIG_BLIND])
    return moves.with_columns(
        vpip=pl.when(preflop).then(_CALLS | _RAISES),
        pfr=pl.when(preflop).then(_RAISES),
        limp=pl.when(unopened, pl.col("to_call") > 0).then(_CALLS),
        three_bet=pl.when(preflop, raises == 1, may_raise).then(_RAISES),
        fold_to_three_bet=pl.when(preflop, raises == 2, pl.col("seat") == pl.col("opener")).then(_FOLDS),
        four_bet=pl.when(preflop, raises == 2, may_raise).then(_RAISES),
        fold_to_steal=pl.when(preflop, stolen, pl.col("entered") == 1, in_blind).then(_FOLDS),
        fold_to_continuation_bet=pl.when(flop, continued, raises == 1).then(_FOLDS),
        check_raise=pl.when(~preflop, "checked", pl.col("own_move") == 1, may_raise).then(_RAISES),
        aggression=pl.when(~preflop, ~_CHECKS).then(_RAISES),
        aggression_factor=pl.when(~preflop, _RAISES | _CALLS).then(_RAISES),
        calls=~preflop & _CALLS,
        folded_preflop=preflop & _FOLDS,
    ).collect()


def _earlier(happened: pl.Expr, opens: str) -> pl.Expr:
    """How often it has happened in the rows before, since the last at which `opens` holds."""
    before = happened.cast(pl.Int32).cum_sum() - happened.cast(pl.Int32)
    return before - pl.when(opens).then(before).forward_fill()
