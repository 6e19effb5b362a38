"""Writing games as logs in any format."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from cardtable.games.errors import UsageError
from cardtable.games.events import Event
from logparse.files.writing import draft_of
from logparse.format import Format, Naming
from logparse.ledger import refuse_overwriting
from logparse.registry import Formats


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
    """A sink for games. Its files appear, whole, when the `with` block ends well."""

    def __init__(
        self, folder: Path, formats: Formats, name: str, naming: Naming, inputs: Sequence[Path | str] = ()
    ) -> None:
        writer = formats[name].writer
        self.folder = folder
        self.render: Callable[[Sequence[Event]], Mapping[str, str]] = partial(_render, formats, name, naming)
        self._opening = writer.opening(naming) if writer else ""
        self._inputs, self._one_game_a_file = inputs, formats[name].companion is not None
        self._drafts: dict[Path, Path] = {}

    @property
    def files(self) -> list[Path]:
        return list(self._drafts)

    def keep(self, rendered: Mapping[str, str]) -> None:
        for name, text in rendered.items():
            if (path := self.folder / name) not in self._drafts:
                refuse_overwriting(path, self._inputs)
                self._drafts[path], text = draft_of(path), self._opening + text
            elif self._one_game_a_file:
                raise two_games_in(name)
            with self._drafts[path].open("a", encoding="utf-8", newline="") as draft:
                draft.write(text)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if not failure:
                for path, draft in self._drafts.items():
                    draft.replace(path)
        finally:
            for draft in self._drafts.values():
                draft.unlink(missing_ok=True)


def _render(formats: Formats, name: str, naming: Naming, events: Sequence[Event]) -> Mapping[str, str]:
    writer = formats[name].writer
    return writer.game(events, naming) if writer else {}
