"""Poker logs that are not read, but are named and counted: other rooms' layouts, and tournament summaries."""

import re
from collections.abc import Mapping, Sequence

import polars as pl

from logparse.files.log_text import LogText, lines_of
from logparse.formats.interface import Format, Transcript
from logparse.pipeline.problems import Diagnostics

NOT_ENGLISH = "a PokerStars hand that is not in English (save hand histories in English)"

# How the line starts that each such hand has once.
_ROOMS = {
    "Full Tilt Poker": r"(?:Full ?Tilt ?Poker(?:\.fr)?) Game #\d",
    "partypoker": r"\*{5} Hand History [Ff]or Game",
    "888poker": r"\*{5} .{1,30} Hand History for Game",
    "Winamax": r"Winamax Poker - (?:CashGame|Tournament \"|Go Fast|HOLD-UP|ESCAPE)",
    "Ignition or Bovada": r"(?:Ignition|Bovada|Bodog)[\w. ]{0,12} Hand #",
    "the Winning Poker Network": r"Game started at: \d|(?:Game )?Hand #\d+ - ",
    "iPoker": r"<game +(?:code|gamecode)=|GAME #\d+(?::| Version:.*) (?:Texas Hold|Omaha)",
    "Merge": r"<game id=\"\d",
    "Microgaming": r"<Game hhversion=",
    "Boss Media": r"<HISTORY ID=",
    "Ongame": r"\*{5} History for hand ",
    "Absolute Poker": r"Stage #C?\d+:",
    "Betfair": r"\*{5} Betfair Poker Hand History",
    "Everleaf": r"Everleaf Gaming Game #",
    "Cake": r"Hand#[0-9A-Z]+ - ",
    "Entraction": r"Game # \d+ - ",
    "PKR": r"Starting Hand #\d",
    "BetOnline": r"(?:BetOnline Poker|SportsBetting\.ag Poker|Tiger Gaming) Game #\d",
    "Poker Mavens": r"Hand #\d+-\d+ - \d{4}-",
}
_SIGNS = {
    "a tournament summary": r"[A-Za-z ]{0,30}Tournament (?:#\d+,|Summary)|Winamax Poker - Tournament summary",
    # Its number has no `#`, or one that follows a word other than "hand" and "game".
    NOT_ENGLISH: r"[^#\n]{0,40}PokerStars(?:[^#\n]{0,40}: [^\n]*(?:Hold.?em|Omaha|\d:\d\d)"
    r"|(?:[^#\n]{0,40}(?:[^dDeE \t#]|[^nN][dD]|[^mM][eE]))? ?#\d+ ?: )",
    "an ACPC player's own view": r"(?:<- ?)?MATCHSTATE:\d+:\d+::",
} | {f"a hand from {room}": sign for room, sign in _ROOMS.items()}

ANY_SIGN = f"^[ \t]*(?:{'|'.join(_SIGNS.values())})"


def named(lines: pl.DataFrame) -> pl.DataFrame:
    """Those of the lines that open such a record, with the `reason` to skip it."""
    text = pl.col("text")
    reasons = (pl.when(text.str.contains(rf"^\s*(?:{sign})")).then(pl.lit(why)) for why, sign in _SIGNS.items())
    found = lines.filter(text.str.contains(ANY_SIGN))
    return found.with_columns(reason=pl.coalesce(reasons) if len(found) else pl.lit(None, pl.String))


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    diagnostics.skip(named(lines_of(logs)), pl.col("reason"))
    return {}


FORMAT = Format(
    name="other-poker",
    description="Other poker rooms' layouts and tournament summaries: named and counted, not read",
    games={},
    transcribe=transcribe,
    cuts=(re.compile(rb"\n"),),
)
