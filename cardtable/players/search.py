"""The `search` player: try each move against sampled hidden cards, and play the one that does best."""

import time
from collections.abc import Callable, Sequence
from typing import Generic, Protocol, runtime_checkable

import numpy as np
from typing_extensions import TypeVar

from cardtable.games.registry import PerGame
from cardtable.players.schema import Strategy
from cardtable.rules.game import View
from cardtable.runtime.records import Floats, Ints

SeenBy = TypeVar("SeenBy", bound=View, contravariant=True, default=View)

TIME_LIMIT = 0.9  # seconds a move. The count of samples normally ends a search long before.

_FIRST_SAMPLES, _GROWTH, _MOST_AT_ONCE = 24, 1.5, 200
_CLEARLY_WORSE = 2.5  # standard errors


class Searcher(Protocol[SeenBy]):
    """A game's side of the search. `caution` is how many standard errors a move must gain on the first candidate."""

    samples: int
    caution: float

    def candidates(self, view: SeenBy, stream: Ints) -> Sequence[int]:
        """The moves worth trying, the heuristic's own choice first."""

    def trials(self, view: SeenBy, stream: Ints) -> Callable[[Ints, Floats], None]:
        """A function that fills in a row for each fresh sample of the hidden cards, with the given moves' values."""


@runtime_checkable
class Learner(Protocol[SeenBy]):
    """A searcher that learns from game to game. Its bot's stream is the first number of a memory of this size."""

    memory_size: int

    def finish(self, view: SeenBy, memory: Ints) -> None: ...


class SearchBot(Generic[SeenBy]):
    """The `search` player."""

    def __init__(self, searcher: Searcher[SeenBy], seed: int, samples: int, seconds: float) -> None:
        self._searcher, self._samples, self._seconds = searcher, samples, seconds
        self._stream = np.zeros(searcher.memory_size if isinstance(searcher, Learner) else 1, np.int64)
        self._stream[0] = seed

    def finish(self, view: SeenBy) -> None:
        if isinstance(self._searcher, Learner):
            self._searcher.finish(view, self._stream)

    def choose(self, view: SeenBy) -> int:
        moves = np.array(self._searcher.candidates(view, self._stream) if len(view.legal) > 1 else view.legal, np.int64)
        return view.legal[view.legal.index(self._best(view, moves) if len(moves) > 1 else moves[0])]

    def _best(self, view: SeenBy, moves: Ints) -> int:
        """The move that does best in the samples.

        Every move meets the same samples. One that falls clearly behind is dropped, so easy choices are quick.
        """
        run, values = self._searcher.trials(view, self._stream), np.empty((0, len(moves)))
        run(moves, values)  # with no sample to take this only loads the kernels, which is no thinking time
        deadline, favourite, batch = time.monotonic() + self._seconds, moves[0], float(_FIRST_SAMPLES)
        while len(moves) > 1 and len(values) < self._samples and (not len(values) or time.monotonic() < deadline):
            run(moves, fresh := np.empty((min(int(batch), self._samples - len(values)), len(moves))))
            values, batch = np.concatenate([values, fresh]), min(batch * _GROWTH, _MOST_AT_ONCE)
            gains, errors = _gains(values, int(values.mean(axis=0).argmax()))
            alive = gains + _CLEARLY_WORSE * errors >= 0
            moves, values = moves[alive], values[:, alive]
        if moves[0] != favourite:
            return int(moves[values.mean(axis=0).argmax()])
        gains, errors = _gains(values, 0)
        return int(moves[(gains - self._searcher.caution * errors).argmax()])


def _gains(values: Floats, reference: int) -> tuple[Floats, Floats]:
    """Each move's mean gain on the reference move, and its standard error."""
    differences = values - values[:, [reference]]
    return differences.mean(axis=0), differences.std(axis=0) / np.sqrt(len(values))


SEARCHERS = PerGame[Callable[[Strategy], Searcher]](lambda parts: parts.searcher, type, "`search` player")
