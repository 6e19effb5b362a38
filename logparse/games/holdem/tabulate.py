"""Replayed hold'em hands as event tables."""

from functools import cache

import numpy as np
import polars as pl

from cardtable.games.holdem.events import Action, Board, Deal, Limit, Post, Pot, Result, Show, Stack
from logparse.games.holdem import transcript as t
from logparse.games.holdem.records import NO_EVENT
from logparse.tables import CARD, EventTables, LazyEventTables, event_table, lists

# What a hand's `rules` are where a room, and not our own table, has set them.
ROOM_RULES = {int(limit): str(limit).replace(" ", "-") for limit in Limit}
NET = pl.col("returned") + pl.col("won") - pl.col("paid") + pl.col("bounty").fill_null(0)


def tabulate(hands: pl.DataFrame, seats: pl.DataFrame, steps: pl.DataFrame, files: pl.Series) -> EventTables:
    """The event tables of replayed hands.

    The frames are matched by `index`. A hand's steps go: the deal, the seats, the play, the results, the pot.
    """
    steps = steps.filter(pl.col("event") != NO_EVENT)
    events = np.bincount(steps["index"].to_numpy(), minlength=int(hands["index"].to_numpy().max(initial=0)) + 1)
    hands = hands.with_columns(
        hand_id=pl.int_range(pl.len(), dtype=pl.Int32),
        played=1 + pl.col("players") + events[hands["index"].to_numpy()],
        end_line=pl.coalesce("end_line", "hand"),
        first_event=(np.cumsum(events) - events)[hands["index"].to_numpy()],
    )
    facts = hands.select("index", "hand_id", "players", "played", "end_line", "first_event")

    @cache
    def seated() -> pl.DataFrame:
        return seats.join(facts, on="index", maintain_order="left")

    @cache
    def numbered() -> pl.DataFrame:
        rows = steps.with_columns(row=pl.int_range(pl.len())).join(facts, on="index", maintain_order="left")
        step = 1 + pl.col("players") + pl.col("row") - pl.col("first_event")
        return rows.with_columns(
            step=step, seat="actor", amount="adds", all_in="left_all_in", run=pl.col("run").fill_null(1)
        )

    def played(first: int, last: int) -> pl.DataFrame:
        return numbered().filter(pl.col("kind").is_between(first, last)).with_columns(kind="event")

    def with_cards(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.with_columns(_card_lists(rows["turned"]))

    return LazyEventTables(
        deals=lambda: event_table(Deal, _deals(hands), files),
        seats=lambda: event_table(Stack, _stacks(seated()), files),
        posts=lambda: event_table(Post, played(t.POST, t.POST), files),
        actions=lambda: event_table(Action, played(t.FOLD, t.RAISE_FIXED), files),
        boards=lambda: event_table(Board, with_cards(played(t.BOARD, t.BOARD)), files),
        shows=lambda: event_table(Show, with_cards(played(t.SHOW, t.SHOW_IF_IN)), files),
        results=lambda: event_table(Result, _results(seated()), files),
        pots=lambda: event_table(Pot, _pots(hands), files),
    )


def _card_lists(packed: pl.Series) -> pl.Series:
    digits = packed.to_numpy()[:, None] >> t.CARD_BITS * np.arange(3) & (1 << t.CARD_BITS) - 1
    known = (digits > 0) & (digits <= t.UNKNOWN_CARD)
    return lists("cards", CARD.categories.cast(CARD).gather(digits[known] - 1), known.sum(axis=1))


def _deals(hands: pl.DataFrame) -> pl.DataFrame:
    return hands.with_columns(
        pl.when(pl.col("limit") == int(Limit.FIXED_LIMIT)).then(pl.col("small_bet", "big_bet")).name.keep(),
        rules=pl.coalesce("rules", pl.col("limit").replace_strict(ROOM_RULES, return_dtype=pl.String)),
        game_id="hand_id",
        step=0,
        line="hand",
    )


def _stacks(seats: pl.DataFrame) -> pl.DataFrame:
    both_known = pl.col("hole") >= 1 << t.CARD_BITS
    return seats.with_columns(
        cards=pl.when(both_known).then(_card_lists(seats["hole"])),
        stack=pl.when(pl.col("stack") >= 0).then("stack"),
        step=1 + pl.col("seat"),
    )


def _results(seats: pl.DataFrame) -> pl.DataFrame:
    return seats.with_columns(
        pl.col("bounty").fill_null(0), place="finish", net=NET, step=pl.col("played") + pl.col("seat"), line="end_line"
    )


def _pots(hands: pl.DataFrame) -> pl.DataFrame:
    return hands.with_columns(
        pl.col("added").fill_null(0), rake="taken", step=pl.col("played") + pl.col("players"), line="end_line"
    )
