"""A test that may look after every deal, and stop as soon as the answer is known."""

from dataclasses import dataclass

import numpy as np

from cardtable.runtime.records import Floats

FALSE_ALARMS = 0.05

# The test is keenest for a mean margin of about this many standard deviations of one deal's.
_EFFECT = 0.25
_FEWEST_DEALS = 20  # margins are not normal, and fewer would lean on that


@dataclass
class SequentialTest:
    """A mixture sequential probability ratio test that the mean margin is zero, with its variance unknown.

    For equal players the ratio is a martingale, so it ever reaches 1 / alpha with a chance of at most alpha.
    """

    deals: int = 0
    total: float = 0.0
    squares: float = 0.0
    decided: bool = False

    def add(self, margin: float) -> bool:
        self.deals, self.total, self.squares = self.deals + 1, self.total + margin, self.squares + margin**2
        self.decided = self.deals >= _FEWEST_DEALS and self.log_ratio >= -np.log(FALSE_ALARMS)
        return self.decided

    @property
    def log_ratio(self) -> float:
        prior = _EFFECT**-2
        explained = self.total**2 / ((self.deals + prior) * self.squares) if self.squares else 0.0
        return float(np.log(prior / (self.deals + prior)) / 2 - self.deals / 2 * np.log1p(-explained))

    @property
    def result(self) -> str:
        return "undecided" if not self.decided else "better" if self.total > 0 else "worse"

    def after_deal(self, scores: Floats) -> bool:
        """Take one mirrored deal's scores, by game and entrant. The first entrant is tested against the others."""
        return self.add(float((scores[:, 0] - scores[:, 1:].mean(axis=1)).mean()))
