"""`SceneBuilder`: how a game's events become pictures of its table."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import ClassVar

from cardtable.games.penalties import Penalty
from cardtable.games.registry import PerGame
from cardtable.rules.cards import Card
from cardtable.rules.events import Event, HandStart, Seat
from reports.replayer.scene import Entry, Faces, Frame, Scene, faces, who

EVERY_SEAT = range(100)


class SceneBuilder(ABC):
    """Turns a game's events into pictures.

    Follows a game for one onlooker. A seat's cards are in its scenes only if that seat is `visible` or has shown.
    """

    frame_events: ClassVar[tuple[type[Event], ...]]  # the events that get a frame of their own, as a deal does
    actor: int | None

    def __init__(self, visible: Container[int], totals: Sequence[int | Decimal] = ()) -> None:
        self.visible = visible
        self.totals: defaultdict[int, int | Decimal] = defaultdict(int, enumerate(totals))
        self.number = 0
        self._clear()

    def frames(self, events: Iterable[Event]) -> Iterator[Frame]:
        """The events as frames. They must not stop within a frame's events, as a table's moves never do."""
        for frame in self.split(events):
            lines = self.follow(frame)
            yield Frame(frame[0].hand_id, frame[0].step, self.scene(), lines, self.ended)

    @classmethod
    def split(cls, events: Iterable[Event]) -> Iterator[list[Event]]:
        """The events of each frame."""
        frame: list[Event] = []
        for event in events:
            if frame and isinstance(event, (HandStart, *cls.frame_events)):
                yield frame
                frame = []
            frame.append(event)
        if frame:
            yield frame

    def follow(self, events: Iterable[Event]) -> list[str]:
        """Take in the events without drawing them. Gives their lines."""
        return [line for event in events if (line := self._follow(event))]

    def _follow(self, event: Event) -> str | None:
        if isinstance(event, Penalty):
            return f"{who(event.seat)} forfeits ({event.fault}), and a stand-in plays on"
        if isinstance(event, HandStart):
            self.number += 1
            self._clear()
        elif isinstance(event, Seat):
            self.names[event.seat], self.hands[event.seat] = event.player, list(event.cards or [None] * self.dealt())
        elif isinstance(event, self.frame_events):
            self.actor = getattr(event, "seat", None)
        return self.see(event)

    def _clear(self) -> None:
        self.names: dict[int, str] = {}
        self.hands: dict[int, list[Card | None]] = {}
        self.shown: set[int] = set()
        self.sheet: list[Entry] = []
        self.actor = None
        self.ended = False

    @abstractmethod
    def dealt(self) -> int:
        """How many cards each seat gets in this hand."""

    @abstractmethod
    def see(self, event: Event) -> str | None:
        """Take in an event, and say what the onlooker saw of it."""

    @abstractmethod
    def scene(self) -> Scene: ...

    @property
    def seats(self) -> range:
        return range(len(self.names))

    def open_cards(self, seat: int) -> list[Card]:
        """The cards in a hand that the onlooker can see."""
        may_see = seat in self.visible or seat in self.shown
        return [card for card in self.hands[seat] if card is not None and may_see]

    def holding(self, seat: int, order: Callable[[Card], int | tuple[int, ...]]) -> Faces:
        seen = sorted(self.open_cards(seat), key=order)
        return faces(seen) + [None] * (len(self.hands[seat]) - len(seen))

    def give_up(self, seat: int, card: Card) -> None:
        hand = self.hands[seat]
        if card in hand or None in hand:
            hand.remove(card if card in hand else None)


def by_rank(card: Card) -> tuple[int, int]:
    return card % 13, card // 13


SCENE_BUILDERS = PerGame[type[SceneBuilder]](lambda parts: parts.scenes, SceneBuilder, "pictures of its table")
