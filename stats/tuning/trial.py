"""The proof of a new policy, on deals that tuning never saw."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cardtable.games.jit import Floats, Ints
from cardtable.matches.workers import Workers
from cardtable.players.entrants import Bundled
from cardtable.players.schema import Section
from stats.estimates import Estimate, estimate
from stats.standings import deals_of, merit
from stats.tuning.table import Bout

_CHUNKS = 8


@dataclass(frozen=True)
class Trial:
    """Gains in points a game: over the starting policy at one table, and over what it scores against `baseline`."""

    games: int
    gain: Estimate
    gain_against_baseline: Estimate

    @property
    def result(self) -> Literal["better", "worse", "unproven"]:
        if any(one.high is not None and one.high < 0 for one in (self.gain, self.gain_against_baseline)):
            return "worse"
        return "better" if self.gain.above(0) else "unproven"


def try_out(game: str, new: Section, old: Section, games: int, seed: int, rivalry: float, workers: Workers) -> Trial:
    def merits(policy: Section, kind: str, share: float) -> tuple[Floats, Ints]:
        bouts = [Bout(policy, Bundled(game, kind, old), games // _CHUNKS, seed + chunk) for chunk in range(_CHUNKS)]
        outcomes = list(workers.map(Bout.play, bouts))
        deals = [deals_of(outcome) * _CHUNKS + chunk for chunk, outcome in enumerate(outcomes)]
        return np.concatenate([merit(outcome, 0, share) for outcome in outcomes]), np.concatenate(deals)

    margins, deals = merits(new, "heuristic", 1.0)
    (with_new, _), (with_old, _) = merits(new, "baseline", rivalry), merits(old, "baseline", rivalry)
    return Trial(len(deals), estimate(margins, deals), estimate(with_new - with_old, deals))
