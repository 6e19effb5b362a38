"""OpenSpiel's search, as a rival in Oh Hell."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyspiel

from cardtable.players.entrants import Entrant
from kibitz.openspiel import their_player


@dataclass(frozen=True)
class Ismcts:
    """OpenSpiel's C++ information-set MCTS. Its exploration constant suits returns that span about twenty points."""

    simulations: int
    exploration: float = 10.0

    def __call__(self, _game: Any, _seat: int, seed: int) -> Any:
        evaluator, policy = pyspiel.RandomRolloutEvaluator(1, seed), pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
        return pyspiel.ISMCTSBot(seed, evaluator, self.exploration, self.simulations, -1, policy, False, False)

    def entrant(self) -> Entrant:
        return their_player("ohhell", "ISMCTS", self)


def calibrated_simulations(seconds: float, time_of: Callable[[Entrant], float]) -> int:
    """The simulations at which ISMCTS thinks for `seconds` a move. The adapter's own time is not held against it."""
    few, many = 20, 220
    slope = (time_of(Ismcts(many).entrant()) - time_of(Ismcts(few).entrant())) / (many - few)
    return max(int(seconds / slope), few)
