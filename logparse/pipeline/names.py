"""Players' names from file names, and file names from players' names."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from urllib.parse import unquote

import polars as pl

from logparse.files.log_text import LogText

FIELD = "(field)"
# What a browser or a desktop adds to the name of a second copy.
COPY_MARK = r"(?: ?\(\d{1,3}\)| - [Cc]opy| [Cc]opy(?: \d{1,3})?| \((?:another |\w{3,4} )?copy\))"

_EXTENSION = r"\.(?:log|txt|csv|tsv|out|phhs?)"
# An extension, and all that a log's rotation, an editor or a backup may put after it.
_EXTENSIONS = re.compile(rf"(?i)(?<=.){_EXTENSION}(?:{_EXTENSION}|\.(?:bak|old|orig)|[._T-]\d+|~|{COPY_MARK})*\Z")
_COPY_MARKS = re.compile(rf"(?<=.)(?:{COPY_MARK})+\Z")
_UNSAFE = re.compile(r'[%/\\:*?"<>|\x00-\x1f\x7f]|^[. ]|[. ]$|_(?=vs_)|_(?=vs$)|^\d(?=\d*$)')


def stem(path: PurePath) -> str:
    """A file's name without its extensions or the mark of a copy: `Ann.log.1` and `Ann (2).csv` give `Ann`."""
    bare, had_extensions = _EXTENSIONS.subn("", path.name)
    return composed(_COPY_MARKS.sub("", bare if had_extensions else path.stem))


def composed(name: str) -> str:
    """The name with each accent joined to its letter, however the system that wrote it spells them."""
    return unicodedata.normalize("NFC", name)


def owner(path: PurePath) -> str:
    """The player whose log a file is: `alice.csv` is alice's. A bare number takes its folder's name too."""
    name = stem(path)
    return composed(f"{path.parent.name}/{name}" if name.isdigit() else unquote(name))


def pair(path: PurePath) -> tuple[str, str]:
    """The two seats of `Alice_vs_Bob.log`, or of any other file."""
    names = [composed(unquote(name)) for name in stem(path).split("_vs_")]
    if len(names) != 2 or not all(names):
        return f"{stem(path)}/0", f"{stem(path)}/1"
    first, second = names
    return (f"{first}#0", f"{second}#1") if first == second else (first, second)


def players_of(logs: Sequence[LogText]) -> Mapping[str, pl.Expr]:
    """Each row's `player_0` and `player_1`, from the name of its source."""
    pairs = {log.source: pair(log.path) for log in logs}
    return {
        f"player_{seat}": pl.col("source").replace_strict({source: pair[seat] for source, pair in pairs.items()})
        for seat in range(2)
    }


def file_stem(name: str) -> str:
    """A name that is safe as a file's, and that `owner` and `pair` read back as it was."""
    safe = _UNSAFE.sub(lambda found: _escaped(found[0]), name)
    # A name that ends like an extension or like the mark of a copy would be read back without that.
    return safe[:-1] + _escaped(safe[-1]) if _EXTENSIONS.search(f"_{safe}") or _COPY_MARKS.search(f"_{safe}") else safe


def _escaped(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode())
