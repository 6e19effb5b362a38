"""The list of games, and where each one's parts are. A part is imported when it is first asked for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any, TypeVar

from cardtable.rules.game import Game
from cardtable.runtime.errors import UsageError, unknown

Part = TypeVar("Part")


@dataclass(frozen=True, kw_only=True)
class GameParts:
    """Where a game's parts are, each as `module:name`. A part that the game lacks is left empty."""

    rules: str  # a `Game`
    players: str = ""  # a `Roster`
    engine: str = ""  # an `Engine`
    codec: str = ""  # a `Codec`
    replay: str = ""  # a `GameLog`
    notation: str = ""  # a `Notation`
    analysis: str = ""  # an `Analysis`
    ranking: str = ""  # a `Ranking`
    coach: str = ""  # a subclass of `Coach`
    layout: str = ""  # a `Layout`
    stage: str = ""  # a subclass of `Stage`
    table_ui: str = ""  # a `TableUI`


def _built_in(game: str) -> GameParts:
    return GameParts(
        rules=f"cardtable.games.{game}:GAME",
        players=f"cardtable.games.{game}.players:ROSTER",
        engine=f"cardtable.games.{game}.engine:ENGINE",
        codec=f"cardtable.games.{game}.codec:CODEC",
        replay=f"logparse.games.{game}.replay:LOG",
        notation=f"logparse.games.{game}.native:NOTATION",
        analysis=f"stats.games.{game}.analysis:ANALYSIS",
        ranking=f"stats.games.{game}.ranking:RANKING",
        coach=f"stats.games.{game}.review.coach:COACH",
        layout=f"reports.games.{game}.layout:LAYOUT",
        stage=f"reports.games.{game}.stage:STAGE",
        table_ui=f"kibitz.games.{game}.table_ui:TABLE_UI",
    )


NAMES = ("ohhell", "gin", "cribbage", "holdem")
PARTS = {game: _built_in(game) for game in NAMES}


class PerGame(Mapping[str, Part]):
    """One kind of part, by the name of each game that has it. `what` says in a message what a game lacks."""

    def __init__(self, place: Callable[[GameParts], str], what: str) -> None:
        self._place, self._what = place, what

    def __getitem__(self, game: str) -> Part:
        """Raises `UsageError` if there is no such game, or it lacks the part."""
        if game not in PARTS:
            raise unknown("game", game, PARTS)
        if not (place := self._place(PARTS[game])):
            raise UsageError(f"the game {game} has no {self._what}")
        part: Part = _imported(place)
        return part

    def __contains__(self, game: object) -> bool:
        return isinstance(game, str) and game in PARTS and bool(self._place(PARTS[game]))

    def __iter__(self) -> Iterator[str]:
        return (game for game in PARTS if game in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


_imported = cache(resolve_name)

GAMES = PerGame[Game[Any]](lambda parts: parts.rules, "rules")
