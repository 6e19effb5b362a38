"""Listing hands, and finding one by its place in a log."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import polars as pl

from cardtable.runtime.errors import UsageError
from kibitz.jobs.analysing import analyse
from logparse.pipeline.corpus import Corpus
from logparse.pipeline.ledger import Ledger
from logparse.pipeline.reading import Reading
from logparse.tables import EventTables
from stats.review.coach import COACHES
from stats.review.data import ReviewData
from stats.review.hands import Hand, hands_in
from stats.review.options import ReviewOptions
from stats.review.player_reviews import review_players
from stats.summary.listing import hand_rows, in_order, seat_rows
from stats.summary.selection import Selection

_FIRST_COLUMNS = ("game", "file", "line", "time", "players", "player", "result")


def list_hands(
    logs: Corpus | Reading, selection: Selection, sort: str | None, reverse: bool, top: int, grading: ReviewOptions
) -> tuple[pl.DataFrame, Ledger]:
    """The chosen hands, in the logs' order or sorted. A `top` of 0 is all. To sort by cost takes `grading`."""
    in_order(pl.DataFrame({"result": [0]}), sort or "result")  # a wrong key fails before any long work
    if sort == "cost":
        analysed = analyse(logs, selection=selection, summarise=False).of_games_with(COACHES)
        graded = [_with_costs(game, tables, selection.players, grading) for game, tables in analysed.samples.items()]
        rows, ledger = graded, analysed.ledger
    else:
        by_game, ledger = logs.replay(partial(_rows_of, selection))
        rows = [batch for batches in by_game.values() for batch in batches if batch is not None]
    if not rows:
        return pl.DataFrame(schema=_FIRST_COLUMNS), ledger
    hands = pl.concat(rows, how="diagonal_relaxed")
    hands = in_order(hands, sort, reverse) if sort else hands.reverse() if reverse else hands
    return hands.select(*_FIRST_COLUMNS, pl.exclude(*_FIRST_COLUMNS, "hand_id"))[: top or None], ledger


def _rows_of(selection: Selection, game: str, tables: EventTables) -> pl.DataFrame | None:
    chosen = selection.apply(game, tables)
    if chosen is None:
        return None
    return hand_rows(seat_rows(game, chosen), selection.players).with_columns(game=pl.lit(game))


def _with_costs(game: str, tables: EventTables, players: Sequence[str], grading: ReviewOptions) -> pl.DataFrame:
    """The hands that were graded, each from the seat whose mistakes cost most."""
    reviews = review_players(ReviewData(game, tables, replace(grading, top=0)), players, {})
    costs = [(*seat, cost) for review in reviews.values() for seat, cost in review.costs_by_seat.items()]
    costs_by_seat = pl.DataFrame(costs, {"hand_id": pl.Int32, "seat": pl.Int32, "cost": pl.Float64}, orient="row")
    seats = seat_rows(game, tables).join(costs_by_seat, on=["hand_id", "seat"], how="left", maintain_order="left")
    seats = seats.with_columns(hero=(pl.col("cost") == pl.col("cost").max().over("hand_id")).fill_null(False))
    return hand_rows(seats, ()).drop_nulls("cost").with_columns(pl.col("cost").round(2), game=pl.lit(game))


@dataclass(frozen=True)
class Place:
    """A line of a log. The file may be a member of an archive, or be held by a store."""

    file: str
    line: int

    @classmethod
    def of(cls, text: str) -> "Place":
        if not (found := re.fullmatch(r"(.+?):([0-9]{1,9})(?::[0-9]+)?:?", text, re.DOTALL)):
            raise UsageError(f"a hand is given as FILE:LINE, as `kibitz hands` lists them, and not as {text!r}")
        return cls(found[1], int(found[2]))

    @property
    def container(self) -> Path:
        """The file itself, or the archive that it is in."""
        path = Path(self.file)
        return next((one for one in path.parents if one.is_file()), path)

    def hand_in(self, logs: Corpus | Reading) -> Hand:
        """The hand that has this line. Raises `UsageError`, with the nearest hands, if none has."""
        by_game, ledger = logs.replay(self._nearest)
        found = {line: hand for batches in by_game.values() for batch in batches for line, hand in batch.items()}
        if hand := found.get(self.line):
            return hand
        nearest = sorted(found, key=lambda line: abs(line - self.line))[:2]
        errors = [one for one in ledger.problems if one.severity == "error" and self._is_file(one.file)]
        error = min(errors, key=lambda one: abs(one.line - self.line), default=None)
        hints = [f"The nearest start on line {' and line '.join(map(str, sorted(nearest)))}."] * bool(nearest)
        hints += [f"The nearest error is on line {error.line}: {error.message}."] if error else []
        hints = hints or ["If it is part of a larger log, or is in a store, give that after it."]
        raise UsageError(f"no hand that was read has line {self.line} of {self.file}. {' '.join(hints)}")

    def _is_file(self, name: str) -> bool:
        return Path(name).absolute() == Path(self.file).absolute()

    def _nearest(self, game: str, tables: EventTables) -> Mapping[int, Hand | None]:
        """The hand that has the line, under that line; or else no hand, under the first lines of the nearest."""
        lines = pl.concat(rows.select("hand_id", pl.col("file").cast(pl.String), "line") for rows in tables.values())
        lines = lines.filter(pl.col("file").is_in([name for name in lines["file"].unique() if self._is_file(name)]))
        away = (pl.col("line") - self.line).abs().min()
        spans = lines.group_by("hand_id").agg(pl.min("line"), last=pl.max("line"), away=away).sort("away", "hand_id")
        holding = spans.filter(pl.col("line") <= self.line, pl.col("last") >= self.line)
        starting = tables["deals"].filter(line=self.line).join(holding, on="hand_id", how="semi")["hand_id"]
        for hand in hands_in(game, tables, pl.concat([starting, holding["hand_id"]])[:1]).values():
            return {self.line: hand}
        return dict.fromkeys(spans["line"][:2])
