"""Checking gin transcripts against the rules."""

from typing import Any

import numpy as np
import polars as pl

from cardtable.games.gin import GAME, kernels
from cardtable.games.gin.table import new_state
from logparse.format import Transcript
from logparse.gin import faults, referee
from logparse.gin.tabulate import tabulate
from logparse.gin.transcript import AWARD, NOT_EVENTS, SHOW_DEADWOOD
from logparse.problems import Cause, Findings
from logparse.tables import Tables, numbers

_PLACE = ["source", "hand"]
_FOUND = [name for name in referee.HAND.names or () if name not in ("rules", "loose")]


def replay(transcript: Transcript, files: pl.Series, findings: Findings) -> Tables:
    hands, steps = _refereed(transcript["hands"], transcript["steps"])
    failed, hands = (
        hands.filter(pl.col("fault") != referee.FINE),
        hands.filter(pl.col("fault") == referee.FINE),
    )
    at_fault = steps.select(pl.col("line", "line_source", "kind", "seat").gather(failed["fault_at"]))
    previous = steps["line"].gather((failed["fault_at"] - 1).clip(0)).alias("previous_line")
    faults.report(failed.with_columns(*at_fault, previous), transcript["unread"], findings)
    findings.count("read", hands)

    hands = hands.with_columns(hand_id=pl.int_range(pl.len()), game_id=pl.struct("source", "game").rle_id())
    facts = hands.select(*_PLACE, "hand_id", "ending", "caller", "deadwood", "due_winner", "due_points")
    steps = steps.join(facts, on=_PLACE, maintain_order="left")
    steps = steps.with_columns(step=_event_number(), source=pl.coalesce("line_source", "source"))
    _warn(steps, transcript["unread"].filter("faulty").join(hands, on=_PLACE, how="semi"), findings)
    return tabulate(hands, steps, files)


def _event_number() -> pl.Expr:
    """Each step's place among its hand's events, as a table would number them: the deal is 0."""
    is_event = (~pl.col("kind").is_in(NOT_EVENTS)).cast(pl.Int32)
    opens = pl.col("hand_id").ne_missing(pl.col("hand_id").shift())
    return is_event.cum_sum() - pl.when(opens).then(is_event.cum_sum() - is_event).forward_fill()


def _refereed(hands: pl.DataFrame, steps: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Both frames, with what the referee found."""
    spans = steps.with_row_index().group_by(_PLACE).agg(first=pl.col("index").min(), last=pl.col("index").max() + 1)
    hands = hands.join(spans, on=_PLACE, maintain_order="left")
    names = hands["rules"].unique().to_list()
    states = np.array([new_state(GAME.rules(name)) for name in names], kernels.STATE)

    records = np.zeros(len(hands), referee.HAND)
    records["first"], records["last"] = hands["first"], hands["last"]
    records["rules"] = hands["rules"].cast(pl.Enum(names)).to_physical()
    # Our own limit on turns is no rule of other engines: a hand may stop there, but need not.
    records["most_turns"] = states["public"]["rules"]["most_turns"][records["rules"]]
    states["public"]["rules"]["most_turns"] = np.iinfo(np.int64).max
    moves = np.zeros(len(steps), referee.STEP)
    for name in ("kind", "seat", "card", "cards", "number"):
        moves[name] = numbers(steps[name])
    referee.referee(records, moves, states)
    return (
        hands.with_columns(pl.Series(name, records[name]) for name in _FOUND),
        steps.with_columns(pl.Series(name, moves[name]) for name in ("turn", "value")),
    )


def _warn(steps: pl.DataFrame, passed_over: pl.DataFrame, findings: Findings) -> None:
    kind, number = pl.col("kind"), pl.col("number")
    not_due = pl.col("seat").ne_missing(pl.col("due_winner")) | (number != pl.col("due_points"))
    findings.report("warning", steps.filter(kind == AWARD, pl.col("due_winner") >= 0, not_due), _describe_award)
    findings.report(
        "warning",
        steps.filter(kind == SHOW_DEADWOOD, number != pl.col("value")),
        lambda row: Cause(f"these cards make {row['value']} deadwood, not {row['number']}"),
    )
    findings.report(
        "warning",
        passed_over,
        lambda row: Cause(f"{row['message']}; the hand is whole without this line", row["column"]),
    )


def _describe_award(row: dict[str, Any]) -> Cause:
    logged = "nobody scores" if row["seat"] is None else f"player {row['seat']} scores {row['number']}"
    due = f"the cards give player {row['due_winner']} {row['due_points']}"
    return Cause(f"{logged}, where {due} (poor melds, or a scorer's slip); the logged points count")
