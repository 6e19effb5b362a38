"""Grouping a log's lines into hands, for formats in which a hand spans many lines."""

from collections.abc import Mapping
from typing import Literal

import polars as pl

from logparse.formats.interface import LINE
from logparse.grammar import Lines, ParsedLines
from logparse.pipeline.problems import MOST_DESCRIBED, Cause, Diagnostics


def outline(parsed: ParsedLines, stages: Mapping[type, int | pl.Expr]) -> pl.DataFrame:
    """The `source`, `line`, `stage` and `hand` of each record, in order.

    A hand goes through its stages in order, from a single line of stage 0. So a new hand shows even when its
    first line is damaged, and the damage does not spread to the hand before.
    """
    records = pl.concat(
        parsed[kind].with_columns(stage=stage).select(*LINE, pl.col("stage").cast(pl.Int8))
        for kind, stage in stages.items()
    ).sort(LINE)
    stage, before = pl.col("stage"), pl.col("stage").shift()
    opens = new_source() | (stage < before) | (stage == 0)
    return records.with_columns(hand=line_of_last(opens))


def new_source() -> pl.Expr:
    return pl.col("source").ne_missing(pl.col("source").shift())


def line_of_last(condition: pl.Expr, line: str = "line") -> pl.Expr:
    return pl.when(condition).then(line).forward_fill()


def placed(rows: pl.DataFrame, records: pl.DataFrame) -> pl.DataFrame:
    """The rows with their `hand`."""
    return rows.join(records.select(*LINE, "hand"), on=LINE, maintain_order="left")


def place_rejected(rejected: pl.DataFrame, records: pl.DataFrame, closing_stage: int) -> pl.DataFrame:
    """The rejected lines with their `hand`, which is null for those that lie between whole hands."""
    both = pl.concat([records, rejected], how="diagonal").sort(LINE)

    def nearest(column: str, strategy: Literal["forward", "backward"]) -> pl.Expr:
        return pl.col(column).fill_null(strategy=strategy).over("source")

    within = nearest("stage", "forward") < closing_stage
    lost_opening = nearest("stage", "backward").is_between(1, closing_stage - 1)
    lost_opening &= nearest("hand", "backward").ne_missing(nearest("hand", "forward"))
    hand = pl.when(within).then(nearest("hand", "forward")).when(lost_opening).then(nearest("hand", "backward"))
    return both.with_columns(hand=hand).filter(pl.col("text").is_not_null()).drop("stage")


def report_between_hands(unread: pl.DataFrame, first_line: pl.Expr, diagnostics: Diagnostics) -> None:
    """Report the faulty lines that are in no hand. One that is a hand's `first_line` is all that is left of it."""
    between = unread.filter("faulty", pl.col("hand").is_null())
    diagnostics.broken(between.filter(first_line), lambda row: Cause(row["message"], row["column"]))
    diagnostics.report(
        "warning",
        between.filter(~first_line),
        lambda row: Cause(f"{row['message']}; this line is in no hand that can be read", row["column"]),
    )


def explained(rejected: pl.DataFrame, lines: Lines[object]) -> pl.DataFrame:
    """The rejected lines with a `column` and a `message`: parsy's, for the first `faulty` ones of each file."""
    # Errors and warnings are each described up to the limit, and only lines in or between hands can be either.
    most = MOST_DESCRIBED * (2 if "hand" in rejected else 1)
    wanted = pl.col("faulty") & (pl.col("faulty").cum_sum().over("source") <= most)
    rejected = rejected.with_row_index()
    chosen = rejected.filter(wanted)
    errors = [lines.error(text) for text in chosen["text"]]
    words = chosen.select(
        "index",
        column=pl.Series([error.column for error in errors], dtype=pl.Int32),
        message=pl.Series([error.cause for error in errors], dtype=pl.String),
    )
    rejected = rejected.join(words, on="index", how="left", maintain_order="left").drop("index")
    unexplained = pl.when("faulty").then(pl.lit("this line cannot be read"))
    return rejected.with_columns(pl.col("column").fill_null(1), pl.col("message").fill_null(unexplained))
