"""All the log formats: those of the games, and those that users add."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from cardtable.games.registry import PerGame
from cardtable.runtime.errors import UsageError, unknown
from cardtable.runtime.user_modules import blame, run_as_module
from logparse import native, openspiel
from logparse.formats.detection import FormatEntry
from logparse.formats.interface import GAME_LOGS, Format
from logparse.formats.plugin_errors import guarded

ENTRY_POINTS = "kibitz.formats"

_FIRST_LOOK = 100_000  # characters


GAME_FORMATS = PerGame[Sequence[FormatEntry]](lambda parts: parts.formats, tuple, "log formats of other programs")


@dataclass(frozen=True)
class Formats:
    """The formats of the `plugins`, then those of installed packages, then the games' own.

    A format is loaded when it is first asked for. Only the plugins' paths are pickled.
    """

    plugins: tuple[Path, ...] = ()

    @property
    def entries(self) -> Mapping[str, FormatEntry]:
        """Each format's entry by its name, in the order in which they are tried."""
        return _entries(self.plugins)

    def __iter__(self) -> Iterator[Format]:
        return (entry.load() for entry in self.entries.values())

    def __contains__(self, name: str) -> bool:
        return name in self.entries

    def __getitem__(self, name: str) -> Format:
        if name not in self:
            raise unknown("log format", name, self.entries)
        return self.entries[name].load()

    def detect(self, head: str) -> Format | None:
        """The format of a file that starts with `head`. Its first lines nearly always tell, and are searched first."""
        starts = (head[:_FIRST_LOOK], head) if len(head) > _FIRST_LOOK else (head,)
        return next((one.load() for start in starts for one in self.entries.values() if one.recognises(start)), None)

    def objections(self, head: str) -> list[str]:
        """Why each format that comes near to reading a file does not."""
        return [f"as {name}, {why}" for name, one in self.entries.items() if (why := one.objection(head))]


@cache
def _entries(plugins: tuple[Path, ...]) -> Mapping[str, FormatEntry]:
    own = sorted(
        [native.ENTRY, *openspiel.ENTRIES, *(entry for its in GAME_FORMATS.values() for entry in its)],
        key=lambda one: one.order,
    )
    offered = [(str(plugin), _run(plugin), hashlib.sha256(plugin.read_bytes()).hexdigest()) for plugin in plugins]
    for point in entry_points(group=ENTRY_POINTS):
        try:
            offered.append((point.value, point.load(), point.dist.version if point.dist else ""))
        except Exception as error:
            raise UsageError(f"the installed format {point.value} cannot be loaded: {error!r}") from None
    entries: dict[str, FormatEntry] = {}
    for origin, one, edition in offered:
        if not isinstance(one, FormatEntry):
            raise UsageError(
                f"{origin}: a plugin must set FORMAT to what hand_format(), column_format() or file_format() gives, "
                "or to another FormatEntry"
            )
        if one.name in [*entries, *(entry.name for entry in own)]:
            raise UsageError(f"{origin}: there is already a format named {one.name!r}")
        for game in one.load().games:
            if game not in GAME_LOGS:
                raise UsageError(f"{origin}: {unknown('game', game, GAME_LOGS)}")
        entries[one.name] = guarded(one, edition)
    return entries | {entry.name: replace(entry, load=cache(entry.load)) for entry in own}


def _run(plugin: Path) -> object:
    if not plugin.is_file():
        raise UsageError(f"{plugin}: there is no such plugin file")
    try:
        return getattr(run_as_module(plugin, f"kibitz_plugin_{plugin.stem}"), "FORMAT", None)
    except Exception as error:
        raise UsageError(f"the plugin cannot be loaded: {blame(error)}") from None
