"""The table of games."""

from typing import Any

from cardtable.games import gin, ohhell
from cardtable.games.errors import unknown
from cardtable.games.game import Game

GAMES: dict[str, Game[Any]] = {game.name: game for game in (ohhell.GAME, gin.GAME)}


def game_named(name: str) -> Game[Any]:
    if name not in GAMES:
        raise unknown("game", name, GAMES)
    return GAMES[name]
