"""Gin's bundled players."""

from cardtable.games.gin.players.choose import KINDS, choose
from cardtable.games.gin.players.search import GinSearcher
from cardtable.games.gin.players.strategy import GinStrategy
from cardtable.games.gin.view import GinView
from cardtable.players.roster import Roster as Roster
from cardtable.players.roster import kernel_roster
from cardtable.runtime.records import Ints, WeightTree
from cardtable.runtime.records import Record as Record


def _decide(kind: int, view: GinView, policy: WeightTree, memory: Ints) -> int:
    return choose(kind, view.public, view.held, int(view.just_drawn), policy, memory)


ROSTER = kernel_roster(KINDS, _decide)
STRATEGY = GinStrategy
SEARCHER = GinSearcher
