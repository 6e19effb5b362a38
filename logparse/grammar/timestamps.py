"""A grammar for dates and times, from a `strptime` format."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from string import digits
from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import polars as pl

from logparse.grammar.combinators import chars, literal, one_of
from logparse.grammar.nodes import Described, Grammar, Sequence, Text
from logparse.grammar.regexes import regex

_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_NAMES = {"B": _MONTHS.split(), "A": _DAYS.split()}
_NAMES |= {letter.lower(): [name[:3] for name in names] for letter, names in _NAMES.items()}
_ZONES = {"UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9}
_ZONES |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_NUMBERS = {"y": "a year", "m": "a month", "d": "a day", "H": "an hour", "I": "an hour", "M": "minutes", "S": "seconds"}
_SHORTHANDS = {"%F": "%Y-%m-%d", "%T": "%H:%M:%S", "%e": "%d"}
_DIRECTIVES = "Y y m b B d e a A H I p M S f L z Z s F T"
_EPOCH, _CLOCK_SKEW = datetime(1970, 1, 1, tzinfo=UTC), timedelta(days=1)


def timestamp(
    format: str, *, zone: str | None = None, year: int | Literal["latest"] | None = None
) -> Grammar[datetime]:
    """A date and time in a `strptime` format, such as `%d/%b/%Y:%H:%M:%S %z`. `%L` is a count of milliseconds.

    The value is in UTC if the text gives its zone, or `zone` does, as in "Europe/Paris". Otherwise it has none.
    A format with no year needs `year`: a number, or "latest" for the last in which the time is not yet to come.
    """
    pieces = re.findall("%.?|[^%]+", re.sub("%.", lambda found: _SHORTHANDS.get(found[0], found[0]), format))
    letters = [piece[1] for piece in pieces if re.fullmatch("%[^%]", piece)]
    _check(format, pieces, letters, year)
    try:
        local = ZoneInfo(zone) if zone else None
    except (ZoneInfoNotFoundError, ValueError):
        raise ValueError(f"there is no time zone {zone!r}: name one such as 'UTC' or 'Europe/Paris'") from None
    parts = [
        _part(piece, before, after)
        for before, piece, after in zip(["", *pieces], pieces, [*pieces[1:], ""], strict=False)
    ]
    aware = bool(local or {"z", "Z", "s"} & set(letters))
    latest = datetime.now(local).replace(tzinfo=None) + _CLOCK_SKEW
    reader = _Times(pieces, Sequence(tuple(parts), dict), local, aware, year, latest)
    what = f"a time such as {reader.write(datetime(2025, 3, 25, 20, 15, 30, 250000))}"
    text: Grammar[str] = Described(reader.fields.text(), what=what, where=what)
    dtype = pl.Datetime("us", "UTC" if aware else None)
    return text.convert(reader.read, dtype, bulk=reader.read_all, back=reader.write)


def _check(format: str, pieces: list[str], letters: list[str], year: object) -> None:
    for piece in pieces:
        if piece[0] == "%" and piece != "%%" and piece[1:] not in _DIRECTIVES.split():
            raise ValueError(f"timestamp() does not know {piece!r}; it takes %{_DIRECTIVES.replace(' ', ', %')}")
    needs = [] if "s" in letters else [("mbB", "a month"), ("d", "a day")]
    needs += [("p", "%p beside %I")] * ("I" in letters) + [("M", "minutes")] * bool({"H", "I"} & set(letters))
    for some, what in needs:
        if not set(some) & set(letters):
            raise ValueError(f"the format {format!r} needs {what}. For a part of a time, keep the text with chars()")
    if len(set(letters)) < len(letters):
        raise ValueError(f"the format {format!r} has a part twice")
    if {"Y", "y", "s"} & set(letters):
        if year is not None:
            raise ValueError(f"the format {format!r} has a year, so it takes no year=")
    elif not (year == "latest" or (isinstance(year, int) and 1000 <= year < 3000)):
        raise ValueError(f'the format {format!r} has no year: give one, as in year=2024, or year="latest"')


def _part(piece: str, before: str, after: str) -> tuple[str | None, Grammar[object]]:
    """The grammar of one directive or of plain text, under the directive's letter."""
    if piece[0] != "%" or piece == "%%":
        return None, Text(piece.replace("%%", "%"))
    letter, two = piece[1], chars(digits, "a digit", 2, 2)
    if letter in _NAMES:
        return letter, one_of(_NAMES[letter], f"a name such as {_NAMES[letter][2]}")
    if letter in _NUMBERS:
        # A number may lack its leading zero, unless it runs into another.
        run_together = letter == "y" or any(re.fullmatch("%[YymdHIMSfL]", one) for one in (before, after))
        number = chars(digits, _NUMBERS[letter], 2 if run_together else 1, 2)
        return letter, (
            chars(" ", "a space", 0, 1).hidden() >> number
        ).text() if letter == "d" and not run_together else number
    offset = chars("+-", "a sign", 1, 1) >> two >> chars(":", "':'", 0, 1).hidden() >> two
    return letter, {
        "Y": (chars("12", "a year", 1, 1) >> chars(digits, "a year", 3, 3)).text(),
        "p": one_of(["AM", "PM", "am", "pm"], "AM or PM"),
        "f": chars(digits, "a fraction of a second", 1, 9),
        "L": chars(digits, "milliseconds", 1, 3),
        "z": (literal("Z").text() | offset.text()).label("an offset such as +0100"),
        "Z": one_of(list(_ZONES), "a zone such as UTC"),
        "s": chars(digits, "Unix seconds", 1, 11),
    }[letter]


@dataclass(frozen=True)
class _Times:
    """Reads and writes the times of one format. With `year` "latest", no time is after `latest`."""

    pieces: list[str]
    fields: Sequence[dict[str, str]]
    local: tzinfo | None
    aware: bool
    year: int | str | None
    latest: datetime

    def read(self, text: str) -> datetime:
        found = self.fields.parse(text)
        micros = int(found["L"]) * 1000 if "L" in found else int(found.get("f", "").ljust(6, "0")[:6])
        if "s" in found:
            return _EPOCH + timedelta(seconds=int(found["s"]), microseconds=micros)
        try:
            time, zone = self._on_the_clock(found, micros), self._zone(found)
        except ValueError as error:
            raise ValueError(f"a time that exists ({error})") from None
        return time.replace(tzinfo=zone).astimezone(UTC) if zone else time

    def _on_the_clock(self, found: dict[str, str], micros: int) -> datetime:
        month = next((_NAMES[one].index(found[one]) + 1 for one in "bB" if one in found), None) or int(found["m"])
        hour = int(found.get("H", 0))
        if "I" in found:
            if not 1 <= int(found["I"]) <= 12:
                raise ValueError("hour must be in 1..12")
            hour = int(found["I"]) % 12 + 12 * (found["p"].upper() == "PM")
        leap = int(found.get("S", 0)) == 60
        rest = month, int(found["d"]), hour, int(found.get("M", 0)), int(found.get("S", 0)) - leap, micros
        if self.year == "latest":
            year = self.latest.year - (rest > (*self.latest.timetuple()[1:6], self.latest.microsecond))
            year -= year % 4 if rest[:2] == (2, 29) else 0
        else:
            year = (
                int(found["Y"])
                if "Y" in found
                else 1970 + (int(found["y"]) - 70) % 100
                if "y" in found
                else int(self.year or 0)
            )
        return datetime(year, *rest) + timedelta(seconds=leap)

    def _zone(self, found: dict[str, str]) -> tzinfo | None:
        if "z" in found:
            return datetime.strptime(found["z"], "%z").tzinfo
        return timezone(timedelta(hours=_ZONES[found["Z"]])) if "Z" in found else self.local

    def write(self, time: datetime) -> str:
        time = time.astimezone(self.local or UTC) if time.tzinfo else time.replace(tzinfo=self.local or UTC)
        own = {f"%{one}": names[time.weekday() if one in "aA" else time.month - 1] for one, names in _NAMES.items()}
        own |= {"%L": f"{time.microsecond // 1000:03}", "%s": str(int(time.timestamp()))}
        own |= {"%f": f"{time.microsecond:06}".removesuffix("000"), "%p": "AM" if time.hour < 12 else "PM"}
        return "".join(own.get(piece) or time.strftime(piece) for piece in self.pieces)

    def read_all(self, texts: pl.Expr) -> pl.Expr:
        """The times, or null for any that polars does not read: `read` then decides."""
        if "%Z" in self.pieces:
            texts = texts.str.replace_many({name: f"{hours:+03}00" for name, hours in _ZONES.items()}, leftmost=True)
        steps = pl.struct(_text=texts).struct.with_fields(_time=self._parsed(pl.field("_text"), "%3f"))
        unread = pl.when(pl.field("_time").is_null()).then(pl.field("_text"))
        if {"%f", "%L"} & set(self.pieces):
            steps = steps.struct.with_fields(_groups=unread.str.extract_groups(self._around_the_fraction()))
            before, fraction, after = (pl.field("_groups").struct[place] for place in range(3))
            fraction = fraction.str.zfill(3) if "%L" in self.pieces else fraction
            again = self._parsed(before + fraction.str.pad_end(6, "0").str.head(6) + after, "%6f")
            steps = steps.struct.with_fields(_time=pl.coalesce(pl.field("_time"), again))
        if self.year == "latest":
            steps = steps.struct.with_fields(_time=self._in_the_past(pl.field("_time")))
        times = steps.struct.field("_time")
        if self.aware and not {"%z", "%Z"} & set(self.pieces):
            zone = "UTC" if "%s" in self.pieces else str(self.local)
            times = times.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
        return times.dt.convert_time_zone("UTC") if self.aware else times

    def _in_the_past(self, times: pl.Expr) -> pl.Expr:
        """The times of this year, with those that are yet to come moved to the last. Null where that is in doubt."""
        clock = times.dt.replace_time_zone(None)
        doubt = _CLOCK_SKEW if {"%z", "%Z"} & set(self.pieces) else timedelta(seconds=1)
        # A year earlier, the end of February may have another length.
        movable = ~clock.dt.ordinal_day().is_between(59, 61) & (clock.dt.year() == self.latest.year)
        earlier = pl.when(clock > self.latest + doubt, movable).then(times.dt.offset_by("-1y"))
        return pl.when(clock < self.latest - doubt).then(times).otherwise(earlier)

    def _parsed(self, texts: pl.Expr, fraction: str) -> pl.Expr:
        theirs = {"%f": fraction, "%L": fraction, "%z": "%#z", "%Z": "%z"}
        pattern = "".join(theirs.get(piece, piece) for piece in self.pieces)
        if self.year:
            texts, pattern = f"{self.latest.year if self.year == 'latest' else self.year} " + texts, f"%Y {pattern}"
        return texts.str.to_datetime(pattern, time_unit="us", strict=False, cache=False)

    def _around_the_fraction(self) -> str:
        """A regular expression that captures the text before the fraction of a second, the fraction, and the rest."""
        place = next(at for at, (letter, _) in enumerate(self.fields.parts) if letter in ("f", "L"))
        return f"^({''.join(map(regex, self.fields.children[:place]))})({regex(self.fields.children[place])})(.*)"
