"""`Engine`: how a match scores a game and, if it can, plays one in machine code."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

from typing_extensions import TypeVar

from cardtable.games.registry import PerGame
from cardtable.rules.game import Table
from cardtable.runtime.records import Record

GameTable = TypeVar("GameTable", bound=Table, default=Table)


class CompiledLoop(NamedTuple):
    """A kernel that plays one whole game between bundled players, and the type of the state that it plays on.

    It is given a blank state, the match's seed, the game's index, each entrant's kind, policy and memory, and the
    array for their tallies.
    """

    state_type: type[Record]
    play_out: Callable[..., None]


@dataclass(frozen=True)
class Engine(Generic[GameTable]):
    """A game's side of a match. `tally` reads a seat's counts off a finished game, and `tallies` names them.

    `rates` names further results, each as one tally over another. A bot keeps its memory through `block` deals.
    """

    tally: Callable[[GameTable, int], Sequence[float]]
    tallies: tuple[str, ...] = ("wins", "score", "hands")  # every game has these three
    rates: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    block: int = 1
    compiled: CompiledLoop | None = None


def _tally_by_totals(table: Table, seat: int) -> tuple[float, ...]:
    totals = table.totals
    return (totals[seat] == max(totals)) / totals.count(max(totals)), totals[seat], table.number


# For a game that the highest total wins. Those who tie share the win.
BY_TOTALS = Engine(_tally_by_totals)

ENGINES = PerGame[Engine](lambda parts: parts.engine, Engine, "match engine")
