"""Other programs' formats for hold'em."""

import re

from logparse.formats.detection import EARLY, FIRST, LAST, FormatEntry, format_in, search
from logparse.games.holdem.formats import others

_PHH_KEY = r"""(?:^|[.{{,])[ \t]*['"]?(?:{})['"]?[ \t]*="""
_phh_variant = search(_PHH_KEY.format("variant"), "variant")
_phh_money = search(_PHH_KEY.format("starting_stacks|blinds_or_straddles|antes"))


def _is_phh(text: str) -> bool:
    return _phh_variant(text) and _phh_money(text)


_STARS_OPENING = (
    r"(?im)(?:Hand|Game)\s+#[\w-]+:\s.*\s+(?:Table\s.*\s+)?Seat\s+\d+:\s.*\sin\s+chips"
    r"|^[ \t>]*Table\s.*'.*\sis\s+the\s+button|PokerStars [\w ]{0,20}#\d+:(?=.*\n.*\n\w+ \d+ ?: )"
)


def _is_pokerstars(text: str) -> bool:
    openings = re.finditer(_STARS_OPENING, text) if "#" in (text := text[:100_000]) else ()
    starts = (text.rfind("\n", 0, found.start() + 1) + 1 for found in openings)
    return any(not re.match(others.ANY_SIGN, text[start : start + 100]) for start in starts)


_is_acpc = search(r"(?i)^[ \t]*State:\d+:[fcr\d/]*:", ":")
_is_pokernow = search(r"--[ \t]+(?i:(?:start|end)ing[ \t]+hand)[ \t]+#\d+[ \t]", "#", 100_000)
_is_poki = search(r"(?i)\sblinds\s+\$[\d.]+[ \t]*\n\s*.{1,100}\sblinds\s+\$[\d.]+[ \t]*$", "$")
_POKERNOW_NAME = '"?(entry|at|order)"?'
_POKERNOW_HEADER = rf"(?i:{_POKERNOW_NAME}( ?[,;\t|] ?{_POKERNOW_NAME}){{2}}.*)"

_IPOKER_GAME, _IPOKER_OPENING = r"(?i)<game\s+(?:game)?code\s*=", r"(?:<\?xml[^>]*>\s*)?<(?:session|root)\b"
_IRC_ROW = (
    r"^[ \t]*(?:\d{9,10}(?:\s+\d+){3}\s+\d+/\d+\s|\d{9,10} +\d\d?(?: [^\d\s]\S*){2,} *$"
    r"|\S+\s+\d{9,10}\s+\d+\s+\d+(?:\s+[BfkbcrAQK-]+){4}\s)"
)
_MODULES = {"888poker": "poker888", "wpn-classic": "wpn_classic"}

FORMATS = (
    FormatEntry("phh", format_in(f"{__name__}.phh"), _is_phh, r"\[\d+\]\s*$|\W?variant\W?\s*=", order=FIRST),
    FormatEntry(
        "ipoker", format_in(f"{__name__}.rooms.ipoker"), search(_IPOKER_GAME, "<"), _IPOKER_OPENING, order=EARLY
    ),
    *(
        FormatEntry(
            name,
            format_in(f"{__name__}.rooms.{_MODULES.get(name, name)}"),
            search(rf"^[ \t>]*{opening}"),
            opening,
            order=EARLY,
        )
        for name, (_, opening) in others.OPENINGS.items()
    ),
    FormatEntry(
        "pokerstars", format_in(f"{__name__}.pokerstars"), _is_pokerstars, r"(?i:[\w .]{0,40}(hand|game)\s+#[\w-]+:\s)"
    ),
    FormatEntry("acpc", format_in(f"{__name__}.acpc"), _is_acpc, r"(?i:# name/game/|STATE:\d+:)"),
    FormatEntry("pokernow", format_in(f"{__name__}.pokernow"), _is_pokernow, _POKERNOW_HEADER, _POKERNOW_HEADER),
    FormatEntry(
        "poki", format_in(f"{__name__}.poki"), _is_poki, r".{1,100}(: Your Hole Cards Are: | blinds \$[\d.]+$)"
    ),
    FormatEntry("irc", format_in(f"{__name__}.irc"), search(_IRC_ROW, within=2000)),
    FormatEntry("other-poker", format_in(f"{__name__}.others"), search(others.ANY_SIGN), order=LAST),
)
