"""What logs say of who beat whom, and of who was penalised."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl

from cardtable.matches.engine import ENGINES
from logparse.pipeline.names import FIELD
from logparse.tables import EventTables
from stats.models.positions import SEAT
from stats.ratings.contests import FORFEITED, RESULTS
from stats.ratings.ranking import RANKINGS
from stats.ratings.rating import HEADINGS, Rating, explanation, rate


@dataclass(frozen=True)
class GameResults:
    """Who beat whom in one game's logs, and who forfeited.

    `results` are a frame of `RESULTS` with a `time`. `penalties` count each player's forfeits by fault, and give the
    `file`, `line` and `reason` of the first.
    """

    game: str
    results: pl.DataFrame
    penalties: pl.DataFrame

    headings = HEADINGS

    @classmethod
    def of(cls, game: str, tables: EventTables) -> "GameResults":
        seats = tables["seats"].select(*SEAT, pl.col("player").cast(pl.String))
        columns = pl.col(*SEAT, "line", "reason"), pl.col("fault", "file").cast(pl.String)
        given = [tables["penalties"].select(columns), RANKINGS[game].forfeits(tables).select(columns)]
        penalties = pl.concat(given, how="vertical_relaxed").join(seats, on=SEAT, maintain_order="left")
        scores = RANKINGS[game].scores(tables).select(*SEAT, pl.col("score").cast(pl.Float64))
        scores = pl.concat([scores, penalties.select(*SEAT, score=pl.lit(FORFEITED))])
        rows = scores.join(seats.filter(pl.col("player") != FIELD), on=SEAT)
        rows = rows.join(_contests(tables, ENGINES[game].block), on="hand_id").sort(SEAT)
        results = (
            rows.group_by("contest", "player")
            .agg(pl.col("score").sum().round(6), pl.col("time").first(), known=pl.col("score").is_not_null().all())
            .filter("known")
            .filter(pl.len().over("contest") > 1)
            .with_columns(pl.col("time").min().over("contest"), cluster="contest")
        )
        listed = penalties.select("player", "fault", "file", "line", "reason", games=1)
        return cls(game, results.select(*RESULTS, "time").cast(RESULTS), _summed(listed))

    @classmethod
    def joined(cls, records: Sequence["GameResults"]) -> "GameResults":
        results = pl.concat(one.results for one in records).sort("time", "contest", "player")
        return cls(records[0].game, results, _summed(pl.concat(one.penalties for one in records)))

    def unrated(self) -> "GameResults":
        """The same with the penalties alone."""
        return replace(self, results=self.results.clear())

    @cached_property
    def ratings(self) -> list[Rating]:
        return rate(self.results)

    @property
    def explanation(self) -> str:
        return explanation(self.ratings, ENGINES[self.game].block)

    def as_json(self) -> dict[str, Any]:
        return {"ratings": list(map(asdict, self.ratings)), "penalties": self.penalties.to_dicts()}


def _contests(tables: EventTables, block: int) -> pl.DataFrame:
    """Each hand's `contest`. Where a game is too short to tell anything, that is a run of `block` at one table."""
    deals = tables["deals"].select("hand_id", "game_id", "file", "time").sort("hand_id")
    if block == 1:
        return deals.select("hand_id", "time", contest="game_id")
    seats = (
        tables["seats"]
        .select("hand_id", "player")
        .join(deals.select("hand_id", before=pl.col("hand_id").shift()), on="hand_id")
    )
    earlier = seats.select("player", before="hand_id", stayed=True)
    company = (
        seats.join(earlier, on=["before", "player"], how="left")
        .group_by("hand_id")
        .agg(pl.col("stayed").is_not_null().mean())
    )
    moved = (pl.col("stayed") <= 0.5) | pl.col("file").ne_missing(pl.col("file").shift())
    deals = deals.join(company, on="hand_id", maintain_order="left").with_columns(run=moved.cum_sum())
    deals = deals.with_columns(part=pl.int_range(pl.len()).over("run") // block)
    return deals.select("hand_id", "time", contest=pl.col("hand_id").min().over("run", "part"))


def _summed(penalties: pl.DataFrame) -> pl.DataFrame:
    rows = penalties.group_by("player", "fault").agg(pl.col("games").sum(), pl.col("file", "line", "reason").first())
    return rows.sort("player", "fault")
