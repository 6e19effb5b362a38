"""The `kibitz` format: our own, for every game. docs/formats.md defines it."""

import re

from cardtable.games.registry import all_games
from logparse.formats.detection import EARLY, TOP, FormatEntry, format_in, search

_FIRST_LINE = re.compile(r"(?im)\A(?:.*\n){0,100}?[ \t]*kibitz[ \t]+[0-9]{1,9}[ \t]*$")
_has_heading = search(r"(?i)^[ \t]*game[ \t]+\w+[ \t]+\S+\s+seat[ \t]+\d\s")


def _is_kibitz(text: str) -> bool:
    """By its first line or, since an excerpt lacks that, by a game's heading."""
    return bool(_FIRST_LINE.match(text[:TOP])) or _has_heading(text)


ENTRY = FormatEntry(
    "kibitz",
    format_in(f"{__name__}.format"),
    _is_kibitz,
    rf"(?i:game\s+({'|'.join(all_games())})\s+\S+$)",
    r"(?i:kibitz\s+\d+\b)",
    order=EARLY,
)
