"""Hold'em's search, as the review runs it."""

from collections.abc import Callable

from cardtable.games.holdem.players import reading
from cardtable.games.holdem.players.search import HoldemSearcher
from cardtable.games.holdem.players.strategy import HoldemStrategy
from cardtable.games.holdem.view import HoldemView
from cardtable.players.schema import POOLED
from cardtable.runtime.records import Floats, Ints
from cardtable.runtime.seeds import below

_CONVINCING = 50.0  # in log odds


class Acquainted(HoldemSearcher):
    """A searcher that takes its opponents for their clone, with no allowance for random moves on top of that."""

    def __init__(self, strategy: HoldemStrategy) -> None:
        super().__init__(strategy)
        self.knows_them = strategy.against != POOLED and strategy.against in strategy.clones()

    def memory(self, stream: Ints) -> Ints:
        memory = reading.new_memory(below(stream, 1 << 60))
        memory.view(reading.BOT_STATE)["evidence"][0, :, 0] = _CONVINCING * self.knows_them
        return memory

    def trials(self, view: HoldemView, stream: Ints) -> Callable[[Ints, Floats], None]:
        return super().trials(view, self.memory(stream))
