"""`Bridge`: how a game is translated to and from OpenSpiel."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from cardtable.players.roster import Bot
from cardtable.runtime.errors import UsageError

Settings: TypeAlias = Mapping[str, int]  # an OpenSpiel game's parameters


class GameType(Protocol):
    short_name: str


class Game(Protocol):
    """What we use of a `pyspiel.Game`, which has no types of its own."""

    def get_type(self) -> GameType: ...
    def get_parameters(self) -> Settings: ...
    def new_initial_state(self) -> "State": ...


class State(Protocol):
    """What we use of a `pyspiel.State`. Only gin's has `knock_card` and `hands`."""

    def get_game(self) -> Game: ...
    def num_players(self) -> int: ...
    def current_player(self) -> int: ...
    def is_terminal(self) -> bool: ...
    def history(self) -> list[int]: ...
    def legal_actions(self) -> list[int]: ...
    def apply_action(self, action: int) -> None: ...
    def knock_card(self) -> int: ...
    def hands(self) -> list[list[int]]: ...


class TheirBot(Protocol):
    def step(self, state: State, /) -> int: ...


NewBot: TypeAlias = Callable[[Game, int, int], TheirBot]  # from the game, the seat and a seed


@dataclass(frozen=True)
class Bridge:
    """How one game is translated to and from OpenSpiel.

    `check` refuses their game's parameters if we cannot play them. `our_action` asks our bot for an action in their
    state. `guest` seats their bot for a game of ours.
    """

    their_name: str
    check: Callable[[Settings], object]
    our_action: Callable[[State, Bot[Any]], int]
    guest: Callable[[NewBot, int], Bot[Any]]


def require(settings: Settings, **wanted: int) -> None:
    """Refuse an OpenSpiel game unless its parameters have these values."""
    for name, value in wanted.items():
        if settings[name] != value:
            raise UsageError(f"our players need OpenSpiel's {name} to be {value}, not {settings[name]}")
