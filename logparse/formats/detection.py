"""`FormatEntry`: how a format is told from the start of a file, with no need to import it and build its grammar."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from logparse.formats.interface import Format

TOP = 20_000  # characters
_TITLE_LINES = 20

# The order in which formats are tried. One that may start after any amount of other output is `LATE`, as chat may
# quote it.
FIRST, EARLY, USUAL, LATE, LAST = range(5)


@dataclass(frozen=True)
class FormatEntry:
    """A log format as the registry lists it: the way to recognise its files, and to `load` the `Format` itself.

    `recognises` and `objection` are given the start of a file. The second may say why a file that is nearly of the
    format is not. `opening` fits the start of any line that a log can begin with, and `header` that of a line which
    says how those below it are laid out. Both are regular expressions for polars, and tell where logs were joined.
    """

    name: str
    load: "Callable[[], Format]"
    recognises: Callable[[str], bool]
    opening: str = ""
    header: str = ""
    objection: Callable[[str], str] = lambda _: ""
    order: int = USUAL

    @classmethod
    def of(cls, whole: "Format", recognises: Callable[[str], bool], opening: str = "") -> "FormatEntry":
        """The entry of a format that is loaded already, as a plugin's is."""
        return cls(whole.name, lambda: whole, recognises, opening)


def format_in(module: str) -> "Callable[[], Format]":
    """A `load` that imports a module, and gives its `FORMAT`, which may be written as a plugin's is."""

    def load() -> "Format":
        found: Format | FormatEntry = resolve_name(f"{module}:FORMAT")
        return found.load() if isinstance(found, FormatEntry) else found

    return load


def search(pattern: str, cue: str = "", within: int | None = TOP) -> Callable[[str], bool]:
    """A `recognises` that looks for a pattern near the start. The `cue` is in every match, and is quicker to find."""
    return lambda text: cue in (start := text[:within]) and bool(re.search(pattern, start, re.MULTILINE))


def top_lines(text: str) -> list[str]:
    """The first lines of a file: enough to get past any title."""
    return text[:TOP].split("\n", _TITLE_LINES)[:_TITLE_LINES]
