"""The tables of formats, and of each game's replay."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from cardtable.runtime.errors import UsageError, unknown
from cardtable.runtime.user_modules import run_as_module
from logparse.formats.detection import SIGNS, Sign
from logparse.formats.interface import GAME_LOGS, Format
from logparse.formats.plugin_errors import blame, guarded

ENTRY_POINTS = "kibitz.formats"

_FIRST_LOOK = 100_000  # characters


@dataclass(frozen=True)
class Formats:
    """The formats of the `plugins`, then those of installed packages, then our own. Only the paths are pickled.

    One of ours is imported when it is first asked for.
    """

    plugins: tuple[Path, ...] = ()

    def __iter__(self) -> Iterator[Format]:
        return (self[name] for name in [*_theirs(self.plugins), *SIGNS])

    def __contains__(self, name: str) -> bool:
        return name in _theirs(self.plugins) or name in SIGNS

    def __getitem__(self, name: str) -> Format:
        if name not in self:
            raise unknown("log format", name, [*_theirs(self.plugins), *SIGNS])
        return _ours(name) if name in SIGNS else _theirs(self.plugins)[name]

    def detect(self, head: str) -> Format | None:
        """A file's first lines nearly always tell, and are much quicker to search."""
        starts = (head[:_FIRST_LOOK], head) if len(head) > _FIRST_LOOK else (head,)
        signs: Mapping[str, Format | Sign] = {**_theirs(self.plugins), **SIGNS}
        return next((self[name] for start in starts for name, sign in signs.items() if sign.recognises(start)), None)

    def objections(self, head: str) -> list[str]:
        """Why each plugin that comes near to reading a file does not."""
        return [f"as {name}, {why}" for name, one in _theirs(self.plugins).items() if (why := one.objection(head))]


@cache
def _ours(name: str) -> Format:
    found: Format = import_module(f"logparse.{SIGNS[name].module}").FORMAT
    return found


@cache
def _theirs(plugins: tuple[Path, ...]) -> Mapping[str, Format]:
    offered = [(str(plugin), _run(plugin), hashlib.sha256(plugin.read_bytes()).hexdigest()) for plugin in plugins]
    for point in entry_points(group=ENTRY_POINTS):
        try:
            offered.append((point.value, point.load(), point.dist.version if point.dist else ""))
        except Exception as error:
            raise UsageError(f"the installed format {point.value} cannot be loaded: {error!r}") from None
    formats: dict[str, Format] = {}
    for origin, one, edition in offered:
        if not isinstance(one, Format):
            raise UsageError(f"{origin}: a plugin must set FORMAT to what hand_format() gives")
        if one.name in formats or one.name in SIGNS:
            raise UsageError(f"{origin}: there is already a format named {one.name!r}")
        for game in one.games:
            if game not in GAME_LOGS:
                raise UsageError(f"{origin}: {unknown('game', game, GAME_LOGS)}")
        formats[one.name] = guarded(replace(one, edition=one.edition or edition), GAME_LOGS)
    return formats


def _run(plugin: Path) -> object:
    if not plugin.is_file():
        raise UsageError(f"{plugin}: there is no such plugin file")
    try:
        return getattr(run_as_module(plugin, f"kibitz_plugin_{plugin.stem}"), "FORMAT", None)
    except Exception as error:
        raise UsageError(f"the plugin cannot be loaded: {blame(error)}") from None
