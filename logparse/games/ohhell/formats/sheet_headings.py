"""Finding a score sheet's header, and what each of its columns holds."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from logparse.formats.detection import top_lines

# What a column holds, by its heading in lower case with one space between words.
_OWN = {
    "bid": "(?:tricks? )?(?:bids?|called|predicted)|call|prediction|contract|guess",
    "taken": "(?:tricks? )?(?:taken|took|won|made|got|actual)|tricks?|takes?|wins?|result",
    "points": "(?:(?:hand|round) )?(?:score|points?|pts)",
    "total": "(?:running|cumulative|total)(?: (?:score|points|total))?",
}
_SHARED = {
    "player": "(?:player )?name|player|who",
    "game": "(?:game|match)(?: (?:number|no|num|id))?",
    "hand": "(?:hand|round|deal|rd|rnd)(?: (?:number|no|num|id))?",
    "size": "(?:(?:number|no|num) (?:of )?)?cards(?: (?:dealt|each|in hand))?|(?:hand )?size",
    "date": "(?:game )?date(?: played)?|time|timestamp|played",
    "seat": "(?:player )?(?:position|seat)",
    "dealer": "dealer",
}
_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Layout:
    """The place of each column of a sheet, whose rows start after `header_lines`.

    `own` has each player's columns by their name, or under "" where a row is for the one player that it names.
    """

    separator: str
    header_lines: int
    shared: Mapping[str, int]
    own: Mapping[str, Mapping[str, int]]


def layout_of(text: str) -> Layout | None:
    """The layout of a sheet that starts with this text. Its players may be named in a row above the headings."""
    for number, (above, line) in enumerate(pairwise(["", *top_lines(text)]), 1):
        for separator in (one for one in _SEPARATORS if one in line):
            names, headings = (
                next(csv.reader([one[:5000].replace("\0", "")], delimiter=separator), []) for one in (above, line)
            )
            shared, own = _columns(headings, names)
            if (
                own
                and all("bid" in its and len(its) > 1 for its in own.values())
                and ("player" in shared if "" in own else len(own) > 1)
            ):
                return Layout(separator, number, shared, own)
    return None


def _columns(headings: Sequence[str], above: Sequence[str]) -> tuple[dict[str, int], dict[str, dict[str, int]]]:
    shared: dict[str, int] = {}
    own: dict[str, dict[str, int]] = {}
    name, stacked = "", sum(_meaning(heading, _OWN) == "bid" for heading in headings) > 1
    for place, heading in enumerate(headings):
        over = above[place].strip() if stacked and place < len(above) else ""
        name = over or name
        if meaning := _meaning(heading or over, _SHARED):
            shared.setdefault(meaning, place)
        elif meaning := _meaning(heading, _OWN):
            own.setdefault(name, {}).setdefault(meaning, place)
        elif named := _named(heading.strip()):
            own.setdefault(named[0], {}).setdefault(named[1], place)
    if "player" in shared and "" in own:
        return shared, {"": own[""]}
    if "taken" in own.get("", ()):  # beside the players' own columns, "Tricks" is the size of the hand
        shared.setdefault("size", own[""]["taken"])
    return shared, {name: its for name, its in own.items() if name and "bid" in its}


def _meaning(heading: str, meanings: Mapping[str, str]) -> str | None:
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower()))
    return next((meaning for meaning, pattern in meanings.items() if re.fullmatch(pattern, words)), None)


def _named(heading: str) -> tuple[str, str] | None:
    """The player and the meaning in a heading such as `Ann's bid` or `Bid (Ann)`."""
    for meaning, words in _OWN.items():
        words = words.replace(" ", "[ _]")
        for pattern in (rf"(.+?)(?:['\u2019]s)?[ _:.(-]+(?:{words})\)?", rf"(?:{words})[ _:.(-]+(.+?)\)?"):
            if found := re.fullmatch(pattern, heading, re.IGNORECASE):
                return found[1], meaning
    return None
