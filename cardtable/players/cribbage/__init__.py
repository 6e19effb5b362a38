"""Cribbage's bundled players."""

from cardtable.games.cribbage.view import CribbageView
from cardtable.games.jit import Ints, Record
from cardtable.players.cribbage.choose import KINDS, choose
from cardtable.players.cribbage.search import CribbageSearcher
from cardtable.players.cribbage.strategy import CribbageStrategy
from cardtable.players.roster import Roster


def _decide(kind: int, view: CribbageView, policy: Record, memory: Ints) -> int:
    return choose(kind, view.public, view.held, view.laid, policy, memory)


ROSTER = Roster(KINDS, CribbageStrategy, _decide, CribbageSearcher)
