"""The base classes of a game: its rules, a game in play, and what one seat sees of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar, cast

import numpy as np

from cardtable.games.penalties import Fault, Penalty
from cardtable.rules.cards import Card, cards_of
from cardtable.rules.events import Event, HandStart, Seat
from cardtable.rules.rule_sets import Rules, RuleSet, describe_rules, parse_rules
from cardtable.runtime.errors import IllegalMoveError
from cardtable.runtime.jit import Record


@dataclass(frozen=True, slots=True)
class View:
    """All that one seat may know. `public` and `held` are the same facts in the form that kernels take."""

    seat: int
    legal: tuple[int, ...]
    held: int
    public: Record = field(repr=False)

    @property
    def hand(self) -> tuple[Card, ...]:
        return cards_of(self.held)

    @property
    def mover(self) -> int | None:
        """None where nobody is left to move."""
        return None if (seat := int(self.public["mover"])) < 0 else seat

    @property
    def number(self) -> int:
        """The hand's, from 1."""
        return int(self.public["number"])

    @property
    def totals(self) -> tuple[int, ...]:
        """Each seat's score in the game so far."""
        return self._by_seat("totals")

    def _by_seat(self, field: str) -> tuple[int, ...]:
        return tuple(self.public[field][: self.public["rules"]["players"]].tolist())


SeatView = TypeVar("SeatView", bound=View)


class Table(ABC, Generic[SeatView]):
    """One whole game. The seed alone decides the cards of every hand."""

    state_type: ClassVar[np.dtype[np.void]]
    rule_sets: ClassVar[Mapping[str, RuleSet]]

    def __init__(self, rules: RuleSet, players: Sequence[str], seed: int, game_id: int = 0) -> None:
        rules.require("players", len(players), len(players))
        self.rules = rules
        self.state = rules.blank_state(self.state_type)
        self.public = self.state["public"]
        self.players = tuple(players)
        self.seed = seed
        self.game_id = game_id
        self.events: list[Event] = []
        self.penalties: list[Penalty] = []
        self._hand_start = 0
        self._described = describe_rules(rules, self.rule_sets)
        self._deal()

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
    def legal_moves(self) -> tuple[int, ...]: ...

    @abstractmethod
    def view(self, seat: int) -> SeatView: ...

    def play(self, move: int) -> None:
        """Make the move for the seat whose turn it is, and deal again if it ends the hand."""
        legal = self.legal_moves()
        if not isinstance(move, int) or move not in legal:
            if self.over:
                raise IllegalMoveError("the game is over")
            choices = ", ".join(map(str, legal))
            raise IllegalMoveError(f"{self.players[self.to_move]} may not play {move}, only {choices}")
        self._apply(int(move))

    def penalise(self, seat: int, fault: Fault, reason: str) -> None:
        """Record a forfeit. The game goes on, and the caller finds the seat a stand-in."""
        self._emit(Penalty, seat=seat, fault=fault, reason=reason)
        self.penalties.append(cast(Penalty, self.events[-1]))
        self._hand_start += 1  # a penalty is no step of the hand

    @abstractmethod
    def _apply(self, move: int) -> None: ...

    @abstractmethod
    def _deal(self) -> None: ...

    def _hand(self, seat: int) -> int:
        return int(self.state["hands"][seat])

    def _begin_hand(self, deal: type[HandStart], **facts: Any) -> None:
        self._hand_start = len(self.events)
        self._emit(deal, game_id=self.game_id, rules=self._described, **facts)

    def _emit_seats(self, event: type[Seat] = Seat, **facts: Any) -> None:
        for seat, player in enumerate(self.players):
            self._emit(event, seat=seat, player=player, cards=cards_of(self._hand(seat)), **facts)

    def _emit(self, event: Callable[..., Event], /, **facts: Any) -> None:
        step = len(self.events) - self._hand_start
        self.events.append(event(hand_id=int(self.public["number"]), step=step, **facts))


@dataclass(frozen=True)
class Game(Generic[Rules]):
    name: str
    title: str
    rule_sets: Mapping[str, Rules]
    table: Callable[[Rules, Sequence[str], int, int], Table[Any]]
    own_events: Mapping[str, type[Event]]

    @property
    def event_tables(self) -> Mapping[str, type[Event]]:
        return {**self.own_events, "penalties": Penalty}

    def rules(self, text: str = "") -> Rules:
        return parse_rules(text, self.rule_sets)

    def describe(self, rules: Rules) -> str:
        return describe_rules(rules, self.rule_sets)
