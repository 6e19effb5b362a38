"""Checking cribbage transcripts against the rules."""

from typing import Any

import numpy as np
import polars as pl

from cardtable.games.cribbage import GAME
from cardtable.games.cribbage.kernels import State
from cardtable.games.cribbage.rules import STANDARD
from cardtable.games.cribbage.table import new_state
from cardtable.runtime.records import RecordArray, Row
from logparse.formats.interface import PLACE, GameLog, Transcript
from logparse.games.cribbage import faults, records
from logparse.games.cribbage.auditor import audit
from logparse.games.cribbage.referee import referee
from logparse.games.cribbage.tabulate import tabulate
from logparse.games.cribbage.transcript import FRAMES
from logparse.games.kernel_records import columns_of, numbered, records_of, spans
from logparse.pipeline.problems import Cause, Diagnostics
from logparse.tables import EventTables

FRAGMENT = "a fragment of a hand"


def endless_state() -> State:
    """A state with no target in reach, since a log's own scores say when its game ends."""
    state = new_state(STANDARD)
    state["public"]["rules"]["target"] = np.iinfo(np.int64).max
    return state


def replay(transcript: Transcript, files: pl.Series, diagnostics: Diagnostics) -> EventTables:
    hands, steps, events = _refereed(_with_totals(transcript["hands"], transcript["steps"]), transcript["steps"])
    proved = pl.col("whole") * (1 - pl.col("on_trust"))
    unread = transcript["unread"].join(hands.select(*PLACE, "fault", whole=proved), on=PLACE, maintain_order="left")
    damaged = unread.filter(whole=0).unique(PLACE, keep="first", maintain_order=True)
    diagnostics.broken(damaged, lambda row: Cause(row["message"], row["column"]))
    hands = hands.join(damaged, on=PLACE, how="anti", maintain_order="left")

    impossible = hands.filter(pl.col("fault") != records.FINE)
    diagnostics.broken(impossible.hstack(steps.select("line", "seat")[impossible["fault_at"]]), faults.fault)
    hands = hands.filter(fault=records.FINE)
    fragments = hands.filter(whole=0)
    diagnostics.skip(fragments, FRAGMENT)
    diagnostics.report("warning", fragments.with_columns(line="hand"), faults.fragment)
    diagnostics.report(
        "warning",
        unread.filter(whole=1),
        lambda row: Cause(f"{row['message']}; the cards are whole without this line", row["column"]),
    )
    faults.warn(hands.filter(pl.col("last_event") > pl.col("first_event")), steps, events, diagnostics)

    hands = hands.filter(whole=1)
    diagnostics.count("read", hands)
    hands = numbered(hands)
    return tabulate(hands, events, files)


def _with_totals(hands: pl.DataFrame, steps: pl.DataFrame) -> pl.DataFrame:
    """The hands with the scores that they start from. Where a log does not give those, the game's cards do."""
    if not hands.select((pl.col("total_0").is_null() & pl.col("dealer").is_not_null()).any()).item():
        return hands
    results = _refereed(hands, steps)[2].filter(kind=records.RESULT)
    for seat, name in enumerate(("total_0", "total_1")):
        own = results.filter(seat=seat)
        hands = hands.with_columns(
            points=pl.zeros(len(hands), pl.Int32, eager=True).scatter(own["hand_index"], own["points"])
        )
        before = (pl.col("points").cum_sum() - pl.col("points")).over("source", "game")
        hands = hands.with_columns(pl.col(name).fill_null(before)).drop("points")
    return hands


def _refereed(hands: pl.DataFrame, steps: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The hands and the steps with what was found, and the events. A hand's `hand_index` is its row as it came."""
    rule_sets = {name: GAME.rules(name) for name in hands["rules"].unique()}
    options: dict[str, Any] = {
        option: pl.col("rules")
        .cast(pl.String)
        .replace_strict({name: int(getattr(rules, option)) for name, rules in rule_sets.items()}, return_dtype=pl.Int32)
        for option in ("target", "pegging", "whole_deals")
    }
    hands = hands.join(spans(steps), on=PLACE, how="left", maintain_order="left").with_columns(
        pl.col("first", "last").fill_null(0), hand_index=pl.int_range(pl.len()), **options
    )
    hand_records, step_records = (
        records_of(hands, records.Hand, records.HAND_GIVEN),
        records_of(steps, records.Step, records.STEP_GIVEN),
    )
    events = records.EventRecord.array(len(hands) * records.MOST_EVENTS)
    events = events[: referee(hand_records, step_records, events, endless_state())]
    audit(hand_records, step_records, events)
    found = _frame(hand_records).select(pl.exclude(hands.columns))
    return hands.hstack(found), steps.select(PLACE).hstack(_frame(step_records)), _frame(events)


def _frame(filled: RecordArray[Row]) -> pl.DataFrame:
    return pl.DataFrame(columns_of(filled, filled.dtype.names or ()))


LOG = GameLog(FRAMES, replay, seconds_a_hand=0.1, counts={"seat": 2, "dealer": 2, "card": 52})
