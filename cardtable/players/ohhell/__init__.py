"""Oh Hell's bundled players."""

from cardtable.games.jit import Ints, Record
from cardtable.games.ohhell.view import OhHellView
from cardtable.players.ohhell.choose import KINDS, choose
from cardtable.players.ohhell.search import OhHellSearcher
from cardtable.players.ohhell.strategy import OhHellStrategy
from cardtable.players.roster import Roster


def _decide(kind: int, view: OhHellView, policy: Record, memory: Ints) -> int:
    return choose(kind, view.public, view.held, policy, memory)


ROSTER = Roster(KINDS, OhHellStrategy, _decide, OhHellSearcher)
