"""Other programs' formats for Oh Hell."""

import re

from logparse.formats.detection import FormatEntry, format_in, top_lines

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


FORMATS = (FormatEntry("monash-ohhell", format_in(f"{__name__}.monash"), _is_monash, f"(?i:{_ROW.pattern})", _HEADER),)
