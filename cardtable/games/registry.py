"""The one list of games. Every package has a module of each game's name, and finds it through `PerGame`."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeVar

from cardtable.games.errors import unknown
from cardtable.games.game import Game

NAMES = ("ohhell", "gin", "cribbage", "holdem")

Part = TypeVar("Part")


class PerGame(Mapping[str, Part]):
    """What each game's module in `package` calls `name`. A module is imported when its game is first asked for.

    A game that the package lacks is left out, so that a new one can be built from its rules upward.
    """

    def __init__(self, package: str, name: str) -> None:
        self._package, self._name = package, name
        self._loaded: dict[str, Part] = {}

    @cached_property
    def _games(self) -> tuple[str, ...]:
        return tuple(game for game in NAMES if find_spec(f"{self._package}.{game}"))

    def __getitem__(self, game: str) -> Part:
        if game not in self._loaded:
            if game not in self._games:
                raise KeyError(game)
            self._loaded[game] = getattr(import_module(f"{self._package}.{game}"), self._name)
        return self._loaded[game]

    def __contains__(self, game: object) -> bool:
        return game in self._games

    def __iter__(self) -> Iterator[str]:
        return iter(self._games)

    def __len__(self) -> int:
        return len(self._games)


GAMES = PerGame[Game[Any]]("cardtable.games", "GAME")


def game_named(name: str) -> Game[Any]:
    if name not in GAMES:
        raise unknown("game", name, GAMES)
    return GAMES[name]
