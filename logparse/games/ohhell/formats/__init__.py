"""Other programs' formats for Oh Hell."""

import re

from logparse.formats.detection import LATE, TOP, FormatEntry, format_in, search, top_lines
from logparse.games.ohhell.formats.sheet_headings import layout_of

OHHELL_TRICK = re.compile(r"([CDHS](\d+|[JQKA]), ?){3}[CDHS](\d+|[JQKA])", re.IGNORECASE)
_ROW = re.compile(
    rf'("[^"]{{1,80}}"|[^",;\t|]{{1,80}})([,;\t|] ?"?\w+"?){{5}}[,;\t|] ?"{OHHELL_TRICK.pattern}', re.IGNORECASE
)
_NAME = "(time|pos|bid|score|first|trump|tricks)"
_COLUMN = re.compile(rf'(?:^|[,;\t|])[ "]*{_NAME}[ "]*(?=$|[,;\t|])')
_HEADER = rf'(?i:(.*[,;\t|])?[ "]*{_NAME}([ "]*[,;\t|](.*[,;\t|])?[ "]*{_NAME}){{3}}.*)'


def _is_monash(text: str) -> bool:
    """By a row, or by a header that names most of the seven columns."""
    return any(_ROW.match(line) or len(set(_COLUMN.findall(line.lower()))) > 3 for line in top_lines(text))


def is_sheet(text: str) -> bool:
    return layout_of(text) is not None


def is_club(text: str) -> bool:
    return '"gotSet"' in text and '"players"' in text


def is_web(text: str) -> bool:
    return bool(re.search(r'"options"\s*:\s*{[^{}]*"D"\s*:', text[:TOP])) and '"rounds"' in text


is_server = search(r"(?i)^[ \t]*TRUMP:\w\w\s+DEALER:\d", ":")

FORMATS = (
    FormatEntry("monash-ohhell", format_in(f"{__name__}.monash"), _is_monash, f"(?i:{_ROW.pattern})", _HEADER),
    FormatEntry("ohhell-server", format_in(f"{__name__}.server"), is_server),
    FormatEntry("ohhell-web", format_in(f"{__name__}.web"), is_web),
    FormatEntry("ohhell-club", format_in(f"{__name__}.club"), is_club),
    FormatEntry("score-sheet", format_in(f"{__name__}.score_sheet"), is_sheet, order=LATE),
)
