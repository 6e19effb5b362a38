"""The tables of formats, and of each game's replay."""

import hashlib
import runpy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import entry_points
from itertools import chain
from pathlib import Path

from cardtable.games.errors import UsageError, unknown
from cardtable.games.registry import PerGame
from logparse.format import Format, GameLog
from logparse.formats import native
from logparse.plugins.guarding import blame, guarded

GAME_LOGS = PerGame[GameLog]("logparse", "LOG")

BUILT_IN = (native.FORMAT, *chain(*PerGame[Sequence[Format]]("logparse.formats", "FORMATS").values()))
ENTRY_POINTS = "kibitz.formats"

_TRIED = sorted(BUILT_IN, key=lambda one: not one.unmistakable)
_FIRST_LOOK = 100_000  # characters


@dataclass(frozen=True)
class Formats:
    """The formats of the `plugins`, then those of installed packages, then our own. Only the paths are pickled."""

    plugins: tuple[Path, ...] = ()

    def __iter__(self) -> Iterator[Format]:
        return iter(_by_name(self.plugins).values())

    def __contains__(self, name: str) -> bool:
        return name in _by_name(self.plugins)

    def __getitem__(self, name: str) -> Format:
        if name not in self:
            raise unknown("log format", name, _by_name(self.plugins))
        return _by_name(self.plugins)[name]

    def detect(self, head: str) -> Format | None:
        """A file's first lines nearly always tell, and are much quicker to search."""
        starts = (head[:_FIRST_LOOK], head) if len(head) > _FIRST_LOOK else (head,)
        formats = [*self][: -len(BUILT_IN)] + _TRIED
        return next((one for start in starts for one in formats if one.recognises(start)), None)


@cache
def _by_name(plugins: tuple[Path, ...]) -> Mapping[str, Format]:
    offered = [(str(plugin), _run(plugin), hashlib.sha256(plugin.read_bytes()).hexdigest()) for plugin in plugins]
    for point in entry_points(group=ENTRY_POINTS):
        try:
            offered.append((point.value, point.load(), point.dist.version if point.dist else ""))
        except Exception as error:
            raise UsageError(f"the installed format {point.value} cannot be loaded: {error!r}") from None
    formats: dict[str, Format] = {}
    for origin, one, edition in offered:
        if not isinstance(one, Format):
            raise UsageError(f"{origin}: a plugin must set FORMAT to a logparse Format")
        if one.name in formats or any(one.name == ours.name for ours in BUILT_IN):
            raise UsageError(f"{origin}: there is already a format named {one.name!r}")
        for game in one.games:
            if game not in GAME_LOGS:
                raise UsageError(f"{origin}: {unknown('game', game, GAME_LOGS)}")
        formats[one.name] = guarded(replace(one, edition=one.edition or edition), GAME_LOGS)
    return formats | {one.name: one for one in BUILT_IN}


def _run(plugin: Path) -> object:
    if not plugin.is_file():
        raise UsageError(f"{plugin}: there is no such plugin file")
    try:
        return runpy.run_path(str(plugin), run_name=f"kibitz_plugin_{plugin.stem}").get("FORMAT")
    except Exception as error:
        raise UsageError(f"the plugin cannot be loaded: {blame(error)}") from None
