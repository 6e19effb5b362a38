"""Rewriting logs in another format."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cardtable.games.registry import GAMES
from cardtable.rules.events import Event, HandStart
from cardtable.runtime.errors import UsageError
from cardtable.runtime.writing import NOTICES
from logparse.formats.interface import HandRefusedError, Naming, cannot_hold
from logparse.formats.log_folder import LogFolder, check_writable, two_games_in
from logparse.formats.registry import Formats
from logparse.pipeline.corpus import Corpus
from logparse.pipeline.ledger import Ledger
from logparse.pipeline.reading import Reading
from logparse.tables import EventTables, events_of

_NOTE = "Written by `kibitz convert`."
_NO_TIME = 10**9  # where a format needs a time and the log had none, games are numbered from here
_REFUSALS_SHOWN = 10


class _Rendered(NamedTuple):
    texts: Mapping[str, str]  # by file
    refusals: list[str]  # one for each hand that is left out


class Converted(NamedTuple):
    """The files written, and why each hand that the format cannot hold was left out."""

    files: list[Path]
    refusals: list[str]
    ledger: Ledger


@dataclass(frozen=True)
class _Renderer:
    formats: Formats
    name: str

    def __call__(self, game: str, tables: EventTables) -> _Rendered:
        log_format = self.formats[self.name]
        for rules in tables["deals"]["rules"].unique():
            check_writable(log_format, game, rules)
        if len(tables["penalties"]) and self.name != "kibitz":
            file, line = tables["penalties"].select("file", "line").row(0)
            raise cannot_hold(self.name, "a penalty", Event(file=file, line=line))
        assert log_format.writer
        players = tuple(sorted(tables["seats"]["player"].unique(), key=_owners_first))
        texts: dict[str, list[str]] = {}
        refusals = []
        for events in _games(events_of(GAMES[game], tables)):
            try:
                written = log_format.writer.game(events, Naming(game, players, _NO_TIME))
            except HandRefusedError as refusal:
                refusals.append(str(refusal))
                continue
            for file, text in written.items():
                if log_format.companion and file in texts:
                    raise two_games_in(file)
                texts.setdefault(file, []).append(text)
        return _Rendered({file: "".join(parts) for file, parts in texts.items()}, refusals)


def convert(logs: Corpus | Reading, name: str, folder: Path) -> Converted:
    """Write each usable hand once, in the format of that `name`."""
    formats = logs.options.formats if isinstance(logs, Corpus) else Formats()
    refusals: list[str] = []

    def keep(rendered: _Rendered) -> None:
        out.keep(rendered.texts)
        refusals.extend(rendered.refusals)

    with LogFolder(folder, formats, name, Naming("", (), _NO_TIME, _NOTE), logs.inputs) as out:
        _, ledger = logs.replay(_Renderer(formats, name), keep=keep)
    if refusals and not out.files:
        raise UsageError(refusals[0])
    if refusals:
        shown = "\n".join(refusals[:_REFUSALS_SHOWN])
        NOTICES.warning("%s\nHands left out in all: %s.", shown, f"{len(refusals):,}")
    return Converted(out.files, refusals, ledger)


def _owners_first(player: str) -> tuple[bool, str]:
    return not player.endswith("/owner"), player


def _games(events: Iterator[Event]) -> Iterator[list[Event]]:
    game: list[Event] = []
    game_id = None
    for event in events:
        if isinstance(event, HandStart) and event.game_id != game_id:
            if game:
                yield game
            game, game_id = [], event.game_id
        game.append(event)
    yield game
