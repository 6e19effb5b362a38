"""What a forfeit does to a game's result."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from cardtable.games.penalties import Fault
from cardtable.matches.engine import ENGINES
from cardtable.rules.game import Table
from cardtable.runtime.jit import Floats


class Forfeit(NamedTuple):
    game: int
    player: str
    fault: Fault
    reason: str


def forfeits_at(table: Table[Any]) -> list[Forfeit]:
    return [Forfeit(table.game_id, table.players[one.seat], one.fault, one.reason) for one in table.penalties]


def tallies_at(game: str, table: Table[Any]) -> Floats:
    """By seat. Whoever forfeited keeps the score and cannot win: the win goes to the best of the others, if any."""
    engine = ENGINES[game]
    tallies = np.array([engine.tally(table.public, seat) for seat in range(len(table.players))])
    if table.penalties:
        scores = tallies[:, engine.tallies.index("score")].copy()
        scores[[one.seat for one in table.penalties]] = -np.inf
        best = (scores == scores.max()) & np.isfinite(scores)
        tallies[:, engine.tallies.index("wins")] = best / max(best.sum(), 1)
    return tallies


def summed(forfeits: Iterable[tuple[int, str, Fault | str, str]]) -> list[dict[str, Any]]:
    """The number of `games` for each `player` and `fault`, with the first `reason`."""
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for _, player, fault, reason in forfeits:
        blank = {"player": player, "fault": str(fault), "games": 0, "reason": reason}
        rows.setdefault((player, str(fault)), blank)["games"] += 1
    return [rows[key] for key in sorted(rows)]
