"""Checking hold'em transcripts against the rules."""

import numpy as np
import polars as pl

from cardtable.games.holdem.betting import Public
from cardtable.games.holdem.events import Limit
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.runtime.records import Ints, RecordArray
from logparse.formats.interface import PLACE, GameLog, Transcript
from logparse.games.holdem import faults, records, views
from logparse.games.holdem.accounts import namesakes, told_apart, usual_names
from logparse.games.holdem.referee import referee
from logparse.games.holdem.tabulate import tabulate
from logparse.games.holdem.transcript import CASH_OUT, FRAMES
from logparse.games.holdem.views import IDENTITY
from logparse.games.kernel_records import columns_of, records_of
from logparse.pipeline.problems import Diagnostics
from logparse.tables import EventTables

_FOUND = ("button", "small_blind", "big_blind", "total", "taken", "cards")
_COUNTS = {"seat": MOST_PLAYERS + 1, "limit": len(Limit), "kind": CASH_OUT + 1}  # a seat too many is the log's fault


def replay(transcript: Transcript, files: pl.Series, diagnostics: Diagnostics) -> EventTables:
    hands = transcript["hands"].with_columns(index=pl.int_range(pl.len(), dtype=pl.Int32))
    seats, steps = (_in_order(transcript[name], hands) for name in ("seats", "steps"))
    hands = hands.with_columns(**_spans(seats, len(hands), "first_seat", "players"))
    hands = hands.with_columns(**_spans(steps, len(hands), "first_step", "steps"))
    unread = pl.concat([transcript["unread"], _unseatable(hands)], how="diagonal_relaxed")
    refused = pl.col("index").is_in(hands.join(unread.filter("fatal"), on=PLACE, how="semi")["index"].implode())
    nothing = {name: pl.lit(0, pl.Int64) for name in ("what", "said", "due")}
    faults.report(hands.filter(refused).with_columns(line="hand", **nothing), unread, diagnostics)
    hands = hands.filter(~refused)

    found, seats, steps = _refereed(hands, seats, steps)
    hands = hands.with_columns(columns_of(found, _FOUND))
    failed, odd = (_remarked(hands, found[name], seats, steps) for name in ("fault", "oddity"))
    undecided = pl.col("what") == records.UNKNOWN_WINNER
    diagnostics.skip(failed.filter(undecided), "a showdown whose winner is not logged")
    faults.report(failed.filter(~undecided), unread, diagnostics)

    hands, seats = views.merge(hands.filter(found["fault"]["what"] == records.FINE), seats, diagnostics)
    faults.warn(odd.join(hands, on="index", how="semi"), unread.join(hands, on=PLACE, how="semi"), diagnostics)
    faults.warn_of_stacks(hands, seats, diagnostics)
    diagnostics.count("read", hands)
    return tabulate(hands, seats, steps, files)


def _in_order(rows: pl.DataFrame, hands: pl.DataFrame) -> pl.DataFrame:
    """The rows with their hand's `index`, and sorted by it."""
    rows = rows.join(hands.select(*PLACE, "index"), on=PLACE, maintain_order="left")
    return rows if rows["index"].is_sorted() else rows.sort("index", maintain_order=True)


def _spans(rows: pl.DataFrame, hands: int, first: str, length: str) -> dict[str, Ints]:
    lengths = np.bincount(rows["index"].to_numpy(), minlength=hands)
    return {first: np.cumsum(lengths) - lengths, length: lengths}


def _unseatable(hands: pl.DataFrame) -> pl.DataFrame:
    message = pl.format(f"a hand is for 2 to {MOST_PLAYERS} players, and this has {{}}", "players")
    unseatable = hands.filter(~pl.col("players").is_between(1, MOST_PLAYERS))
    return unseatable.select(*PLACE, line=pl.coalesce("end_line", "hand"), message=message, fatal=pl.col("hand") >= 0)


def _refereed(
    hands: pl.DataFrame, seats: pl.DataFrame, steps: pl.DataFrame
) -> tuple[RecordArray[records.Hand], pl.DataFrame, pl.DataFrame]:
    """The hands' records, and the other two frames with what the referee found."""
    hands = hands.with_columns(
        pl.col("terse", "unpaid", "before_rake").fill_null(False),
        nets=seats["net"].is_not_null().gather(hands["first_seat"]),
    )
    # A payment to the room for cashing out is negative, so -1 cannot stand for none.
    amounts = pl.when(pl.col("kind") == CASH_OUT).then(pl.col("amount").fill_null(0)).otherwise("amount")
    found = records_of(hands, records.Hand, records.HAND_GIVEN)
    sat = records_of(seats, records.Seat, records.SEAT_GIVEN)
    made = records_of(steps.with_columns(amount=amounts), records.Step, records.STEP_GIVEN)
    referee(found, sat, made, Public.zeros(), records.Notes.zeros(), np.zeros(MOST_PLAYERS, np.int64))
    return (
        found,
        seats.drop("cards").with_columns(columns_of(sat, ("stack", *records.SEAT_FOUND))),
        steps.with_columns(columns_of(made, records.STEP_FOUND)),
    )


def _remarked(
    hands: pl.DataFrame, remarks: RecordArray[records.Remark], seats: pl.DataFrame, steps: pl.DataFrame
) -> pl.DataFrame:
    """The hands that have a remark, with its fields and the `line` and `player` that it is about."""
    hands = hands.with_columns(columns_of(remarks, remarks.dtype.names or ()))
    hands = hands.filter(pl.col("what") != records.FINE)
    step = hands.select(pl.when(pl.col("at") >= 0).then(pl.col("first_step") + pl.col("at"))).to_series()
    seat = hands.select(pl.when(pl.col("seat") >= 0).then(pl.col("first_seat") + pl.col("seat"))).to_series()
    return hands.with_columns(
        line=pl.coalesce(steps["line"].gather(step), seats["line"].gather(seat), "end_line", "hand"),
        player=seats["player"].gather(seat),
    )


LOG = GameLog(FRAMES, replay, IDENTITY, usual_names, namesakes, told_apart, seconds_a_hand=0.045, counts=_COUNTS)
