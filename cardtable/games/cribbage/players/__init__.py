"""Cribbage's bundled players."""

from cardtable.games.cribbage.players.choose import KINDS, choose
from cardtable.games.cribbage.players.search import CribbageSearcher
from cardtable.games.cribbage.players.strategy import CribbageStrategy
from cardtable.games.cribbage.view import CribbageView
from cardtable.players.roster import Roster
from cardtable.runtime.jit import Ints, Record


def _decide(kind: int, view: CribbageView, policy: Record, memory: Ints) -> int:
    return choose(kind, view.public, view.held, view.laid, policy, memory)


ROSTER = Roster(KINDS, CribbageStrategy, _decide, CribbageSearcher)
