"""Players' names from file names, and file names from players' names."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from urllib.parse import unquote

import polars as pl

from logparse.files.decoding import LogText

FIELD = "(field)"

_UNSAFE = re.compile(r'[%/\\:*?"<>|\x00-\x1f\x7f]|^[. ]|[. ]$|_(?=vs_)|_(?=vs$)|^\d(?=\d*$)')


def owner(path: PurePath) -> str:
    """`alice.csv` is alice's. A bare number names nobody, so it takes its folder's name too."""
    return f"{path.parent.name}/{path.stem}" if path.stem.isdigit() else unquote(path.stem)


def pair(path: PurePath) -> tuple[str, str]:
    """The two seats of `Alice_vs_Bob.log`, or of any other file."""
    names = [unquote(name) for name in path.stem.split("_vs_")]
    if len(names) != 2 or not all(names):
        return f"{path.stem}/0", f"{path.stem}/1"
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
    return _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), name)
