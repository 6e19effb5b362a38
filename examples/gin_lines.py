"""A log with a line for each move: `kibitz stats examples/gin_night.txt --plugin examples/gin_lines.py`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from logparse.grammar import Lines, integer, one_of, record
from logparse.plugins import CARD, Card
from logparse.plugins.transcripts import (
    Diagnostics,
    Format,
    FormatEntry,
    LogText,
    Transcript,
    conform,
    gin,
    lines_of,
    players_of,
    search,
    segments,
)


class Deal(NamedTuple):
    seat: int
    cards: list[Card]


class Move(NamedTuple):
    seat: int
    kind: int
    card: Card | None = None
    number: int | None = None


SEAT = one_of({"North": 0, "South": 1})
VERBS = {"turns up": gin.TURN_UP, "declines": gin.DECLINE, "draws": gin.DRAW, "discards": gin.DISCARD}
ENDING, POINTS = one_of({"knock": 0, "gin": 1}), integer("points", most_digits=3)
LINES = Lines[object](
    record(Deal, "{seat} holds {cards}", seat=SEAT, cards=CARD.sep_by(" ", 1)),
    record(Move, "{seat} {kind} {card}", seat=SEAT, kind=one_of(VERBS), card=CARD),
    record(Move, "{seat} {kind}", seat=SEAT, kind=one_of({"starts": gin.START})),
    record(Move, "{seat} {kind} {number}", seat=SEAT, kind=one_of({"calls": gin.CALL}), number=ENDING),
    record(Move, "{seat} {kind} {number}", seat=SEAT, kind=one_of({"scores": gin.AWARD}), number=POINTS),
)


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    parsed = LINES.read(lines_of(logs))
    # A hand's lines come in stages, so a new one shows even when its first line is damaged.
    outline = segments.outline(parsed, {Deal: pl.col("seat"), Move: 2 + (pl.col("kind") == gin.AWARD)})
    steps = gin.in_order([gin.steps(gin.DEAL, parsed[Deal]), gin.steps(pl.col("kind"), parsed[Move])])
    unread = segments.explained(segments.place_rejected(parsed.rejected.with_columns(faulty=True), outline, 3), LINES)
    segments.report_between_hands(unread, pl.lit(False), diagnostics)
    hands = outline.unique(["source", "hand"], maintain_order=True)
    return {
        "gin": {
            "hands": conform(hands, gin.HANDS, game=1, rules="eaai", **players_of(logs)),
            "steps": conform(segments.placed(steps.drop("hand"), outline), gin.STEPS),
            "unread": conform(unread.drop_nulls("hand"), gin.UNREAD),
        }
    }


FORMAT = FormatEntry.of(
    Format("gin-lines", "A line for each move", {"gin": "eaai"}, transcribe, grammars=lambda _: [LINES]),
    search("^North holds "),
)
