"""Hold'em's bundled players. They play fixed limit: none plays no-limit or pot-limit."""

from typing import Any

from cardtable.games.errors import UsageError
from cardtable.games.holdem.view import HoldemView
from cardtable.games.jit import Ints, Record
from cardtable.players.holdem.choose import KINDS, choose
from cardtable.players.holdem.strategy import HoldemStrategy
from cardtable.players.roster import Roster


def _decide(kind: int, view: HoldemView, policy: Record, memory: Ints) -> int:
    return choose(kind, view.public, view.held, policy, memory)


def _searcher(_strategy: HoldemStrategy) -> Any:
    raise UsageError("hold'em has no search player yet")


ROSTER = Roster(KINDS, HoldemStrategy, _decide, _searcher)
