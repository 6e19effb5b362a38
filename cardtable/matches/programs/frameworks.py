"""Bots that were written for a course's or a contest's framework: finding its source, and building them once."""

import hashlib
import os
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from cardtable.games.registry import PerGame
from cardtable.matches.programs.conversation import Conversation
from cardtable.matches.programs.limits import Limits
from cardtable.players.knobs import Knobs
from cardtable.runtime.errors import UsageError
from cardtable.runtime.user_cache import made_once

SETTING = "KIBITZ_FRAMEWORK"

_USUAL_PLACES = ("", "src", "lib", "framework", "ginrummy", "src/ginrummy", "src/main/java", "src/main/java/ginrummy")
_LEVELS_UP = 6
_BUILD_SECONDS, _LINES_SHOWN = 1800, 12


class BuildError(UsageError):
    """A bot cannot be built."""


class MissingCompilerError(BuildError):
    pass


class Framework(ABC):
    """A framework whose bots are files that end in `suffix`. Its own source has a file named `landmark`."""

    title: ClassVar[str]
    suffix: ClassVar[str]
    landmark: ClassVar[str]
    conversation: ClassVar[type[Conversation[Any]]]

    @abstractmethod
    def command(self, entry: Path, knobs: Knobs, limits: Limits) -> tuple[str, ...]:
        """Build a copy of the entry with its knobs set, unless that is in the cache. Gives the command that runs it."""

    def found_from(self, folder: Path) -> Path | None:
        """The framework's folder: where the user says that it is, or else in or near `folder`, or the working one."""
        return next((file.parent for file in self._possible_files(folder.absolute()) if file.is_file()), None)

    def source_for(self, entry: Path) -> Path:
        if found := self.found_from(entry.parent):
            return found
        raise BuildError(
            f"{entry} needs the source of {self.title}, and there is no {self.landmark} in its project: "
            f"put the source beside it, or set {SETTING} to its folder"
        )

    def _possible_files(self, folder: Path) -> Iterator[Path]:
        if told := os.environ.get(SETTING):
            yield from sorted(Path(told).absolute().rglob(self.landmark), key=lambda file: (len(file.parts), file))
        for home in (folder, *folder.parents[:_LEVELS_UP], Path.cwd()):
            yield from (home / place / self.landmark for place in _USUAL_PLACES)


FRAMEWORKS = PerGame[Framework](lambda parts: parts.framework, Framework, "framework for other people's bots")


def source_text(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace")


def compiler(name: str, entry: Path, remedy: str) -> str:
    """The path of a program that building `entry` needs."""
    if found := shutil.which(name):
        return found
    raise MissingCompilerError(f"{entry} cannot be built: there is no program {name}. {remedy}")


def built(sources: Mapping[str, str], also: Sequence[Path], build: Callable[[Path], None]) -> Path:
    """The cache's folder in which `build` has been run on the `sources`, which are texts by their paths in it.

    It is built again if any of them has changed, or any of the files that it `also` depends on.
    """

    def write_and_build(folder: Path) -> None:
        for name, text in sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")
        build(folder)

    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in also]
    digest = hashlib.sha256(repr((sorted(sources.items()), stamps)).encode()).hexdigest()[:20]
    return made_once(f"bots/{digest}", write_and_build)


def run_compiler(command: Sequence[str], folder: Path, entry: Path) -> None:
    """Run a compiler in a folder. Raises `BuildError` with the start of its complaint."""
    try:
        done = subprocess.run(command, cwd=folder, input=b"", capture_output=True, timeout=_BUILD_SECONDS)
    except subprocess.TimeoutExpired:
        raise BuildError(f"{entry} was not built within {_BUILD_SECONDS // 60} minutes") from None
    if done.returncode:
        lines = [line for line in (done.stderr or done.stdout).decode(errors="replace").splitlines() if line.strip()]
        shown = [f"  {line:.200}" for line in lines[:_LINES_SHOWN]] + ["  ..."] * (len(lines) > _LINES_SHOWN)
        raise BuildError("\n".join([f"{entry} does not compile:", *shown]))
