"""Choosing logged hands to look into, and taking them out of their tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cardtable.games.registry import GAMES
from cardtable.rules.events import Event, HandStart, Seat
from logparse.formats.interface import each, hands_of
from logparse.tables import EventTables, events_of
from stats.models.positions import SEAT
from stats.review.coach import COACHES, Decision
from stats.summary.selection import only


@dataclass(frozen=True)
class Hand:
    """A logged hand's events. `totals` are the seats' scores as it starts."""

    game: str
    events: Sequence[Event]
    totals: tuple[int, ...]

    @property
    def deal(self) -> HandStart:
        return each(HandStart, self.events)[0]

    @property
    def players(self) -> list[str]:
        return [seat.player for seat in each(Seat, self.events)]

    @property
    def own_seat(self) -> int:
        """The first seat whose cards the log gives as they are dealt, which is its owner's if it has one."""
        seats = each(Seat, self.events)
        return next((one.seat for one in seats if one.cards and getattr(one, "seen_dealt", True)), 0)

    def choices(self, seat: int | None = None) -> list[Decision]:
        """The decisions at which there was more than one move, of one seat or of all."""
        decisions = COACHES[self.game].decisions(self.events, self.totals)
        return [one for one in decisions if len(one.view.legal) > 1 and seat in (None, one.seat)]


def usable_seats(game: str, tables: EventTables, seed: int) -> pl.DataFrame:
    """The seats that can be graded, with their `player`, `game_id` and `moves`, in shuffled order of hands."""
    rows = COACHES[game].seats(tables).join(own_seats(tables), on=SEAT).sort(SEAT)
    hands = rows["hand_id"].rle_id().to_numpy()
    places = np.random.default_rng(seed).permutation(len(rows))[hands]
    return rows.with_columns(place=places).sort("place", "seat").drop("place")


def own_seats(tables: EventTables) -> pl.DataFrame:
    """Each seat's `player` and `game_id`, up to the hand in which it forfeited."""
    games = tables["deals"].select("hand_id", "game_id")
    seats = tables["seats"].select(*SEAT, pl.col("player").cast(pl.String)).join(games, on="hand_id")
    forfeits = tables["penalties"].join(games, on="hand_id").group_by("game_id", "seat").agg(out=pl.min("hand_id"))
    seats = seats.join(forfeits, on=["game_id", "seat"], how="left")
    return seats.filter((pl.col("hand_id") < pl.col("out")).fill_null(True)).drop("out")


def within(seats: pl.DataFrame, moves: float) -> pl.DataFrame:
    """The first seats of each player, so that all get an equal share of the moves and pass on what they cannot use."""
    left, players = moves, seats.group_by("player").agg(pl.col("moves").sum())["moves"].sort().to_list()
    share = np.inf
    for place, own in enumerate(players):
        if own > left / (len(players) - place):
            share = left / (len(players) - place)
            break
        left -= own
    return seats.filter((pl.col("moves").cum_sum() - pl.col("moves")).over("player") < share)


def hands_a_game(tables: EventTables, seats: pl.DataFrame) -> float:
    games = seats.join(tables["deals"].select("hand_id", "game_id"), on="hand_id").select("game_id", "seat")
    return len(games) / games.n_unique()


def totals_before(game: str, tables: EventTables) -> pl.DataFrame:
    """Each seat's `total` as its hand starts, in a game whose deals do not say."""
    totals = COACHES[game].totals(tables) if game in COACHES else None
    return tables["seats"].select(*SEAT, total=0).clear() if totals is None else totals


def hands_in(
    game: str, tables: EventTables, hand_ids: pl.Series, totals: pl.DataFrame | None = None
) -> Mapping[int, Hand]:
    totals = totals_before(game, tables) if totals is None else totals
    wanted = totals.filter(pl.col("hand_id").is_in(hand_ids.implode()))
    scores = {(hand, seat): total for hand, seat, total in wanted.rows()}
    hands = {}
    for events in hands_of(list(events_of(GAMES[game], only(tables, hand_ids.unique())))):
        before = tuple(scores.get((seat.hand_id, seat.seat), 0) for seat in each(Seat, events))
        hands[events[0].hand_id] = Hand(game, events, before)
    return hands


def in_chunks(seats: pl.DataFrame, hands: Mapping[int, Hand], moves: int) -> Iterator[list[tuple[Hand, int]]]:
    """Each hand with its seat, in lists of about that many moves."""
    for chunk in seats.with_columns(chunk=pl.col("moves").cum_sum() // moves).partition_by("chunk"):
        yield [(hands[hand], seat) for hand, seat in chunk.select(SEAT).rows()]
