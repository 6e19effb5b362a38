"""Writing games as logs in any format."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import count
from pathlib import Path, PurePath
from typing import Self

from cardtable.rules.events import Event
from cardtable.runtime.errors import UsageError
from cardtable.runtime.writing import NOTICES, draft_of, install, naming_failures, refuse_overwriting, starts_with
from logparse.formats.interface import Format, Naming
from logparse.formats.registry import Formats


def check_writable(log_format: Format, game: str, rules: str) -> None:
    if log_format.writer is None:
        raise UsageError(f"the {log_format.name} format has no writer")
    if game not in log_format.games:
        raise UsageError(f"the {log_format.name} format holds {' and '.join(log_format.games)}, not {game}")
    if log_format.games[game] not in (None, rules):
        only = f"holds only the {log_format.games[game]} rules, not {rules}"
        raise UsageError(f"the {log_format.name} format {only}; the kibitz format holds any")


def two_games_in(file: str) -> UsageError:
    return UsageError(f"two games would be written to {file}, which holds one; the kibitz format holds any number")


class LogFolder:
    """A match's `Sink` that writes logs. Its `files` appear, whole, when the `with` block ends well.

    Where `NAME.log` already holds other hands, the new log is `NAME (2).log`, which gives its players the same names.
    """

    def __init__(
        self, folder: Path, formats: Formats, name: str, naming: Naming, inputs: Sequence[Path | str] = ()
    ) -> None:
        writer = formats[name].writer
        self.folder = folder
        self.files: list[Path] = []
        self.render: Callable[[Sequence[Event]], Mapping[str, str]] = partial(_render, formats, name, naming)
        self._opening = writer.opening(naming) if writer else ""
        self._inputs, self._companion = inputs, formats[name].companion
        self._drafts: dict[Path, Path] = {}

    def keep(self, rendered: Mapping[str, str]) -> None:
        for name, text in rendered.items():
            if (path := self.folder / name) not in self._drafts:
                refuse_overwriting(path, self._inputs)
                self._drafts[path], text = draft_of(path), self._opening + text
            elif self._companion:
                raise two_games_in(name)
            with naming_failures(path), self._drafts[path].open("a", encoding="utf-8", newline="") as draft:
                draft.write(text)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if not failure:
                self._install()
        finally:
            for draft in self._drafts.values():
                draft.unlink(missing_ok=True)

    def _install(self) -> None:
        # The two files of a pair must get the same number.
        together: dict[PurePath, list[Path]] = defaultdict(list)
        for path in self._drafts:
            together[min(path, self._companion(path)) if self._companion else path].append(path)
        for paths in together.values():
            number = next(number for number in count(1) if all(self._fits(path, number) for path in paths))
            for path in paths:
                install(self._drafts[path], target := _numbered(path, number))
                self.files.append(target)
        if renamed := [path for path in self.files if path not in self._drafts]:
            others = f" and {len(renamed) - 1:,} more" * (len(renamed) > 1)
            NOTICES.warning("Other logs had the same names, and stay. The new ones are %s%s.", renamed[0], others)

    def _fits(self, path: Path, number: int) -> bool:
        """Whether that name is free, or has only what the new log starts with."""
        target = _numbered(path, number)
        return not os.path.lexists(target) or (target.is_file() and starts_with(self._drafts[path], target))


def _numbered(path: Path, number: int) -> Path:
    return path if number == 1 else path.with_stem(f"{path.stem} ({number})")


def _render(formats: Formats, name: str, naming: Naming, events: Sequence[Event]) -> Mapping[str, str]:
    writer = formats[name].writer
    return writer.game(events, naming) if writer else {}
