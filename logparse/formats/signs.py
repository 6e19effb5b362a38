"""How each of our formats is told from the start of a file, with no need to import it and build its grammar."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from logparse.formats.csv_files import top_lines
from logparse.formats.holdem import signs as holdem
from logparse.formats.searching import TOP, search


class Sign(NamedTuple):
    """The format is the `FORMAT` of `module`, under `logparse.formats`."""

    module: str
    recognises: Callable[[str], bool]


_KIBITZ_OPENING = re.compile(r"\A(?:.*\n){0,100}?[ \t]*kibitz [0-9]{1,9}[ \t]*$", re.MULTILINE)
_kibitz_heading = search(r"^[ \t]*game \w+ \S+\s+seat 0 ", "seat 0 ")


def _kibitz(text: str) -> bool:
    """By its first line or, since an excerpt lacks that, by a game's heading."""
    return bool(_KIBITZ_OPENING.match(text[:TOP])) or _kibitz_heading(text)


OHHELL_TRICK = re.compile(r"([CDHS](\d+|[JQKA]), ?){3}[CDHS](\d+|[JQKA])", re.IGNORECASE)
_OHHELL_ROW = re.compile(rf'"?\d+"?([,;\t|] ?"?\w+"?){{5}}[,;\t|] ?"{OHHELL_TRICK.pattern}', re.IGNORECASE)
_OHHELL_COLUMN = re.compile(r'(?:^|[,;\t|])[ "]*(time|pos|bid|score|first|trump|tricks)[ "]*(?=$|[,;\t|])')


def _monash_ohhell(text: str) -> bool:
    """By a row, or by a header that names most of the seven columns."""
    return any(
        _OHHELL_ROW.match(line) or len(set(_OHHELL_COLUMN.findall(line.lower()))) > 3 for line in top_lines(text)
    )


_NUMBER = r'[" ]*[\d.]+[" ]*[,;\t|]'
_GIN_ROW = re.compile(
    rf'{_NUMBER}[" ]*([CDHS](\d+|[JQKA]); ?){{5}}|({_NUMBER}){{3}}[" ]*(Knock|Gin|Drop)\b', re.IGNORECASE
)


def _monash_gin(text: str) -> bool:
    return any(map(_GIN_ROW.match, top_lines(text)))


_MELBOURNE = (
    r"(?i)(deal|discard), *P\d, *\[|(play|score), *P[01], *\d+,|show, *P[01],? *\w\w\+|cribbage\.\w+Player, *P[01]"
)
_CONSOLE = r"^\s*(Your|My) (hand|crib):\s+0\) \w+ of \w+|Starter is \w+ of \w+\s+(Your|My) hand:"

# In the order tried. Formats that may start after any amount of other output come last, as chat may quote them.
SIGNS: Mapping[str, Sign] = {
    "phh": Sign("holdem.phh", holdem.phh),
    "kibitz": Sign("native", _kibitz),
    "monash-ohhell": Sign("ohhell.monash", _monash_ohhell),
    "monash-gin": Sign("gin.monash", _monash_gin),
    "pokerstars": Sign("holdem.pokerstars", holdem.pokerstars),
    "acpc": Sign("holdem.acpc", holdem.acpc),
    "pokernow": Sign("holdem.pokernow", holdem.pokernow),
    "poki": Sign("holdem.poki", holdem.poki),
    "eaai-gin": Sign("gin.eaai", search(r"Player [01] (is dealt \[\w\w, |(draws|discards) \w\w\.\s*$)", within=None)),
    "cribbage-console": Sign("cribbage.console", search(_CONSOLE, "hand:", None)),
    "melbourne-cribbage": Sign("cribbage.melbourne", search(_MELBOURNE, within=None)),
    "other-poker": Sign("holdem.others", holdem.other_poker),
}
