"""What hold'em's formats share in making a transcript."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from logparse import segments
from logparse.format import Transcript, conform
from logparse.grammar import Lines
from logparse.holdem.transcript import HANDS, PLACE, SEATS, STEPS, UNREAD

LINE = ["source", "line"]


def steps(kind: int | pl.Expr, rows: pl.DataFrame, **constants: Any) -> pl.DataFrame:
    return conform(rows, STEPS, kind=kind, **constants)


def unread(rows: pl.DataFrame, message: str | pl.Expr | None = None, *, fatal: bool = True) -> pl.DataFrame:
    """A problem for each row. Without a `message`, the rows have their own."""
    return conform(rows, UNREAD, fatal=fatal, **({} if message is None else {"message": message}))


def unparsed(rejected: pl.DataFrame, lines: Lines[Any], *, fatal: bool = True) -> pl.DataFrame:
    """A problem, in the grammar's words, for each text that it has rejected."""
    return unread(segments.explained(rejected.with_columns(faulty=True), lines), fatal=fatal)


def beside(rows: pl.DataFrame, lines: Lines[Any], column: str, kind: Any) -> pl.DataFrame:
    """The rows with the fields of the record that `column` holds. They are null where it holds none."""
    found = lines.read(rows.select(text=column).drop_nulls().unique().with_columns(_text="text"))[kind]
    return rows.join(found, left_on=column, right_on="_text", how="left", maintain_order="left")


def transcript_of(
    hands: pl.DataFrame, seats: pl.DataFrame, played: pl.DataFrame, problems: Iterable[pl.DataFrame]
) -> Transcript:
    """Rows of other hands than those given are left out. Seats and steps are in order within each hand."""
    hands = conform(hands, HANDS, game=pl.col("hand"))
    frames = {
        "seats": conform(seats, SEATS),
        "steps": conform(played, STEPS),
        "unread": pl.concat([UNREAD.to_frame(), *problems]),
    }
    kept = {name: rows.join(hands, on=PLACE, how="semi", maintain_order="left") for name, rows in frames.items()}
    return {"hands": hands, **kept}
