"""Rewriting logs in another format."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from cardtable.games.events import Event, HandStart
from cardtable.games.registry import GAMES
from logparse.corpus import Corpus
from logparse.format import Naming, cannot_hold
from logparse.ledger import Ledger
from logparse.log_folder import LogFolder, check_writable, two_games_in
from logparse.reading import Reading
from logparse.registry import Formats
from logparse.tables import Tables, events_of

_NOTE = "Written by `kibitz convert`."
_NO_TIME = 10**9  # where a format needs a time and the log had none, games are numbered from here


@dataclass(frozen=True)
class _Renderer:
    formats: Formats
    name: str

    def __call__(self, game: str, tables: Tables) -> Mapping[str, str]:
        log_format = self.formats[self.name]
        for rules in tables["deals"]["rules"].unique():
            check_writable(log_format, game, rules)
        if len(tables["penalties"]) and self.name != "kibitz":
            file, line = tables["penalties"].select("file", "line").row(0)
            raise cannot_hold(self.name, "a penalty", Event(file=file, line=line))
        assert log_format.writer
        players = tuple(sorted(tables["seats"]["player"].unique(), key=_owners_first))
        texts: dict[str, list[str]] = {}
        for events in _games(events_of(GAMES[game], tables)):
            for file, text in log_format.writer.game(events, Naming(game, players, _NO_TIME)).items():
                if log_format.companion and file in texts:
                    raise two_games_in(file)
                texts.setdefault(file, []).append(text)
        return {file: "".join(parts) for file, parts in texts.items()}


def convert(corpus: Corpus, name: str, folder: Path) -> tuple[list[Path], Ledger]:
    formats = corpus.options.formats
    with LogFolder(folder, formats, name, Naming("", (), _NO_TIME, _NOTE), corpus.inputs) as out:
        _, ledger = corpus.replay(_Renderer(formats, name), keep=out.keep)
    return out.files, ledger


def write(logs: Reading, name: str, folder: Path) -> list[Path]:
    """The same for logs that are in memory."""
    formats, inputs = Formats(), [file.file for file in logs.files if file.format]
    with LogFolder(folder, formats, name, Naming("", (), _NO_TIME, _NOTE), inputs) as out:
        for game, tables in logs.tables.items():
            out.keep(_Renderer(formats, name)(game, tables))
    return out.files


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
