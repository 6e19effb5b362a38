"""What a report shows of single hands: each player's best and worst, and sums of money."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from logparse.pipeline.reading import joined
from logparse.tables import EventTables
from stats.review.hands import Hand, hands_in, totals_before
from stats.summary.listing import Takings, in_order, seat_rows
from stats.summary.selection import only

EACH_WAY = 3
_MOST_PLAYERS = 100  # of a batch, whose hands are kept for replaying


@dataclass(frozen=True)
class Highlights:
    """`seats` are rows of `seat_rows`. `tables` hold the hands of the busiest players' rows, with their `totals`."""

    game: str
    seats: pl.DataFrame
    tables: EventTables
    takings: Takings | None

    @classmethod
    def of(cls, game: str, tables: EventTables) -> "Highlights":
        seats = seat_rows(game, tables)
        measures = [name for name in ("result", "result_in_blinds") if name in seats]
        ranks = (pl.col(one).rank("ordinal", descending=up).over("player") for one in measures for up in (True, False))
        extreme = seats.filter(pl.min_horizontal(*ranks) <= EACH_WAY)
        busiest = seats["player"].value_counts().sort("count", "player", descending=True)["player"][:_MOST_PLAYERS]
        kept = extreme.filter(pl.col("player").is_in(busiest.implode()))["hand_id"]
        with_totals = only({**tables, "totals": totals_before(game, tables)}, kept)
        return cls(game, extreme, dict(with_totals), Takings.of(seats) if "unit" in seats else None)

    @classmethod
    def joined(cls, parts: Sequence["Highlights"]) -> "Highlights":
        spells = [part.takings.spells for part in parts if part.takings]
        seats, tables = pl.concat(part.seats for part in parts), joined([part.tables for part in parts])
        return cls(parts[0].game, seats, tables, Takings(pl.concat(spells)) if spells else None)

    def best_and_worst(self, player: str) -> tuple[pl.DataFrame, pl.DataFrame]:
        own = in_order(self.seats.filter(player=player), "result")
        best = own[: min(EACH_WAY, -(-len(own) // 2))]
        return best, own[len(best) :].reverse()[:EACH_WAY]

    def hands(self, hand_ids: pl.Series) -> Mapping[int, Hand]:
        """Those of the hands that can be replayed."""
        return hands_in(self.game, self.tables, hand_ids, self.tables["totals"])
