"""The referee's faults in plain words, each put on the line that is to blame."""

from typing import Any

import polars as pl

from cardtable.games.gin import kernels
from cardtable.rules.cards import CARDS
from logparse.formats.interface import PLACE
from logparse.games.gin import records, transcript
from logparse.pipeline.problems import Cause, Diagnostics

_MESSAGES = {
    records.NOT_TEN: "a deal must be ten different cards",
    records.CARD_TWICE: "the {card} is already in play",
    records.NOT_HELD: "player {seat} does not hold the {card}",
    records.NOT_UPCARD: "the {card} is not the card on top of the pile",
    records.MUST_DRAW: "both players declined the {card}, so the draw must be from the stock",
    records.MUST_KEEP: "the {card} may not be discarded on the turn it was drawn",
    records.WRONG_CARDS: "these are not the ten cards that player {seat} holds after the moves so far",
    records.TOO_MUCH_DEADWOOD: "a knock with {deadwood} deadwood is over the limit of {knock_limit}",
    records.NOT_GIN: "this is not gin: the hand has {deadwood} deadwood",
    records.NOT_A_MELD: "one of these groups is neither a set nor a run that the rules allow",
    records.NO_LAYOFF: "the {card} cannot be laid off here",
    records.STOCK_REMAINS: "the hand is stopped, though the stock has not run out",
}
_NEXT_MOVES = {
    kernels.OFFERING: "player {mover} to take or decline the first upcard",
    kernels.DRAWING: "player {mover} to draw",
    kernels.DISCARDING: "player {mover} to discard",
    kernels.KNOCKING: "a knock or the next draw",
    kernels.SCORED: "the hand to end, as the stock has run out",
}


def report(failed: pl.DataFrame, unread: pl.DataFrame, diagnostics: Diagnostics) -> None:
    """One error for each failed hand, whose row holds the referee's findings and the step at fault.

    A faulty line before that step is the likelier cause. So is another program's line, if a step is missing.
    """
    unread = unread.select(*PLACE, "faulty", "column", "message", unread_line="line")
    missing = pl.col("fault").is_in([records.MISSING, records.UNFINISHED])
    after = pl.col("unread_line") > pl.col("line")
    just_before = (pl.col("unread_line") > pl.col("previous_line")) | (pl.col("stage") == records.DEALING)
    unfinished = pl.col("fault") == records.UNFINISHED
    dealing = missing & (pl.col("stage") == records.DEALING)  # a deal's steps need not be in the order of its lines
    to_blame = (
        pl.when("faulty").then(~after | unfinished | dealing).otherwise(missing & (after == unfinished) & just_before)
    )
    blamed = (
        failed.join(unread, on=PLACE)
        .filter(to_blame)
        .sort(~pl.col("faulty"), "unread_line")
        .unique(PLACE, keep="first")
        .select(unread.columns)
    )
    failed = failed.join(blamed, on=PLACE, how="left", maintain_order="left")
    diagnostics.count("broken", failed)
    at_fault = {"line": pl.coalesce("unread_line", "line"), "source": pl.coalesce("line_source", "source")}
    diagnostics.report("error", failed.with_columns(**at_fault), _describe)


def _describe(row: dict[str, Any]) -> Cause:
    if row["faulty"]:
        return Cause(row["message"], row["column"])
    if row["unread_line"] is not None:
        return Cause(f"expected {_awaited(row)}, found a line that is not part of the format")
    if row["fault"] == records.UNFINISHED:
        return Cause(f"the hand that starts on line {row['hand']} stops here: expected {_awaited(row)}")
    if row["fault"] == records.MISSING:
        return Cause(f"this cannot come next: expected {_awaited(row)}")
    if row["fault_card"] >= len(CARDS):  # cards are added up into sets, so one that is listed twice carries over
        return Cause("a card is listed twice")
    card = row["fault_card"] if row["fault_card"] >= 0 else None
    return Cause(_MESSAGES[row["fault"]].format_map(row | {"card": "{card}"}), card=card)


def _awaited(row: dict[str, Any]) -> str:
    if row["stage"] == records.DEALING:
        undealt = [seat for seat in range(2) if not row["seats_dealt"] >> seat & 1]
        if undealt:
            return f"player {undealt[0]}'s deal"
        return "who starts" if row["starter"] < 0 else "the first upcard"
    if row["stage"] == records.PLAYING:
        return _NEXT_MOVES[row["phase"]].format_map(row)
    if row["stage"] == records.CLOSED:
        return "a new deal"
    unaccounted = row["kind"] == transcript.SHOW_DEADWOOD and row["fault"] == records.MISSING
    return "a meld or layoff for each card that is not deadwood" if unaccounted else "the hand's score"


def warn(steps: pl.DataFrame, passed_over: pl.DataFrame, diagnostics: Diagnostics) -> None:
    kind, number = pl.col("kind"), pl.col("number")
    not_due = pl.col("seat").ne_missing(pl.col("due_winner")) | (number != pl.col("due_points"))
    diagnostics.report(
        "warning", steps.filter(kind == transcript.AWARD, pl.col("due_winner") >= 0, not_due), _describe_award
    )
    diagnostics.report(
        "warning",
        steps.filter(kind == transcript.SHOW_DEADWOOD, number != pl.col("value")),
        lambda row: Cause(f"these cards make {row['value']} deadwood, not {row['number']}"),
    )
    diagnostics.report(
        "warning",
        passed_over,
        lambda row: Cause(f"{row['message']}; the hand is whole without this line", row["column"]),
    )


def _describe_award(row: dict[str, Any]) -> Cause:
    logged = "nobody scores" if row["seat"] is None else f"player {row['seat']} scores {row['number']}"
    due = f"the cards give player {row['due_winner']} {row['due_points']}"
    return Cause(f"{logged}, where {due} (poor melds, or a scorer's slip); the logged points count")
