"""Oh Hell's bundled players."""

from cardtable.games.ohhell.players.choose import KINDS, choose
from cardtable.games.ohhell.players.search import OhHellSearcher
from cardtable.games.ohhell.players.strategy import OhHellStrategy
from cardtable.games.ohhell.view import OhHellView
from cardtable.players.roster import Roster as Roster
from cardtable.players.roster import kernel_roster
from cardtable.runtime.records import Ints, WeightTree
from cardtable.runtime.records import Record as Record


def _decide(kind: int, view: OhHellView, policy: WeightTree, memory: Ints) -> int:
    return choose(kind, view.public, view.held, policy, memory)


ROSTER = kernel_roster(KINDS, _decide)
STRATEGY = OhHellStrategy
SEARCHER = OhHellSearcher
