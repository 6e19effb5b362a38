"""The games that kibitz knows, and where each one's parts are. A part is imported when it is first asked for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import TypeVar, cast

from cardtable.rules.game import Game
from cardtable.runtime.errors import MissingPartError, UsageError, unknown

Part = TypeVar("Part")

ENTRY_POINTS = "kibitz.games"


@dataclass(frozen=True, kw_only=True)
class GameParts:
    """Where a game's parts are, each as `module:name`. A part that the game lacks is left empty.

    docs/adding-a-game.md says which commands need which.
    """

    rules: str  # a `Game`
    players: str = ""  # a `Roster`
    engine: str = "cardtable.matches.engine:BY_TOTALS"  # an `Engine`
    codec: str = ""  # a `Codec`
    starter: str = ""  # a module, with no name after it, that `bot new` copies
    framework: str = ""  # a `Framework`
    exported: str = ""  # a module, with no name after it, that `export` makes a Python bot of
    strategy: str = ""  # a subclass of `Strategy`
    searcher: str = ""  # a class that fits `Searcher`, made from a strategy
    replay: str = ""  # a `GameLog`
    notation: str = ""  # a `Notation`
    formats: str = ""  # a tuple of `FormatEntry`
    analysis: str = ""  # an `Analysis`
    ranking: str = ""  # a `Ranking`
    tuning: str = ""  # a `TuningMethod`
    coach: str = ""  # a subclass of `Coach`
    layout: str = ""  # a `Layout`
    scenes: str = ""  # a subclass of `SceneBuilder`
    table_ui: str = ""  # a `TableUI`


def _built_in(game: str) -> GameParts:
    return GameParts(
        rules=f"cardtable.games.{game}:GAME",
        players=f"cardtable.games.{game}.players:ROSTER",
        engine=f"cardtable.games.{game}.engine:ENGINE",
        codec=f"cardtable.games.{game}.codec:CODEC",
        starter=f"kibitz.games.{game}.starter",
        framework=f"cardtable.games.{game}.framework:FRAMEWORK" * (game in ("ohhell", "gin")),
        exported=f"kibitz.games.{game}.exported" * (game != "holdem"),
        strategy=f"cardtable.games.{game}.players:STRATEGY",
        searcher=f"cardtable.games.{game}.players:SEARCHER",
        replay=f"logparse.games.{game}.replay:LOG",
        notation=f"logparse.games.{game}.native:NOTATION",
        formats=f"logparse.games.{game}.formats:FORMATS",
        analysis=f"stats.games.{game}.analysis:ANALYSIS",
        ranking=f"stats.games.{game}.analysis:RANKING",
        tuning=f"stats.games.{game}.tuning:TUNING",
        coach=f"stats.games.{game}.review.coach:COACH",
        layout=f"reports.games.{game}.layout:LAYOUT",
        scenes=f"reports.games.{game}.scenes:SCENE_BUILDER",
        table_ui=f"kibitz.games.{game}.table_ui:TABLE_UI",
    )


BUILT_IN = {game: _built_in(game) for game in ("ohhell", "gin", "cribbage", "holdem")}


@cache
def all_games() -> dict[str, GameParts]:
    """The built-in games, and then those of installed packages, each under the name of its entry point."""
    from importlib.metadata import entry_points

    games = dict(BUILT_IN)
    for point in entry_points(group=ENTRY_POINTS):
        if games.setdefault(point.name, parts := _load(point.value, GameParts)) is not parts:
            raise UsageError(f"{point.value}: there is already a game named {point.name!r}")
    return games


class PerGame(Mapping[str, Part]):
    """One kind of part, by the name of each game that has it.

    `place` picks the part from a game's `GameParts`. It must be an instance or a subclass of `kind`. `what` says in a
    message what a game lacks.
    """

    def __init__(self, place: Callable[[GameParts], str], kind: type, what: str) -> None:
        self._place, self._kind, self._what = place, kind, what

    def __getitem__(self, game: str) -> Part:
        """The game's part. Raises `UsageError` if there is no such game, or it lacks the part."""
        if not (parts := _parts_of(game)):
            raise unknown("game", game, all_games())
        if not self._place(parts):
            raise self.lacking(game)
        return cast(Part, _load(self._place(parts), self._kind))

    def __contains__(self, game: object) -> bool:
        return isinstance(game, str) and bool((parts := _parts_of(game)) and self._place(parts))

    def __iter__(self) -> Iterator[str]:
        return (game for game in all_games() if game in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def lacking(self, game: str) -> MissingPartError:
        return MissingPartError(f"the game {game} has no {self._what}")


def _parts_of(game: str) -> GameParts | None:
    return BUILT_IN.get(game) or all_games().get(game)


def _load(place: str, kind: type[Part]) -> Part:
    return cast(Part, _loaded(place, cast(type, kind)))


@cache
def _loaded(place: str, kind: type) -> object:
    try:
        part = resolve_name(place)
    except (ImportError, AttributeError, ValueError) as error:
        raise UsageError(f"the part of a game at {place} cannot be loaded: {error}") from error
    if not (isinstance(part, kind) or (isinstance(part, type) and issubclass(part, kind))):
        raise UsageError(f"the part of a game at {place} must be a {kind.__name__}, not {part!r:.60}")
    return part


GAMES = PerGame[Game](lambda parts: parts.rules, Game, "rules")
