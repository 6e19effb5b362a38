"""A picture of a table in any game, as plain data. A card is its name, or None if it lies face down.

Text never holds a player's name: `{1}` stands for the player in seat 1, `[TS]` for a card and `[S]` for a suit.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from cardtable.rules.cards import CARD_NAMES

Faces: TypeAlias = Sequence[str | None]


@dataclass(frozen=True, slots=True)
class Group:
    cards: Faces
    label: str = ""


@dataclass(frozen=True, slots=True)
class Place:
    """A seat. The `badge` is drawn as a disc with its first letter."""

    name: str
    score: str
    hand: Sequence[Group]
    note: str = ""
    badge: str = ""
    bet: str = ""
    out: bool = False


@dataclass(frozen=True, slots=True)
class Pile:
    """Cards on the table.

    With several `places` the cards lie side by side. Otherwise they overlap, the top one last.
    """

    key: str
    label: str
    cards: Faces
    places: int = 1


@dataclass(frozen=True, slots=True)
class Pegs:
    target: int
    front: Sequence[int]
    back: Sequence[int]


@dataclass(frozen=True, slots=True)
class Entry:
    """A part of a hand's score, with the items that make it up."""

    title: str
    total: str
    items: Sequence[tuple[str, str]] = ()
    groups: Sequence[Group] = ()


@dataclass(frozen=True, slots=True)
class Scene:
    """A picture of a table.

    `actor` has just moved. `fresh` is a card just drawn, and `winning` the best card of the `trick`.
    """

    facts: Sequence[str]
    seats: Sequence[Place]
    piles: Sequence[Pile]
    sheet: Sequence[Entry]
    actor: int | None
    fresh: str | None = None
    trick: Sequence[tuple[int, str]] | None = None
    winning: str | None = None
    pegs: Pegs | None = None
    pot: str | None = None


@dataclass(frozen=True, slots=True)
class Frame:
    """The table after the event at `step` and those that go with it. `lines` say what happened."""

    hand_id: int
    step: int
    scene: Scene
    lines: Sequence[str]
    ends_hand: bool


def faces(cards: Iterable[int | None]) -> list[str | None]:
    return [None if card is None else CARD_NAMES[card] for card in cards]


def spelt(*cards: int) -> str:
    return " ".join(f"[{CARD_NAMES[card]}]" for card in cards)


def who(seat: int | None) -> str:
    return "Nobody" if seat is None else f"{{{seat}}}"
