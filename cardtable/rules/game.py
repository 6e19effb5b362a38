"""The base classes of a game: its rules, a game in play, and what one seat sees of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, cast

from typing_extensions import TypeVar

from cardtable.games.penalties import Fault, Penalty
from cardtable.rules.cards import Card, cards_of
from cardtable.rules.events import Event, HandStart
from cardtable.rules.rule_sets import RuleSet, describe_rules, parse_rules
from cardtable.runtime.errors import IllegalMoveError


@dataclass(frozen=True, slots=True)
class View:
    """All that one seat may know. `legal` is empty unless it is the seat's turn, and `held` is its cards as bits."""

    seat: int
    legal: tuple[int, ...]
    held: int

    @property
    def hand(self) -> tuple[Card, ...]:
        return cards_of(self.held)


SeatView = TypeVar("SeatView", bound=View, covariant=True, default=View)


class Table(ABC, Generic[SeatView]):
    """One game in play, from its first deal to its end. The seed alone decides the cards of every hand.

    A subclass gives the rules: who is to move, which moves are legal, what a move does, and what a seat can see.
    """

    rule_sets: ClassVar[Mapping[str, RuleSet]]

    def __init__(self, rules: RuleSet, players: Sequence[str], seed: int, game_id: int = 0) -> None:
        rules.require("players", len(players), len(players))
        self.rules = rules
        self.players = tuple(players)
        self.seed = seed
        self.game_id = game_id
        self.events: list[Event] = []
        self.penalties: list[Penalty] = []
        self.stderr: dict[int, str] = {}  # the last words of each seat that crashed, which no log holds
        self._hand_start = 0
        self._described = describe_rules(rules, self.rule_sets)

    @property
    @abstractmethod
    def number(self) -> int:
        """The number of the hand in play, from 1."""

    @property
    @abstractmethod
    def to_move(self) -> int:
        """The seat whose turn it is."""

    @property
    @abstractmethod
    def over(self) -> bool:
        """Whether the game has ended."""

    @property
    @abstractmethod
    def totals(self) -> tuple[int, ...]:
        """Each seat's score so far. Higher is better."""

    @abstractmethod
    def legal_moves(self) -> tuple[int, ...]:
        """The moves open to the seat whose turn it is. Each one's `str` is its text in logs and messages."""

    @abstractmethod
    def view(self, seat: int) -> SeatView:
        """What a seat may know now."""

    @abstractmethod
    def _apply(self, move: int) -> None:
        """Make a legal move, emit its events, and deal again if it ends a hand but not the game."""

    def play(self, move: int) -> None:
        """Make a move for the seat whose turn it is. Raises `IllegalMoveError` if the rules do not allow it."""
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

    def _begin_hand(self, deal: type[HandStart], **facts: object) -> None:
        """Emit the first event of a hand."""
        self._hand_start = len(self.events)
        self._emit(deal, game_id=self.game_id, rules=self._described, **facts)

    def _emit(self, event: Callable[..., Event], /, **facts: object) -> None:
        """Add an event to the hand in play."""
        self.events.append(event(hand_id=self.number, step=len(self.events) - self._hand_start, **facts))


GameRules = TypeVar("GameRules", bound=RuleSet, default=RuleSet)


@dataclass(frozen=True)
class Game(Generic[GameRules]):
    """A game's names, rule sets and events. `table` starts a game from its rules, players, seed and id.

    The first of `rule_sets` is the default. `own_events` maps each event table's name to its event class, and must
    have `deals` and `seats`.
    """

    name: str
    title: str
    rule_sets: Mapping[str, GameRules]
    table: Callable[[GameRules, Sequence[str], int, int], Table]
    own_events: Mapping[str, type[Event]]

    @property
    def event_tables(self) -> Mapping[str, type[Event]]:
        return {**self.own_events, "penalties": Penalty}

    def rules(self, text: str = "") -> GameRules:
        """The rule set that a text such as `monash,hook=off` names."""
        return parse_rules(text, self.rule_sets)

    def describe(self, rules: GameRules) -> str:
        """The text that names a rule set."""
        return describe_rules(rules, self.rule_sets)
