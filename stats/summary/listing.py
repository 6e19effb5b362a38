"""Hands as rows: for lists of them, for each player's best and worst, and for sums of money."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import polars as pl

from cardtable.runtime.errors import unknown
from logparse.tables import EventTables
from stats.models.positions import SEAT
from stats.summary.analysis import ANALYSES

SortKey: TypeAlias = Literal["result", "cost", "pot", "time"]
Grouping: TypeAlias = Literal["session", "day", "stake", "tournament"]
GROUPINGS: tuple[Grouping, ...] = get_args(Grouping)

SESSION_BREAK = 3600  # seconds without a hand that end a session
_SPELL = 900  # seconds whose hands are summed together. It divides a day, and is shorter than a break


def seat_rows(game: str, tables: EventTables) -> pl.DataFrame:
    """A row for each seat: its `player` and `result`, and its hand's `file`, `line`, `time` and `players`.

    A game for money adds the `unit`, `stake`, `pot`, `tournament`, `place` and `prize`, and the result and the pot
    `_in_blinds`.
    """
    seats = tables["seats"].select(*SEAT, pl.col("player").cast(pl.String), hero=_is_hero(tables))
    rows = seats.join(tables["deals"].select("hand_id", pl.col("file").cast(pl.String), "line", "time"), on="hand_id")
    results = ANALYSES[game].results
    rows = (
        rows.join(results(tables), on=SEAT, how="left") if results else rows.with_columns(result=pl.lit(None, pl.Int64))
    )
    return rows.sort(SEAT)


def _is_hero(tables: EventTables) -> pl.Expr:
    seen = pl.col("seen_dealt")
    return seen & (seen.sum().over("hand_id") == 1) if "seen_dealt" in tables["seats"] else pl.lit(False)


def hand_rows(seats: pl.DataFrame, players: Sequence[str]) -> pl.DataFrame:
    """A row for each hand, from the seat of one of the `players`, or else of the logs' owner, or else of its winner."""
    seats = seats.join(seats.group_by("hand_id").agg(players="player"), on="hand_id")
    preferred = pl.col("player").is_in(list(players)), "hero", "result"
    first = seats.sort(preferred, descending=True, nulls_last=True, maintain_order=True)
    return first.unique("hand_id", keep="first").sort("hand_id").drop("hero")


def in_order(hands: pl.DataFrame, key: str, reverse: bool = False) -> pl.DataFrame:
    """The hands from the largest or latest down. Money of several kinds is compared in big blinds."""
    if key not in get_args(SortKey):
        raise unknown("order", key, get_args(SortKey))
    if f"{key}_in_blinds" in hands and hands["unit"].drop_nulls().n_unique() > 1:
        by = pl.coalesce(f"{key}_in_blinds", pl.col(key).cast(pl.Float64))
    else:
        by = pl.col(key) if key in hands else pl.col("result") * None
    return hands.sort(by, descending=not reverse, nulls_last=True, maintain_order=True)


@dataclass(frozen=True)
class Takings:
    """Money won and lost, summed over short spells so that batches can be joined."""

    spells: pl.DataFrame

    @classmethod
    def of(cls, seats: pl.DataFrame) -> "Takings":
        keys = "player", "unit", "stake", "tournament", (pl.col("time") // _SPELL).alias("spell")
        times = {"start": pl.min("time"), "end": pl.max("time")}
        return cls(seats.group_by(keys).agg(pl.max("place", "prize"), **times, hands=pl.len(), net=pl.sum("result")))

    def by(self, grouping: Grouping, players: Sequence[str]) -> pl.DataFrame:
        """A row for each player, unit and level: its `hands` and `net`, and a tournament's `place` and `prize`.

        A tournament's chips are no money, so they are in none of the other groupings. Times are in UTC.
        """
        rows = self.spells.filter(pl.col("player").is_in(list(players))).sort("player", "start", "stake")
        rows = rows.filter(pl.col("tournament").is_not_null() == (grouping == "tournament"))
        start, level = pl.col("start"), pl.col(grouping)
        if grouping == "session":
            opens = (start - pl.col("end").cum_max().shift() > SESSION_BREAK).fill_null(True)
            rows = rows.drop_nulls("start").with_columns(begun=pl.when(opens).then(start).forward_fill().over("player"))
            level = pl.from_epoch("begun").dt.strftime("%Y-%m-%d %H:%M")
        elif grouping == "day":
            rows, level = rows.drop_nulls("start"), pl.from_epoch("start").dt.strftime("%Y-%m-%d")
        sums = [pl.sum("hands", "net"), *[pl.max("place", "prize")] * (grouping == "tournament")]
        return rows.group_by("player", level.alias("level"), "unit", maintain_order=True).agg(sums)
