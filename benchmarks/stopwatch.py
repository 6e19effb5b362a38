"""A stopwatch for any player."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from cardtable.players.roster import Bot
from cardtable.rules.game import View


@dataclass
class Timed:
    new_bot: Callable[[int], Bot]
    times: list[float] = field(default_factory=list)

    def __call__(self, seed: int) -> "Timed":
        self._bot = self.new_bot(seed)
        return self

    def choose(self, view: View) -> int:
        start, move = time.perf_counter(), self._bot.choose(view)
        self.times.append(time.perf_counter() - start)
        return move
