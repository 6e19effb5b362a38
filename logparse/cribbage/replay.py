"""Checking cribbage transcripts against the rules."""

from typing import Any

import numpy as np
import polars as pl

from cardtable.games.cribbage import GAME
from cardtable.games.cribbage.rules import STANDARD
from cardtable.games.cribbage.table import new_state
from cardtable.games.jit import Record
from logparse.cribbage import records, remarks, transcript
from logparse.cribbage.auditor import audit
from logparse.cribbage.referee import referee
from logparse.cribbage.tabulate import tabulate
from logparse.format import Transcript
from logparse.problems import Cause, Findings
from logparse.tables import Tables, numbers

_PLACE = ["source", "hand"]
FRAGMENT = "a fragment of a hand"


def endless_state() -> Record:
    """A log's own scores say when its game ends, so its hands are replayed with no target in reach."""
    state = new_state(STANDARD)
    state["public"]["rules"]["target"] = np.iinfo(np.int64).max
    return state


def replay(said: Transcript, files: pl.Series, findings: Findings) -> Tables:
    hands, steps, events = _refereed(said["hands"], said["steps"])
    unread = said["unread"].join(hands.select(*_PLACE, "whole", "fault"), on=_PLACE, maintain_order="left")
    damaged = unread.filter(whole=0).unique(_PLACE, keep="first", maintain_order=True)
    findings.broken(damaged, lambda row: Cause(row["message"], row["column"]))
    hands = hands.join(damaged, on=_PLACE, how="anti", maintain_order="left")

    impossible = hands.filter(pl.col("fault") != records.FINE)
    findings.broken(impossible.hstack(steps.select("line", "seat")[impossible["fault_at"]]), remarks.fault)
    hands = hands.filter(fault=records.FINE)
    fragments = hands.filter(whole=0)
    findings.skip(fragments, FRAGMENT)
    findings.report("warning", fragments.with_columns(line="hand"), remarks.fragment)
    findings.report(
        "warning",
        unread.filter(whole=1),
        lambda row: Cause(f"{row['message']}; the cards are whole without this line", row["column"]),
    )
    _warn(hands.filter(pl.col("last_event") > pl.col("first_event")), steps, events, findings)

    hands = hands.filter(whole=1)
    findings.count("read", hands)
    hands = hands.with_columns(hand_id=pl.int_range(pl.len()), game_id=pl.struct("source", "game").rle_id())
    return tabulate(hands, events, files)


def _refereed(hands: pl.DataFrame, steps: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Both frames with what was found, and the events. A hand's `hand_index` is its row as it came."""
    spans = steps.with_row_index().group_by(_PLACE).agg(first=pl.col("index").min(), last=pl.col("index").max() + 1)
    rule_sets = {name: GAME.rules(name) for name in hands["rules"].unique()}
    options: dict[str, Any] = {
        option: pl.col("rules")
        .cast(pl.String)
        .replace_strict({name: int(getattr(rules, option)) for name, rules in rule_sets.items()}, return_dtype=pl.Int32)
        for option in ("target", "pegging")
    }
    hands = hands.join(spans, on=_PLACE, how="left", maintain_order="left").with_columns(
        pl.col("first", "last").fill_null(0), hand_index=pl.int_range(pl.len()), **options
    )
    hand_records, step_records = _records(hands, records.HAND), _records(steps, records.STEP)
    events = np.zeros(len(hands) * records.MOST_EVENTS, records.EVENT)
    events = events[: referee(hand_records, step_records, events, endless_state())]
    audit(hand_records, step_records, events)
    found = _frame(hand_records).select(pl.exclude(hands.columns))
    return hands.hstack(found), steps.select(_PLACE).hstack(_frame(step_records)), _frame(events)


def _records(rows: pl.DataFrame, dtype: np.dtype[np.void]) -> Record:
    filled = np.zeros(len(rows), dtype)
    for name in set(dtype.names or ()) & set(rows.columns):
        filled[name] = numbers(rows[name])
    return filled


def _frame(filled: Record) -> pl.DataFrame:
    return pl.DataFrame({name: np.ascontiguousarray(filled[name]) for name in filled.dtype.names})


def _warn(hands: pl.DataFrame, steps: pl.DataFrame, events: pl.DataFrame, findings: Findings) -> None:
    """Fragments are audited too, as far as they go: an unfinished program's scorer needs it most."""
    facts = hands.select(*_PLACE, "hand_index", "whole", "last_action", "target")
    wrong = (pl.col("kind") == transcript.CLAIM) & (pl.col("verdict") != records.RIGHT)
    noted = steps.filter(wrong | (pl.col("oddities") != 0)).join(facts, on=_PLACE, maintain_order="left")
    findings.report(
        "warning", noted.filter(pl.col("oddities") != 0, pl.col("verdict") != records.TWICE), remarks.oddity
    )

    # The claims at the end of a fragment may be for what it lacks.
    beyond = (pl.col("whole") == 0) & (pl.col("action") == pl.col("last_action"))
    claims = noted.filter(wrong, ~beyond | (pl.col("verdict") != records.UNMATCHED))
    awards = events.select(pl.all().name.prefix("due_"))[claims["award"]]
    findings.report("warning", claims.hstack(awards), remarks.wrong_claim)
    unclaimed = events.filter(pl.col("unclaimed") > 0).join(facts, on="hand_index", maintain_order="left")
    findings.report("warning", unclaimed, remarks.unclaimed)

    ended = hands.filter(pl.col("ends_at") >= 0, whole=1)
    findings.report("warning", ended.hstack(events.select("line", "seat")[ended["ends_at"]]), remarks.unnoticed_end)
    follows = pl.all_horizontal(pl.col("source", "game") == pl.col("source", "game").shift())
    follows &= (pl.col("hand_index").diff() == 1) & (pl.col("whole").shift() == 1)
    hands = hands.with_columns(line="hand", before_0=pl.col("end_0").shift(), before_1=pl.col("end_1").shift())
    moved = (pl.col("before_0") != pl.col("total_0")) | (pl.col("before_1") != pl.col("total_1"))
    findings.report("warning", hands.filter(follows & moved), remarks.broken_totals)
