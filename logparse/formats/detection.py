"""How each of our formats is told from the start of a file, with no need to import it and build its grammar."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from logparse.formats.csv_files import top_lines
from logparse.formats.searching import TOP, search
from logparse.games.holdem.formats import detection as holdem


class Sign(NamedTuple):
    """The format is the `FORMAT` of `module`, under `logparse`.

    `opening` fits the start of any line that a log can begin with, and `header` that of a line which says how those
    below it are laid out. Both are for telling where logs were joined, and are written for polars.
    """

    module: str
    recognises: Callable[[str], bool]
    opening: str = ""
    header: str = ""


_KIBITZ_OPENING = re.compile(r"(?im)\A(?:.*\n){0,100}?[ \t]*kibitz[ \t]+[0-9]{1,9}[ \t]*$")
_kibitz_heading = search(r"(?i)^[ \t]*game[ \t]+\w+[ \t]+\S+\s+seat[ \t]+\d\s")


def _kibitz(text: str) -> bool:
    """By its first line or, since an excerpt lacks that, by a game's heading."""
    return bool(_KIBITZ_OPENING.match(text[:TOP])) or _kibitz_heading(text)


OHHELL_TRICK = re.compile(r"([CDHS](\d+|[JQKA]), ?){3}[CDHS](\d+|[JQKA])", re.IGNORECASE)
_OHHELL_ROW = re.compile(
    rf'("[^"]{{1,80}}"|[^",;\t|]{{1,80}})([,;\t|] ?"?\w+"?){{5}}[,;\t|] ?"{OHHELL_TRICK.pattern}', re.IGNORECASE
)
_OHHELL_NAME = "(time|pos|bid|score|first|trump|tricks)"
_OHHELL_COLUMN = re.compile(rf'(?:^|[,;\t|])[ "]*{_OHHELL_NAME}[ "]*(?=$|[,;\t|])')
_OHHELL_HEADER = rf'(?i:(.*[,;\t|])?[ "]*{_OHHELL_NAME}([ "]*[,;\t|](.*[,;\t|])?[ "]*{_OHHELL_NAME}){{3}}.*)'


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


_POKERNOW_NAME = '"?(entry|at|order)"?'
_POKERNOW_HEADER = rf"(?i:{_POKERNOW_NAME}( ?[,;\t|] ?{_POKERNOW_NAME}){{2}}.*)"

_EAAI = r"(?i)Player\s+[01]\s+(is\s+dealt\s+\[\w\w,\s|(draws|discards)\s+\w\w\.\s*$)"
_CONSOLE = r"(?i)\b(hand|crib):\s+0\)\s+\w+\s+of\s+\w+|Starter\s+is\s+\w+\s+of\s+\w+\s+(Your|My)\s+hand:"
_COMMA = r'[ "]*[,;\t|][ \t"]*'
_MELBOURNE = (
    r"(?i)(deal|discard),P\d,\[|(play|score),P[01],\d+\W|show,P[01]\W*\w\w\+|cribbage\.\w+Player,P[01]"
).replace(",", _COMMA)

# In the order tried. Formats that may start after any amount of other output come last, as chat may quote them.
SIGNS: Mapping[str, Sign] = {
    "phh": Sign("games.holdem.formats.phh", holdem.phh, r"\[\d+\]\s*$|\W?variant\W?\s*="),
    "kibitz": Sign("native", _kibitz, r"(?i:game\s+(ohhell|gin|cribbage|holdem)\s+\S+$)", r"(?i:kibitz\s+\d+\b)"),
    "monash-ohhell": Sign("games.ohhell.formats.monash", _monash_ohhell, f"(?i:{_OHHELL_ROW.pattern})", _OHHELL_HEADER),
    "monash-gin": Sign("games.gin.formats.monash", _monash_gin),
    "pokerstars": Sign(
        "games.holdem.formats.pokerstars", holdem.pokerstars, r"(?i:[\w .]{0,40}(hand|game)\s+#[\w-]+:\s)"
    ),
    "acpc": Sign("games.holdem.formats.acpc", holdem.acpc, r"(?i:# name/game/|STATE:\d+:)"),
    "pokernow": Sign("games.holdem.formats.pokernow", holdem.pokernow, _POKERNOW_HEADER, _POKERNOW_HEADER),
    "poki": Sign("games.holdem.formats.poki", holdem.poki, r".{1,100}(: Your Hole Cards Are: | blinds \$[\d.]+$)"),
    "eaai-gin": Sign("games.gin.formats.eaai", search(_EAAI, within=None), r"(?i:Player\s+0\s+is\s+dealt\s)"),
    "cribbage-console": Sign("games.cribbage.formats.console", search(_CONSOLE, "0)", None), r"(?i:(My|Your)\s+crib$)"),
    "melbourne-cribbage": Sign(
        "games.cribbage.formats.melbourne",
        search(_MELBOURNE, within=None),
        rf"(?i:seed{_COMMA}-?\d+\W*$|[\w.]+{_COMMA}P0\b)",
    ),
    "other-poker": Sign("games.holdem.formats.others", holdem.other_poker),
}
