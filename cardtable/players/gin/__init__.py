"""Gin's bundled players."""

from cardtable.games.gin.view import GinView
from cardtable.games.jit import Ints, Record
from cardtable.players.gin.choose import KINDS, choose
from cardtable.players.gin.search import GinSearcher
from cardtable.players.gin.strategy import GinStrategy
from cardtable.players.roster import Roster


def _decide(kind: int, view: GinView, policy: Record, memory: Ints) -> int:
    return choose(kind, view.public, view.held, int(view.just_drawn), policy, memory)


ROSTER = Roster(KINDS, GinStrategy, _decide, GinSearcher)
