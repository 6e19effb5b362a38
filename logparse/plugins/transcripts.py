"""The interface that kibitz's own formats are written to: from text to transcripts. docs/plugins.md is the guide."""

from logparse.files.log_text import LogText, lines_of
from logparse.formats import segments
from logparse.formats.csv_files import read_rows
from logparse.formats.detection import FormatEntry, search
from logparse.formats.interface import Format, Naming, Transcript, Writer, conform
from logparse.formats.times import read_times
from logparse.games.cribbage import transcript as cribbage
from logparse.games.gin import transcript as gin
from logparse.games.holdem import transcript as holdem
from logparse.games.ohhell import transcript as ohhell
from logparse.grammar.delimited import Column, Rows
from logparse.pipeline.names import players_of
from logparse.pipeline.problems import Cause, Diagnostics

__all__ = [
    "Cause",
    "Column",
    "Diagnostics",
    "Format",
    "FormatEntry",
    "LogText",
    "Naming",
    "Rows",
    "Transcript",
    "Writer",
    "conform",
    "cribbage",
    "gin",
    "holdem",
    "lines_of",
    "ohhell",
    "players_of",
    "read_rows",
    "read_times",
    "search",
    "segments",
]
