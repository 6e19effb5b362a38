"""Oh Hell's bundled players."""

from cardtable.games.ohhell.players.choose import KINDS, choose
from cardtable.games.ohhell.players.search import OhHellSearcher
from cardtable.games.ohhell.players.strategy import OhHellStrategy
from cardtable.games.ohhell.view import OhHellView
from cardtable.players.roster import Roster
from cardtable.runtime.jit import Ints, Record


def _decide(kind: int, view: OhHellView, policy: Record, memory: Ints) -> int:
    return choose(kind, view.public, view.held, policy, memory)


ROSTER = Roster(KINDS, OhHellStrategy, _decide, OhHellSearcher)
