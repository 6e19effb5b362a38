"""How each hold'em format is told from the start of a file."""

import re

from logparse.formats.searching import search
from logparse.games.holdem.formats import others

_PHH_KEY = r"""(?:^|[.{{,])[ \t]*['"]?(?:{})['"]?[ \t]*="""
_phh_variant = search(_PHH_KEY.format("variant"), "variant")
_phh_money = search(_PHH_KEY.format("starting_stacks|blinds_or_straddles|antes"))


def phh(text: str) -> bool:
    return _phh_variant(text) and _phh_money(text)


_STARS_OPENING = (
    r"(?im)(?:Hand|Game)\s+#[\w-]+:\s.*\s+(?:Table\s.*\s+)?Seat\s+\d+:\s.*\sin\s+chips"
    r"|^[ \t>]*Table\s.*'.*\sis\s+the\s+button|PokerStars [\w ]{0,20}#\d+:(?=.*\n.*\n\w+ \d+ ?: )"
)


def pokerstars(text: str) -> bool:
    openings = re.finditer(_STARS_OPENING, text) if "#" in (text := text[:100_000]) else ()
    starts = (text.rfind("\n", 0, found.start() + 1) + 1 for found in openings)
    return any(not re.match(others.ANY_SIGN, text[start : start + 100]) for start in starts)


acpc = search(r"(?i)^[ \t]*STATE:\d+:[fcr\d/]*:", ":")
pokernow = search(r"--[ \t]+(?i:(?:start|end)ing[ \t]+hand)[ \t]+#\d+[ \t]", "#", 100_000)
poki = search(r"(?i)\sblinds\s+\$[\d.]+[ \t]*\n\s*.{1,100}\sblinds\s+\$[\d.]+[ \t]*$", "$")
other_poker = search(others.ANY_SIGN)
