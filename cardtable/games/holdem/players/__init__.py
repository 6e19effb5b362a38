"""Hold'em's bundled players. They play fixed limit: none plays no-limit or pot-limit."""

from cardtable.games.holdem.players.choose import KINDS, choose, finish
from cardtable.games.holdem.players.reading import MEMORY_SIZE
from cardtable.games.holdem.players.search import HoldemSearcher
from cardtable.games.holdem.players.strategy import HoldemStrategy
from cardtable.games.holdem.view import HoldemView
from cardtable.players.roster import Roster as Roster
from cardtable.players.roster import kernel_roster
from cardtable.runtime.records import Ints, WeightTree
from cardtable.runtime.records import Record as Record


def _decide(kind: int, view: HoldemView, policy: WeightTree, memory: Ints) -> int:
    return choose(kind, view.public, view.held, policy, memory)


def _finish(kind: int, view: HoldemView, policy: WeightTree, memory: Ints) -> None:
    finish(kind, view.public, view.seat, view.held, policy, memory)


ROSTER = kernel_roster(KINDS, _decide, _finish, MEMORY_SIZE)
STRATEGY = HoldemStrategy
SEARCHER = HoldemSearcher
