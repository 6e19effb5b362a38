"""`TableUI`: what the live table and the adviser say and ask in a game."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic

from typing_extensions import TypeVar

from cardtable.games.registry import PerGame
from cardtable.rules.events import Event
from cardtable.rules.game import Table, View
from kibitz.live.asking import Ask
from kibitz.live.mirror import Mirror

SeatView = TypeVar("SeatView", bound=View, default=View)


@dataclass(frozen=True)
class Reasons:
    """The reasons for a move.

    `figures` are each a name and its value. `likely` has the chance that the opponent holds each of some cards.
    """

    lines: Sequence[str]
    figures: Sequence[tuple[str, str]] = ()
    likely: Sequence[tuple[str, float]] = ()


class TableUI(ABC, Generic[SeatView]):
    """A game's questions and explanations, for people."""

    mirror: type[Mirror[Any]]
    seats: range  # how many can play
    short_game = ""  # the rule options that make a game short, where the rules decide its length
    games = 1  # at one sitting, unless another number is asked for
    measure = "Chance of winning the game"  # what the search's values are
    measure_format = ".1%"

    @abstractmethod
    def ask(self, view: SeatView) -> Ask: ...

    @abstractmethod
    def reasons(self, view: SeatView, move: int, strategy: Any) -> Reasons: ...

    def rivals(self, view: SeatView, players: int) -> Sequence[int]:
        """The seats whose play still matters to this one, the most telling first."""
        return [seat for seat in range(players) if seat != view.seat]

    def is_secret_question(self, table: Table) -> bool:
        """Whether the others must not learn that the mover is being asked. They see its last move once it answers."""
        return False

    def opening(self, rules: Any, games: int) -> Sequence[int]:
        """Each seat's score as a sitting starts, if it is carried from game to game."""
        return ()

    def as_seen(self, events: Sequence[Event], seat: int | None) -> Sequence[Event]:
        """A finished game, less what stays secret from a seat or a spectator even then."""
        return events


TABLE_UIS = PerGame[TableUI](lambda parts: parts.table_ui, TableUI, "live table")
