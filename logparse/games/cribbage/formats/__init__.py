"""Other programs' formats for cribbage."""

from logparse.formats.detection import LATE, FormatEntry, format_in, search

_CONSOLE = r"(?i)\b(hand|crib):\s+0\)\s+\w+\s+of\s+\w+|Starter\s+is\s+\w+\s+of\s+\w+\s+(Your|My)\s+hand:"
_COMMA = r'[ "]*[,;\t|][ \t"]*'
_MELBOURNE = (
    r"(?i)(deal|discard),P\d,\[|(play|score),P[01],\d+\W|show,P[01]\W*\w\w\+|cribbage\.\w+Player,P[01]"
).replace(",", _COMMA)

_MELBOURNE_OPENING = rf"(?i:seed{_COMMA}-?\d+\W*$|[\w.]+{_COMMA}P0\b)"

is_pgn = search(r"(?i)^[ \t]*\d+\.\s+H1(\s+\w\w){6}\s+D1\s")

FORMATS = (
    FormatEntry("cribbage-pgn", format_in(f"{__name__}.pgn"), is_pgn),
    FormatEntry(
        "cribbage-console",
        format_in(f"{__name__}.console"),
        search(_CONSOLE, "0)", None),
        r"(?i:(My|Your)\s+crib$)",
        order=LATE,
    ),
    FormatEntry(
        "melbourne-cribbage",
        format_in(f"{__name__}.melbourne"),
        search(_MELBOURNE, within=None),
        _MELBOURNE_OPENING,
        order=LATE,
    ),
)
