"""Poker logs that are not read, but are named and counted: other rooms' layouts, and tournament summaries."""

import re
from collections.abc import Mapping, Sequence

import polars as pl

from logparse.files.log_text import LogText, lines_of
from logparse.formats.interface import Format, Transcript
from logparse.pipeline.problems import Diagnostics

NOT_ENGLISH = "a PokerStars hand that is not in English (save hand histories in English)"

# The rooms that are read, by their formats' names: each one's own name, and how its hands' first lines start.
OPENINGS = {
    "888poker": ("888poker", r"(?i:\*{3,}\s+.{1,40}\sHand\s+History\s+for\s+Game\s)"),
    "partypoker": ("partypoker", r"(?i:\*{3,}\s+Hand\s+History\s+for\s+Game\s)"),
    "winamax": ("Winamax", r"(?i:Winamax\s+Poker\s.*HandId)"),
    "wpn": ("WPN", r"(?i:(?:Game\s+)?Hand\s+#\d+\s+-\s.*\()"),
    "wpn-classic": ("WPN", r"(?i:Game\s+started\s+at:\s+\d)"),
    "ignition": ("Ignition", r"(?i:(?:Ignition|Bovada|Bodog)[\w. ]{0,12}\s+Hand\s+#)"),
}
# The rooms that are not, and how the line starts that each of their hands has once.
_ROOMS = {
    "Full Tilt Poker": r"(?:Full ?Tilt ?Poker(?:\.fr)?) Game #\d",
    "iPoker's text export": r"GAME #\d+(?::| Version:.*) (?:Texas Hold|Omaha)",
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
_SIGNS |= {
    f"a hand from {site}": "|".join(sign for its, sign in OPENINGS.values() if its == site)
    for site, _ in OPENINGS.values()
}

ANY_SIGN = f"^[ \t]*(?:{'|'.join(_SIGNS.values())})"


def named(lines: pl.DataFrame, but: str = "") -> pl.DataFrame:
    """Those of the lines that open such a record, with the `reason` to skip it. The room `but` is no other."""
    text = pl.col("text")
    reasons = (pl.when(text.str.contains(rf"^\s*(?:{sign})")).then(pl.lit(why)) for why, sign in _SIGNS.items())
    found = lines.filter(text.str.contains(ANY_SIGN))
    found = found.with_columns(reason=pl.coalesce(reasons) if len(found) else pl.lit(None, pl.String))
    return found.filter(pl.col("reason") != f"a hand from {but}")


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
