"""How each hold'em format is told from the start of a file."""

import re

from logparse.formats.holdem import others
from logparse.formats.searching import TOP, search

PHH_VARIANT = re.compile(r"""(?:^[ \t]*|(?<=[\]'"\d]))variant[ \t]*=[ \t]*['"]""", re.MULTILINE)
_phh_table = search(r"^[ \t]*(?:starting_stacks|blinds_or_straddles|antes)[ \t]*=", "variant")


def phh(text: str) -> bool:
    return _phh_table(text) and bool(PHH_VARIANT.search(text, 0, TOP))


_STARS_OPENING = (
    r"(?m)(?:Hand|Game|HAND|GAME) #[\w-]+: .*\s+(?:Table .*\s+)?Seat \d+: .* in chips|^[ \t>]*Table .*'.* is the button"
)


def pokerstars(text: str) -> bool:
    openings = re.finditer(_STARS_OPENING, text) if " #" in (text := text[:100_000]) else ()
    starts = (text.rfind("\n", 0, found.start() + 1) + 1 for found in openings)
    return any(not re.match(others.ANY_SIGN, text[start : start + 100]) for start in starts)


acpc = search(r"^[ \t]*STATE:\d+:[fcr\d/]*:", "STATE:")
pokernow = search(r"^.{0,80}?-- (?:starting|ending) hand #\d+ ", "ing hand #", 100_000)
poki = search(r"^.{1,100} blinds \$[\d.]+\s+.{1,100} blinds \$[\d.]+[ \t]*$", " blinds $")
other_poker = search(others.ANY_SIGN)
