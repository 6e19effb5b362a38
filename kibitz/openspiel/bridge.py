"""The interface behind which each game's translation to and from OpenSpiel sits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from cardtable.players.roster import Bot

NewBot: TypeAlias = Callable[[Any, int, int], Any]


@dataclass(frozen=True)
class Bridge:
    """`our_action` asks our bot for an action in their state. `guest` seats their bot for a game of ours."""

    their_name: str
    our_action: Callable[[Any, Bot[Any]], int]
    guest: Callable[[NewBot, int], Bot[Any]]
