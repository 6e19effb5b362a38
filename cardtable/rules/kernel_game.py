"""The base classes of a game whose rules are kernels, and whose state is one numpy record.

The record's `public` part holds all that everyone knows, with at least `rules`, `number`, `mover`, `over` and `totals`.
Beside it lie `hands` and any other secrets. A view gets only `public` and the seat's own cards.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from typing_extensions import TypeVar

from cardtable.rules.cards import cards_of
from cardtable.rules.events import Seat
from cardtable.rules.game import Table, View
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.records import Record


@dataclass(frozen=True, slots=True)
class KernelView(View):
    """A view that holds a copy of the `public` record."""

    public: Record = field(repr=False)

    @property
    def mover(self) -> int | None:
        """The seat whose turn it is, or None where nobody is left to move."""
        return None if (seat := int(self.public["mover"])) < 0 else seat

    @property
    def number(self) -> int:
        """The number of the hand, from 1."""
        return int(self.public["number"])

    @property
    def totals(self) -> tuple[int, ...]:
        """Each seat's score in the game so far."""
        return self._by_seat("totals")

    def _by_seat(self, field: str) -> tuple[int, ...]:
        return tuple(self.public[field][: self.public["rules"]["players"]].tolist())


SeatView = TypeVar("SeatView", bound=KernelView, covariant=True, default=KernelView)


class KernelTable(Table[SeatView]):
    """A game in play whose `state` is a record of the type `state_type`."""

    state_type: ClassVar[type[Record]]

    def __init__(self, rules: RuleSet, players: Sequence[str], seed: int, game_id: int = 0) -> None:
        super().__init__(rules, players, seed, game_id)
        self.state = rules.blank_state(self.state_type)
        self.public: Record = self.state["public"]
        self._deal()

    @property
    def number(self) -> int:
        return int(self.public["number"])

    @property
    def to_move(self) -> int:
        return int(self.public["mover"])

    @property
    def over(self) -> bool:
        return bool(self.public["over"])

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(self.public["totals"][: len(self.players)].tolist())

    @abstractmethod
    def _deal(self) -> None:
        """Start the game's next hand, and emit its first events."""

    def _hand(self, seat: int) -> int:
        return int(self.state["hands"][seat])

    def _emit_seats(self, event: type[Seat] = Seat, **facts: object) -> None:
        for seat, player in enumerate(self.players):
            self._emit(event, seat=seat, player=player, cards=cards_of(self._hand(seat)), **facts)
