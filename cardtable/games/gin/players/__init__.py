"""Gin's bundled players."""

from cardtable.games.gin.players.choose import KINDS, choose
from cardtable.games.gin.players.search import GinSearcher
from cardtable.games.gin.players.strategy import GinStrategy
from cardtable.games.gin.view import GinView
from cardtable.players.roster import Roster
from cardtable.runtime.jit import Ints, Record


def _decide(kind: int, view: GinView, policy: Record, memory: Ints) -> int:
    return choose(kind, view.public, view.held, int(view.just_drawn), policy, memory)


ROSTER = Roster(KINDS, GinStrategy, _decide, GinSearcher)
