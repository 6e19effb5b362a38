"""`Bridge`: how a game is translated to and from OpenSpiel."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from cardtable.players.roster import Bot
from cardtable.runtime.errors import UsageError

NewBot: TypeAlias = Callable[[Any, int, int], Any]
Settings: TypeAlias = Mapping[str, int]  # an OpenSpiel game's parameters


@dataclass(frozen=True)
class Bridge:
    """How one game is translated to and from OpenSpiel. One game's translation.

    `check` refuses their game's parameters if we cannot play them. `our_action` asks our bot for an action in their
    state. `guest` seats their bot for a game of ours.
    """

    their_name: str
    check: Callable[[Settings], object]
    our_action: Callable[[Any, Bot[Any]], int]
    guest: Callable[[NewBot, int], Bot[Any]]


def require(settings: Settings, **wanted: int) -> None:
    """Refuse an OpenSpiel game unless its parameters have these values."""
    for name, value in wanted.items():
        if settings[name] != value:
            raise UsageError(f"our players need OpenSpiel's {name} to be {value}, not {settings[name]}")
