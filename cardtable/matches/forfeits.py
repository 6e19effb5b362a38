"""Forfeits: playing on after one, and what it does to a game's result."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypedDict

import numpy as np

from cardtable.games.penalties import Fault, ForfeitError
from cardtable.matches.engine import ENGINES
from cardtable.players.entrants import Entrant, entrant
from cardtable.rules.game import Table
from cardtable.runtime.records import Floats


class Forfeit(NamedTuple):
    game: int
    player: str
    fault: Fault
    reason: str


class ForfeitTotal(TypedDict):
    """The number of games that a player forfeited by one kind of fault, with the first one's reason."""

    player: str
    fault: str
    games: int
    reason: str


@cache
def stand_in(game: str) -> Entrant:
    """The player that takes over a seat after a forfeit."""
    return entrant(game, "random")


class Forfeits:
    """The seats that have forfeited at a table, over one or more games. `seeds` are their stand-ins', by seat."""

    def __init__(self, game: str, seeds: Sequence[int]) -> None:
        self.by_seat: dict[int, ForfeitError] = {}
        self._stand_in = cache(lambda seat: stand_in(game).new_bot(seeds[seat]))

    def turns(self, table: Table) -> Iterator[int]:
        """Yield the seat to move, until the game is over. This is the game loop of matches and of the server.

        Unless the seat is in `by_seat`, the caller either plays its move or puts its forfeit there. The loop records
        the penalties, and plays the stand-ins' moves.
        """
        for seat, forfeit in self.by_seat.items():
            _penalise(table, seat, forfeit)
        while not table.over:
            was_playing = (seat := table.to_move) not in self.by_seat
            yield seat
            if seat in self.by_seat:
                if was_playing:
                    _penalise(table, seat, self.by_seat[seat])
                table.play(self._stand_in(seat).choose(table.view(seat)))


def _penalise(table: Table, seat: int, forfeit: ForfeitError) -> None:
    table.penalise(seat, forfeit.fault, forfeit.reason)
    if forfeit.stderr:
        table.stderr[seat] = forfeit.stderr


def forfeits_at(table: Table) -> list[Forfeit]:
    return [Forfeit(table.game_id, table.players[one.seat], one.fault, one.reason) for one in table.penalties]


def tallies_at(game: str, table: Table) -> Floats:
    """A finished game's tallies, by seat.

    Whoever forfeited keeps the score and cannot win: the win goes to the best of the others, if any.
    """
    engine = ENGINES[game]
    tallies = np.array([engine.tally(table, seat) for seat in range(len(table.players))], np.float64)
    if table.penalties:
        scores = tallies[:, engine.tallies.index("score")].copy()
        scores[[one.seat for one in table.penalties]] = -np.inf
        best = (scores == scores.max()) & np.isfinite(scores)
        tallies[:, engine.tallies.index("wins")] = best / max(best.sum(), 1)
    return tallies


def summed(forfeits: Iterable[tuple[int, str, Fault | str, str]]) -> list[ForfeitTotal]:
    rows: dict[tuple[str, str], ForfeitTotal] = {}
    for _, player, fault, reason in forfeits:
        blank = ForfeitTotal(player=player, fault=str(fault), games=0, reason=reason)
        rows.setdefault((player, str(fault)), blank)["games"] += 1
    return [rows[key] for key in sorted(rows)]
