"""Read a column of times, however a spreadsheet or a locale has spelled them."""

from collections.abc import Mapping
from datetime import UTC
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, Literal

import polars as pl

from logparse.pipeline.problems import Cause, Diagnostics

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

# Names that poker rooms use all year round, so that they follow daylight saving time.
ZONES: Mapping[str, str] = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
    "AT": "America/Halifax",
    "BRT": "America/Sao_Paulo",
    "WET": "Europe/Lisbon",
    "CET": "Europe/Paris",
    "EET": "Europe/Helsinki",
    "MSK": "Europe/Moscow",
    "IST": "Asia/Kolkata",
    "CCT": "Asia/Shanghai",
    "JST": "Asia/Tokyo",
    "AET": "Australia/Sydney",
    "UTC": "UTC",
}

_LANGUAGES = "en de fr es it pt nl pl cs sv da nb fi hu ro el tr ru uk ja ko zh"
_LONGEST = 80  # characters
_MILLISECONDS_FROM = 10**11  # in seconds, that would be the year 5138
_SERIAL_1970 = 25569  # a spreadsheet counts days from 1899-12-30
_NAMED_ZONE = rf" \(?({'|'.join(ZONES)})\)?$"
_CLOCK = r"(^|[ T])([0-9]{1,2})[:.]([0-5][0-9])(?:[:.]([0-5][0-9])(?:[.,][0-9]+)?)?($|[^0-9.:])"
_DAY_AND_MONTH = r"(?:^|\s)([0-9]{1,2})([./-]) ?([0-9]{1,2})[./-] ?[0-9]{2}"


def read_times(rows: pl.DataFrame, column: str, diagnostics: Diagnostics, usual: str | None = None) -> pl.Series:
    """The Unix seconds of each text in `column`. Where one is unreadable or ambiguous: null, and a warning.

    `rows` also has `source` and `line`. `usual` is the log format's own spelling, as a `strftime` pattern, or None if
    that is Unix time; only other spellings are read one by one. In a pattern, ` %Z` stands for one of `ZONES`, or
    for nothing. A time that names no zone is in UTC.
    """
    texts = rows[column]
    if usual is None:
        times = rows.select(_unix_seconds(pl.col(column).cast(pl.Int64, strict=False))).to_series()
    else:
        times = _usual_times(texts, usual)
    if times.null_count() > texts.null_count():
        others = rows.select("source", "line", text=column).with_row_index()
        others = _other_times(others.filter(times.is_null() & texts.is_not_null()), diagnostics)
        times = times.scatter(others["index"], others["time"])
    return times.alias("time")


def _unix_seconds(number: pl.Expr) -> pl.Expr:
    return pl.when(number >= _MILLISECONDS_FROM).then(number // 1000).when(number >= 0).then(number)


def _usual_times(texts: pl.Series, usual: str) -> pl.Series:
    zones = pl.repeat("UTC", len(texts), eager=True)
    if " %Z" in usual:
        zone = _NAMED_ZONE.removesuffix("$") + "( |$)"
        zones, texts = texts.str.extract(zone).fill_null("UTC"), texts.str.replace(zone, "$2")
    local = texts.str.to_datetime(usual.replace(" %Z", ""), time_unit="ms", strict=False)
    # polars takes the 04 of 04/03/25 for a year.
    return _in_zones(local.set(local.dt.year() < 1000, None).dt.epoch("s"), zones)


def _in_zones(local: pl.Series, zones: pl.Series) -> pl.Series:
    """Unix seconds, from the seconds on the clocks of zones that `ZONES` names."""

    def moved(zone: str, by: int) -> pl.Expr:
        clock = pl.from_epoch(pl.col("local") + by)
        return clock.dt.replace_time_zone(ZONES[zone], ambiguous="earliest", non_existent="null").dt.epoch("s")

    # An hour that the clocks skip is read as if they had not yet been put forward.
    times = (
        pl.when(pl.col("zone") == zone).then(pl.coalesce(moved(zone, 0), moved(zone, 3600)))
        for zone in zones.drop_nulls().unique()
        if zone != "UTC"
    )
    return pl.DataFrame({"local": local, "zone": zones}).select(pl.coalesce(*times, "local")).to_series()


def _other_times(rows: pl.DataFrame, diagnostics: Diagnostics) -> pl.DataFrame:
    """The rows with the `time` that their `text` gives."""
    text = pl.col("text")
    rows = rows.with_columns(text.str.replace_all(r"\s+", " ").str.strip_chars(" '\""))
    rows = _with_day_order(rows, diagnostics).with_columns(number=_from_number(text))
    # dateparser takes a millisecond a call, so it is asked once for each hour, and the minutes are added here.
    clock = text.str.extract_groups(_CLOCK).struct
    hour = text.str.replace(_NAMED_ZONE, "").str.replace(_CLOCK, "${1}${2}:00${5}")
    is_date = pl.col("number").is_null() & (text.str.len_chars() <= _LONGEST) & ~text.str.contains(r"^[0-9.,]+[Ee]")
    rows = rows.with_columns(
        hour=pl.when(is_date).then(hour.str.replace(r"(?i)\b([ap])\. m\.", "${1}m")),
        past=clock["3"].cast(pl.Int64).fill_null(0) * 60 + clock["4"].cast(pl.Int64).fill_null(0),
    )
    hours = rows.select("hour", "order").drop_nulls().unique()
    hours = hours.with_columns(start=pl.Series([_parsed(*row) for row in hours.rows()], dtype=pl.Int64))
    rows = rows.join(hours, on=["hour", "order"], how="left", maintain_order="left")
    dated = _in_zones(rows["start"] + rows["past"], rows["text"].str.extract(_NAMED_ZONE))
    rows = rows.with_columns(time=pl.coalesce("number", dated))
    unread = rows.filter(pl.col("time").is_null(), pl.col("order").is_not_null())
    _warn(diagnostics, unread, "cannot read {text} as a date and time, so {hands} no time. Write it as {iso}")
    return rows


def _from_number(text: pl.Expr) -> pl.Expr:
    """Unix time with a fraction or with its digits in groups, or a spreadsheet's count of days."""
    days = text.str.extract(r"^([0-9]{5}(?:[.,][0-9]+)?)$").str.replace(",", ".", literal=True).cast(pl.Float64)
    whole = text.str.extract(r"^([0-9]{9,13}|[0-9]{1,3}(?:[,.' ][0-9]{3}){3,4})(?:[.,][0-9]+)?$")
    seconds = _unix_seconds(whole.str.replace_all("[^0-9]", "").cast(pl.Int64))
    return pl.coalesce(
        pl.when(days >= _SERIAL_1970).then((days - _SERIAL_1970) * 86400).round().cast(pl.Int64), seconds
    )


def _with_day_order(rows: pl.DataFrame, diagnostics: Diagnostics) -> pl.DataFrame:
    """The rows with their `order`, DMY or MDY, which is null where it matters and their file does not settle it."""
    parts = pl.col("text").str.extract_groups(_DAY_AND_MONTH).struct
    rows = rows.with_columns(a=parts["1"].cast(pl.Int8), dotted=parts["2"] == ".", b=parts["3"].cast(pl.Int8))
    a, b = pl.col("a"), pl.col("b")
    day_first, month_first = a.is_between(13, 31) & b.is_between(1, 12), b.is_between(13, 31) & a.is_between(1, 12)
    rows = rows.with_columns(
        either=(a.is_between(1, 12) & b.is_between(1, 12) & (a != b)).fill_null(False),
        day_first=day_first.any().over("source"),
        month_first=month_first.any().over("source"),
    )
    unsettled = pl.col("either") & (pl.col("day_first") == pl.col("month_first"))
    by_custom = unsettled & pl.col("dotted") & ~pl.col("month_first")
    doubt = "the date {text} is ambiguous: this file does not show whether the day or the month comes first"
    _warn(diagnostics, rows.filter(by_custom), doubt + ". With dots, the day is taken to. If not, write it as {iso}")
    _warn(diagnostics, rows.filter(unsettled & ~by_custom), doubt + ", so {hands} no time. Write it as {iso}")
    order = pl.when(pl.col("month_first")).then(pl.lit("MDY")).otherwise(pl.lit("DMY"))
    return rows.with_columns(order=pl.when(~unsettled | by_custom).then(order))


def _warn(diagnostics: Diagnostics, rows: pl.DataFrame, message: str) -> None:
    """One warning for each file, at the first of its rows."""

    def describe(row: dict[str, Any]) -> Cause:
        hands = f"this hand and {row['count'] - 1:,} more have" if row["count"] > 1 else "this hand has"
        return Cause(message.format(text=repr(row["text"][:_LONGEST]), hands=hands, iso="YYYY-MM-DD HH:MM:SS"))

    first = rows.with_columns(count=pl.len().over("source")).sort("source", "line")
    diagnostics.report("warning", first.unique("source", keep="first", maintain_order=True), describe)


@lru_cache(maxsize=4096)
def _parsed(text: str, order: Literal["DMY", "MDY"]) -> int | None:
    when = _parser(order).get_date_data(text).date_obj
    return None if when is None else int(when.replace(tzinfo=when.tzinfo or UTC).timestamp())


@cache
def _parser(order: Literal["DMY", "MDY"]) -> "DateDataParser":
    from dateparser.date import DateDataParser

    return DateDataParser(
        languages=_LANGUAGES.split(),
        settings={"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
