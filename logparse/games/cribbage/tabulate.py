"""Refereed cribbage hands as event tables."""

import polars as pl

from cardtable.games.cribbage.events import Cut, Deal, Discard, GameEnd, Play, Result, Score, Show
from cardtable.rules.events import Event, Seat
from logparse.games.cribbage import records
from logparse.games.kernel_records import player_of_two
from logparse.tables import EventTables, LazyEventTables, card_lists, event_table, numbers


def tabulate(hands: pl.DataFrame, events: pl.DataFrame, files: pl.Series) -> EventTables:
    def of(event: type[Event], kind: int, **columns: pl.Expr | str) -> pl.DataFrame:
        rows = events.filter(kind=kind)
        rows = rows.join(hands.select("hand_index", "source", "hand_id"), on="hand_index", maintain_order="left")
        if "cards" in event.__slots__:
            rows = rows.with_columns(card_lists("cards", numbers(rows["cards"])))
        return event_table(event, rows.with_columns(**columns), files)

    totals = pl.concat_list("total_0", "total_1")
    return LazyEventTables(
        deals=lambda: event_table(Deal, hands.with_columns(step=0, line="hand", totals=totals), files),
        seats=lambda: of(Seat, records.SEAT, player=player_of_two(hands)),
        discards=lambda: of(Discard, records.DISCARD),
        cuts=lambda: of(Cut, records.CUT),
        plays=lambda: of(Play, records.PLAY),
        shows=lambda: of(Show, records.SHOW),
        scores=lambda: of(Score, records.SCORE),
        results=lambda: of(Result, records.RESULT),
        game_ends=lambda: of(GameEnd, records.GAME_END, winner="seat"),
    )
