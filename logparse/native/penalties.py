"""The `penalty` line of the `kibitz` format, which may follow a hand of any game."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from cardtable.games.penalties import Fault, Penalty
from cardtable.rules.events import Event
from logparse.formats import segments
from logparse.formats.interface import Transcript, conform, each
from logparse.games.penalties import FRAME
from logparse.grammar import REST, Lines, integer, one_of, record
from logparse.native.notation import HAND_LINE, Notation
from logparse.pipeline.problems import Cause, Diagnostics, grammar_cause


class PenaltyLine(NamedTuple):
    seat: int
    fault: Fault
    step: int
    reason: str


LINES = Lines[object](
    record(
        PenaltyLine,
        "penalty {!}{seat} {fault} step {step} {reason}",
        seat=integer("a seat", most_digits=2),
        fault=one_of({str(fault): fault for fault in Fault}),
        step=integer("a step", most_digits=9),
        reason=REST,
    ),
    resume=r"\S",
    respell=True,
)

_PENALTY_LINE = pl.col("text").str.contains(r"(?i)^\s*penalty\s")


def transcribe(notation: Notation, lines: pl.DataFrame, games: pl.DataFrame, diagnostics: Diagnostics) -> Transcript:
    """The game's own transcript, with the penalties beside it. One that cannot be read costs no hand."""
    if not lines.select(_PENALTY_LINE.any()).item():
        return notation.transcribe(lines, games, diagnostics)
    parsed = LINES.read(
        lines.with_columns(hand=segments.line_of_last(HAND_LINE).over("source", "game")).filter(_PENALTY_LINE)
    )
    diagnostics.report("warning", parsed.rejected, grammar_cause(LINES))
    rows = parsed[PenaltyLine].join(games, on=["source", "game"], maintain_order="left")
    placed = pl.col("hand").is_not_null() & (pl.col("seat") < pl.col("players").list.len())
    diagnostics.report(
        "warning", rows.filter(~placed), lambda _: Cause("a penalty must follow a hand, and name a seat in it")
    )
    rows = rows.filter(placed)
    rows = rows.with_columns(reason=pl.Series(map(_unquoted, rows["reason"]), dtype=pl.String))
    return {**notation.transcribe(lines.filter(~_PENALTY_LINE), games, diagnostics), "penalties": conform(rows, FRAME)}


def write(notation: Notation, hand: Sequence[Event]) -> list[str]:
    """The hand's lines, and then its penalties'."""
    penalties = each(Penalty, hand)
    played = [event for event in hand if not isinstance(event, Penalty)] if penalties else hand
    return [
        *map(notation.lines.show, notation.write(played)),
        *(LINES.show(PenaltyLine(one.seat, one.fault, one.step, json.dumps(one.reason))) for one in penalties),
    ]


def _unquoted(reason: str) -> str:
    """A JSON string, or else the text as it stands."""
    try:
        return str(json.loads(reason)).encode(errors="replace").decode() if reason.startswith('"') else reason
    except ValueError:
        return reason
