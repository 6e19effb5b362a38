"""The proof of a new policy, on deals that tuning never saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cardtable.runtime.records import Floats
from cardtable.runtime.workers import Workers
from stats.estimation.estimates import Estimate, estimate
from stats.tuning.method import TUNING_METHODS
from stats.tuning.opponents import Opposition
from stats.tuning.simulation import Contender, Opponent, as_bot, games_played, policy_scores

_FEWEST_CHUNKS = 4


@dataclass(frozen=True)
class Trial:
    """How a new policy did beside the starting one, in `unit`.

    A gain is over what the starting policy scores against the same opponents with the same cards: `gain` against the
    clones if there are any, `general_gain` against the general opponents together, and `general_gains` against each.
    `head_to_head` is the margin at one table with the starting policy. A `counter` is judged by `gain` alone.
    """

    games: int
    gain: Estimate
    general_gain: Estimate
    general_gains: Mapping[str, Estimate]
    head_to_head: Estimate
    counter: bool
    unit: str

    @property
    def result(self) -> Literal["better", "worse", "unproven"]:
        must_rise = [self.gain] if self.counter else [self.gain, self.general_gain]
        must_not_fall = [] if self.counter else [*self.general_gains.values(), self.head_to_head]
        if any(one.below(0) for one in must_rise + must_not_fall):
            return "worse"
        return "better" if all(one.above(0) for one in must_rise) else "unproven"


def try_out(
    new: Contender, old: Contender, met: Opposition, games: int, seed: int, workers: Workers, counter: bool = False
) -> Trial:
    """Try a new policy beside the old. Each plays about `games` against the clones, and against general opponents."""
    usual = next(iter(met.general.values()))
    method = TUNING_METHODS[usual.game]

    def gains(opponents: Sequence[Opponent], its_games: int, place: int) -> tuple[Floats, int]:
        chunks = [*opponents] * -(-_FEWEST_CHUNKS // len(opponents))
        with_new, with_old = policy_scores([new, old], chunks, its_games, seed + 100 * place, method.rivalry, workers)
        return with_new - with_old, games_played(chunks, its_games)

    share = games // len(met.general)
    general = {name: gains([one], share, place) for place, (name, one) in enumerate(met.general.items(), 1)}
    together = np.concatenate([values for values, _ in general.values()]), sum(count for _, count in general.values())
    main, played = gains([*met.clones.values()], games, 0) if met.clones else together
    itself = Opponent(usual.game, as_bot(usual.game, old), usual.rules)
    (margins,) = policy_scores([new], [itself] * _FEWEST_CHUNKS, games // 2, seed, 1.0, workers)
    each = {name: _mean(values) for name, (values, _) in general.items()}
    return Trial(played, _mean(main), _mean(together[0]), each, _mean(margins), counter, method.gain_unit)


def _mean(by_deal: Floats) -> Estimate:
    return estimate(by_deal, np.arange(len(by_deal)))
