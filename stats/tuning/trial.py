"""The proof of a new policy, on deals that tuning never saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cardtable.matches.workers import Workers
from cardtable.players.entrants import Bundled
from cardtable.players.schema import Section
from stats.estimates import Estimate, estimate
from stats.registry import ANALYSES
from stats.tuning.table import Opponent, games_played, merits

_FEWEST_CHUNKS = 4


@dataclass(frozen=True)
class Trial:
    """In `unit`. `gain` is over what the starting policy scores against the same opponents with the same cards.

    `head_to_head` is the margin at one table with it. Only a counter to one opponent may lose more there than it gains.
    """

    games: int
    gain: Estimate
    head_to_head: Estimate
    counter: bool
    unit: str

    @property
    def result(self) -> Literal["better", "worse", "unproven"]:
        lowest_margin = -np.inf if self.counter else -max(self.gain.value, 0)
        if self.gain.below(0) or self.head_to_head.below(lowest_margin):
            return "worse"
        return "better" if self.gain.above(0) else "unproven"


def try_out(
    new: Section,
    old: Section,
    opponents: Sequence[Opponent],
    games: int,
    seed: int,
    rivalry: float,
    workers: Workers,
    counter: bool = False,
) -> Trial:
    game = opponents[0].bot.game
    chunks = [*opponents] * -(-_FEWEST_CHUNKS // len(opponents))
    with_new, with_old = merits([new, old], chunks, games, seed, rivalry, workers)
    itself = Opponent(Bundled(game, "heuristic", old), opponents[0].rules)
    (margins,) = merits([new], [itself] * _FEWEST_CHUNKS, games // 2, seed, 1.0, workers)
    gain, margin = (estimate(values, np.arange(len(values))) for values in (with_new - with_old, margins))
    return Trial(games_played(chunks, games), gain, margin, counter, ANALYSES[game].gain_unit)
