"""Refereed gin hands as event tables."""

import polars as pl

from cardtable.games.gin.events import Call, Deal, Decline, Discard, Draw, GameEnd, Layoff, Meld, Result
from cardtable.rules.events import Event, Seat
from logparse.games.gin import transcript
from logparse.games.kernel_records import player_of_two
from logparse.tables import EventTables, LazyEventTables, card_lists, event_table, numbers


def tabulate(hands: pl.DataFrame, steps: pl.DataFrame, files: pl.Series) -> EventTables:
    def of(event: type[Event], *kinds: int, **columns: pl.Expr | str) -> pl.DataFrame:
        rows = steps.filter(pl.col("kind").is_in(kinds))
        if event in (Seat, Meld):
            rows = rows.with_columns(card_lists("cards", numbers(rows["cards"].fill_null(0))))
        return event_table(event, rows.with_columns(**columns), files)

    forfeit = pl.col("kind") == transcript.FORFEIT
    return LazyEventTables(
        deals=lambda: event_table(Deal, hands.with_columns(step=0, line="hand"), files),
        seats=lambda: of(Seat, transcript.DEAL, player=player_of_two(hands)),
        declines=lambda: of(Decline, transcript.DECLINE),
        draws=lambda: of(Draw, transcript.DRAW, pickup=pl.col("value") == 1),
        discards=lambda: of(Discard, transcript.DISCARD, deadwood="value"),
        calls=lambda: of(Call, transcript.CALL, kind="number"),
        melds=lambda: of(Meld, transcript.MELD),
        layoffs=lambda: of(Layoff, transcript.LAY_OFF),
        results=lambda: of(
            Result,
            transcript.AWARD,
            transcript.VOID,
            transcript.FORFEIT,
            winner=pl.when(forfeit).then(1 - pl.col("seat")).otherwise("seat"),
            points=pl.col("number").fill_null(0),
            undercut=(~forfeit & (pl.col("seat") != pl.col("caller"))).fill_null(False),
        ),
        game_ends=lambda: of(GameEnd, transcript.WIN, winner="seat"),
    )
