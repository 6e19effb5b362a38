"""Other programs' formats for gin."""

import re

from logparse.formats.detection import LATE, FormatEntry, format_in, search, top_lines

_NUMBER = r'[" ]*[\d.]+[" ]*[,;\t|]'
_ROW = re.compile(rf'{_NUMBER}[" ]*([CDHS](\d+|[JQKA]); ?){{5}}|({_NUMBER}){{3}}[" ]*(Knock|Gin|Drop)\b', re.IGNORECASE)


def _is_monash(text: str) -> bool:
    return any(map(_ROW.match, top_lines(text)))


_EAAI = r"(?i)Player\s+[01]\s+(is\s+dealt\s+\[\w\w,\s|(draws|discards)\s+\w\w\.\s*$)"

FORMATS = (
    FormatEntry("monash-gin", format_in(f"{__name__}.monash"), _is_monash),
    FormatEntry(
        "eaai-gin",
        format_in(f"{__name__}.eaai"),
        search(_EAAI, within=None),
        r"(?i:Player\s+0\s+is\s+dealt\s)",
        order=LATE,
    ),
)
