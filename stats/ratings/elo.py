"""The course's Elo: from 1200, with a game as every pair of its n players and K = 32 / (n - 1)."""

from collections.abc import Mapping

import numpy as np

from cardtable.runtime.jit import kernel
from cardtable.runtime.jit.interpreting import as_python_if_quick
from cardtable.runtime.records import Floats, Ints
from stats.ratings.contests import Contests

START, K = 1200.0, 32.0
_SEATS_A_SECOND = 50_000  # as plain Python


def elo(contests: Contests, before: Mapping[str, float] | None = None) -> dict[str, float]:
    """Everyone's Elo after the contests."""
    known = dict(before or {})
    ratings = np.array([known.get(name, START) for name in contests.names], np.float64)
    seconds = len(contests.players) / _SEATS_A_SECOND
    as_python_if_quick(seconds, _play_through, contests.players, contests.scores, contests.sizes, ratings)
    return known | dict(zip(contests.names, ratings.tolist(), strict=True))


@kernel
def _play_through(players: Ints, scores: Floats, sizes: Ints, ratings: Floats) -> None:
    """Update the ratings contest by contest. All of one contest's changes come from the ratings before it."""
    changes, start = np.zeros(len(players)), 0
    while start < len(players):
        end = start + sizes[start]
        for row in range(start, end):
            for other in range(start, end):
                won = 0.5 if scores[row] == scores[other] else 1.0 * (scores[row] > scores[other])
                expected = 1 / (1 + 10 ** ((ratings[players[other]] - ratings[players[row]]) / 400))
                changes[row] += K / (sizes[row] - 1) * (won - expected)
        for row in range(start, end):
            ratings[players[row]] += changes[row]
        start = end
