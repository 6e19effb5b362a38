"""A failure in someone else's format, as a message that says where in their code it is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import polars as pl

from cardtable.runtime.errors import UsageError
from cardtable.runtime.user_modules import blame
from logparse.files.log_text import LogText
from logparse.formats.detection import FormatEntry
from logparse.formats.interface import GAME_LOGS, Transcript, Writer
from logparse.pipeline.problems import Diagnostics

Answer = TypeVar("Answer")


def guarded(entry: FormatEntry, edition: str) -> FormatEntry:
    """A plugin's format, with each of its functions raising only `UsageError`. `edition` stands for its code."""
    theirs = entry.load()

    def guard(function: Callable[..., Answer]) -> Callable[..., Answer]:
        def call(*arguments: object) -> Answer:
            try:
                return function(*arguments)
            except UsageError:
                raise
            except Exception as error:
                raise UsageError(f"the {theirs.name} format failed: {blame(error)}") from None

        return call

    def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
        transcripts = theirs.transcribe(logs, diagnostics)
        for game, transcript in transcripts.items():
            _check(game, transcript)
        return transcripts

    safe = replace(
        theirs,
        edition=edition,
        transcribe=guard(transcribe),
        writer=theirs.writer and Writer(guard(theirs.writer.game), guard(theirs.writer.opening)),
        spell=guard(theirs.spell),
        companion=guard(theirs.companion) if theirs.companion else None,
        grammars=guard(theirs.grammars),
        readings=guard(theirs.readings) if theirs.readings else None,
    )

    return replace(entry, load=lambda: safe, recognises=guard(entry.recognises), objection=guard(entry.objection))


def _check(game: str, transcript: Transcript) -> None:
    """Raise unless the transcript has the game's frames, and no number in it that would lead a kernel astray."""
    for name, schema in GAME_LOGS[game].frames.items():
        if name not in transcript or transcript[name].schema != schema:
            raise TypeError(f"a transcript of {game} needs a frame {name!r} with the columns {dict(schema)}")
        for column, count in GAME_LOGS[game].counts.items():
            values = transcript[name].get_column(column, default=pl.Series(dtype=pl.Int8))
            values = values.explode() if values.dtype == pl.List else values
            for wrong in values.filter(~values.is_between(0, count - 1)):
                raise ValueError(f"`{column}` in the frame {name!r} must be from 0 to {count - 1}, not {wrong}")
