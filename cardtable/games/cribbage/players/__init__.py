"""Cribbage's bundled players."""

from cardtable.games.cribbage.players.choose import KINDS, choose
from cardtable.games.cribbage.players.search import CribbageSearcher
from cardtable.games.cribbage.players.strategy import CribbageStrategy
from cardtable.games.cribbage.view import CribbageView
from cardtable.players.roster import Roster as Roster
from cardtable.players.roster import kernel_roster
from cardtable.runtime.records import Ints, WeightTree
from cardtable.runtime.records import Record as Record


def _decide(kind: int, view: CribbageView, policy: WeightTree, memory: Ints) -> int:
    return choose(kind, view.public, view.held, view.laid, policy, memory)


ROSTER = kernel_roster(KINDS, _decide)
STRATEGY = CribbageStrategy
SEARCHER = CribbageSearcher
