"""Checking gin transcripts against the rules."""

import numpy as np
import polars as pl

from cardtable.games.gin import GAME, kernels
from cardtable.games.gin.table import new_state
from logparse.formats.interface import PLACE, GameLog, Transcript
from logparse.games.gin import faults, records
from logparse.games.gin.referee import referee
from logparse.games.gin.tabulate import tabulate
from logparse.games.gin.transcript import FRAMES, NOT_EVENTS
from logparse.games.kernel_records import columns_of, numbered, records_of, spans
from logparse.pipeline.problems import Diagnostics
from logparse.tables import EventTables

_FOUND = [name for name in records.Hand.dtype.names or () if name not in ("rules", "loose")]


def replay(transcript: Transcript, files: pl.Series, diagnostics: Diagnostics) -> EventTables:
    hands, steps = _refereed(transcript["hands"], transcript["steps"])
    failed, hands = hands.filter(pl.col("fault") != records.FINE), hands.filter(fault=records.FINE)
    at_fault = steps.select(pl.col("line", "line_source", "kind", "seat").gather(failed["fault_at"]))
    previous = steps["line"].gather((failed["fault_at"] - 1).clip(0)).alias("previous_line")
    faults.report(failed.with_columns(*at_fault, previous), transcript["unread"], diagnostics)
    diagnostics.count("read", hands)

    hands = numbered(hands)
    facts = hands.select(*PLACE, "hand_id", "ending", "caller", "deadwood", "due_winner", "due_points")
    steps = steps.join(facts, on=PLACE, maintain_order="left")
    steps = steps.with_columns(step=_event_number(), source=pl.coalesce("line_source", "source"))
    faults.warn(steps, transcript["unread"].filter("faulty").join(hands, on=PLACE, how="semi"), diagnostics)
    return tabulate(hands, steps, files)


def _event_number() -> pl.Expr:
    """Each step's place among its hand's events, as a table would number them: the deal is 0."""
    is_event = (~pl.col("kind").is_in(NOT_EVENTS)).cast(pl.Int32)
    opens = pl.col("hand_id").ne_missing(pl.col("hand_id").shift())
    return is_event.cum_sum() - pl.when(opens).then(is_event.cum_sum() - is_event).forward_fill()


def _refereed(hands: pl.DataFrame, steps: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The hands and the steps, with what the referee found."""
    hands = hands.join(spans(steps), on=PLACE, maintain_order="left")
    names = hands["rules"].unique().to_list()
    states = kernels.State.array_of([new_state(GAME.rules(name)) for name in names])

    found = records.Hand.array(len(hands))
    found["first"], found["last"] = hands["first"], hands["last"]
    found["rules"] = hands["rules"].cast(pl.Enum(names)).to_physical()
    # Our own limit on turns is no rule of other engines: a hand may stop there, but need not.
    found["most_turns"] = states["public"]["rules"]["most_turns"][found["rules"]]
    states["public"]["rules"]["most_turns"] = np.iinfo(np.int64).max
    moves = records_of(steps, records.Step, records.STEP_GIVEN)
    referee(found, moves, states)
    return (
        hands.with_columns(columns_of(found, _FOUND)),
        steps.with_columns(columns_of(moves, ("turn", "value"))),
    )


LOG = GameLog(FRAMES, replay, seconds_a_hand=0.025, counts={"seat": 2, "card": 52})
