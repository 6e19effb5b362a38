"""A failure in someone else's format, as a message that says where in their code it is."""

import sysconfig
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from cardtable.runtime.errors import UsageError
from cardtable.runtime.file_labels import label_of
from logparse.files.decoding import LogText
from logparse.formats.detection import FormatEntry
from logparse.formats.interface import GAME_LOGS, Transcript, Writer
from logparse.pipeline.problems import Diagnostics

Answer = TypeVar("Answer")

_OURS = Path(__file__).parents[2]
_NOT_THEIRS = (str(_OURS / "logparse"), str(_OURS / "cardtable"), "<")
_LIBRARIES = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))


def blame(error: Exception) -> str:
    """The error, with the last line of the plugin that it passed through."""
    frames = [one for one in traceback.extract_tb(error.__traceback__) if not one.filename.startswith(_NOT_THEIRS)]
    # An installed plugin lies among the libraries, and comes before any that it calls.
    frames = [one for one in frames if not one.filename.startswith(_LIBRARIES)] or frames[:1]
    if isinstance(error, SyntaxError) and error.filename:
        return f"{label_of(error.filename)}:{error.lineno}: SyntaxError: {error.msg}"
    place = f"{label_of(frames[-1].filename)}:{frames[-1].lineno}: " if frames else ""
    return f"{place}{type(error).__name__}: {error}"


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
            for name, schema in GAME_LOGS[game].frames.items():
                if name not in transcript or transcript[name].schema != schema:
                    raise TypeError(f"a transcript of {game} needs a frame {name!r} with the columns {dict(schema)}")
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
