"""The interface behind which each game's translation to and from OpenSpiel sits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from cardtable.players.roster import Bot

NewBot: TypeAlias = Callable[[Any, int, int], Any]


@dataclass(frozen=True)
class Bridge:
    """`our_action` asks one of our bots for an action in their state. `guest` seats one of theirs for a game of ours."""

    their_name: str
    our_action: Callable[[Any, Bot[Any]], int]
    guest: Callable[[NewBot, int], Bot[Any]]
