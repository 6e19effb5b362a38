"""Reading any room's text: its lines into statements, and those into hands."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import polars as pl

from logparse.files.log_text import LogText, lines_of
from logparse.formats import segments
from logparse.formats.detection import FormatEntry, search
from logparse.formats.interface import LINE, PLACE, Format, Transcript
from logparse.formats.times import read_times
from logparse.games.holdem.formats import others
from logparse.games.holdem.formats.common import unparsed, unread
from logparse.games.holdem.formats.rooms import statements as s
from logparse.games.holdem.formats.rooms.assembling import assemble, with_all_columns
from logparse.games.holdem.formats.rooms.room import Room, Statements
from logparse.games.holdem.formats.tokens import POKER_NAMES
from logparse.pipeline.problems import Diagnostics

# A hand's lines come in this order, so a new hand shows even when its first line is damaged.
_HEADER, _TABLE, _SEATS, _PLAY, SUMMARY = range(5)
_STAGES = {
    s.Header: _HEADER,
    s.Table: _TABLE,
    s.Seat: _SEATS,
    **dict.fromkeys((s.Posts, s.HoleCards, s.Pays, s.Turned), _PLAY),
    **dict.fromkeys((s.Summary, s.Total), SUMMARY),
}
_AMOUNT = r"(?:^|[\s\[(:$€£])[0-9][0-9.,]*(?:$|[\s\])$€£])"

# Among the statements that a room's functions are given: the lines that fit no sentence.
UNREAD = "unread"


def room_format(name: str, description: str, opening: str, room: Room) -> FormatEntry:
    """Make the log format of a poker room's hand histories, whose first lines start with a match of `opening`."""
    whole = Format(
        name=name,
        description=description,
        games={"holdem": None},
        transcribe=partial(_transcribe, room),
        spell=POKER_NAMES.__getitem__,
        grammars=lambda _: [room.sentences],
        blocks_at_once=4,
        cuts=(re.compile(rf"\n(?=[ \t]*(?:{opening}))".encode()),),
    )
    return FormatEntry.of(whole, search(rf"^[ \t>]*(?:{opening})"), opening)


def _transcribe(room: Room, logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    lines = room.tidy(_plain_lines(logs)).with_row_index("row")
    parsed = room.sentences.read(lines.select("row", "text"))
    foreign = others.named(lines[pl.concat([parsed[s.Header]["row"], parsed.rejected["row"]])], but=room.site)
    lines = _outlined(lines, parsed.records, foreign)
    places = lines.select("source", "hand", "line", "stage")
    placed = {kind: rows.hstack(places[rows["row"]]) for kind, rows in parsed.records.items()}
    if room.winners:  # its summaries repeat the winnings
        placed[s.Gets] = placed[s.Gets].filter(pl.col("stage") < SUMMARY)
    said: dict[object, pl.DataFrame] = {kind: with_all_columns(kind, placed.get(kind)) for kind in s.KINDS}
    rejected = said[UNREAD] = parsed.rejected.hstack(places[parsed.rejected["row"]])

    hands = room.describe(_headings(lines, said, room), said)
    hands = _without_the_skipped(hands, said, foreign, diagnostics)
    stamps = hands.select("source", "stamp", line="hand")
    hands = hands.with_columns(read_times(stamps, "stamp", diagnostics, usual=room.stamp))

    of_money = pl.col("text").str.contains("^Total pot" if room.states_all else "(?i)^(?:total )?pot|collect")
    inside = ((pl.col("stage") < SUMMARY) | of_money) & pl.col("hand").is_not_null()
    diagnostics.stray(rejected.filter(~inside))
    rejected = rejected.filter(inside).join(hands, on=PLACE, how="semi", maintain_order="left")
    fatal = pl.col("text").str.contains(_AMOUNT) & (not room.states_all)
    problems = [unparsed(rejected, room.sentences, fatal=fatal), *_incomplete(hands, lines, room)]

    said[s.Won] = _winners(hands, said, lines, room)
    whole = room.complete(hands, said)
    return {"holdem": assemble(hands, whole, problems, anonymous=room.anonymous)}


def _plain_lines(logs: Sequence[LogText]) -> pl.DataFrame:
    lines = lines_of(logs).with_columns(pl.col("text").str.strip_chars_start())
    if any("\t" in log.text for log in logs):
        lines = lines.with_columns(pl.col("text").str.replace_all(r" *\t[ \t]*", " "))
    if lines["text"].str.starts_with("> ").any():  # quoted in an email
        lines = lines.with_columns(pl.col("text").str.replace(r"^(?:>+(?:\s+|$))+", "")).filter(pl.col("text") != "")
    return lines


def _outlined(lines: pl.DataFrame, records: Statements, foreign: pl.DataFrame) -> pl.DataFrame:
    """The lines with the `stage` that has been reached, and their `hand`, which is null before a file's first."""
    stages = np.full(len(lines), -1, np.int8)
    for kind, number in _STAGES.items():
        if kind in records:
            stages[records[kind]["row"].to_numpy()] = number
    stages[foreign["row"].to_numpy()] = _HEADER
    own, new_source = pl.col("own"), pl.col("new_source")
    lines = lines.with_columns(own=stages, new_source=segments.new_source())
    lines = lines.with_columns(stage=pl.when(own >= 0).then(own).when(new_source).then(SUMMARY + 1).forward_fill())
    opens = (own == _HEADER) | ((own >= 0) & (new_source | (own < pl.col("stage").shift())))
    hand = pl.when(opens).then("line").when(new_source).then(0).forward_fill()
    return lines.with_columns(hand=hand.replace(0, None))


def _headings(lines: pl.DataFrame, said: Statements, room: Room) -> pl.DataFrame:
    """A row for each hand, with the first value that it states of each fact, and the text of its first seat's line."""
    hands = lines.filter(pl.col("line") == pl.col("hand")).select(PLACE).unique(maintain_order=True)
    stated = pl.concat((said[kind] for kind in (s.Header, s.Table, s.Fact)), how="diagonal").drop("line", "row")
    first_seats = said[s.Seat].unique(PLACE, keep="first")
    rake = pl.col("rake") + pl.col("fee").fill_null(0)
    for facts in (
        stated.group_by(PLACE).agg(pl.all().first(ignore_nulls=True)),
        first_seats.select(*PLACE, seat_text=lines["text"].gather(first_seats["row"])),
        said[s.Total].unique(PLACE, keep="first").select(*PLACE, "pot", rake, "symbol", "parts", end_line="line"),
        said[s.Added].group_by(PLACE).agg(pl.col("added").sum()),
    ):
        hands = hands.join(facts, on=PLACE, how="left", maintain_order="left")
    return hands.with_columns(
        pl.col("table").str.strip_chars(), site=pl.lit(room.site), uncalled=pl.lit(room.uncalled, pl.Int8)
    )


def _without_the_skipped(
    hands: pl.DataFrame, said: Statements, foreign: pl.DataFrame, diagnostics: Diagnostics
) -> pl.DataFrame:
    # A hand whose seats are in English has only a damaged header.
    in_english = foreign.filter(reason=others.NOT_ENGLISH).join(said[s.Seat], left_on=LINE, right_on=PLACE, how="semi")
    for facts in (
        foreign.join(in_english, on=LINE, how="anti").select("source", hand="line", foreign="reason"),
        said[s.Cancelled].select(*PLACE, cancelled=pl.lit("a cancelled hand")).unique(),
    ):
        hands = hands.join(facts, on=PLACE, how="left", maintain_order="left")
    hands = hands.with_columns(reason=pl.coalesce("foreign", "cancelled", "reason"))
    diagnostics.skip(hands.drop_nulls("reason"), pl.col("reason"))
    return hands.filter(pl.col("reason").is_null())


def _incomplete(hands: pl.DataFrame, lines: pl.DataFrame, room: Room) -> list[pl.DataFrame]:
    headless, no_total = pl.col("title").is_null(), pl.col("end_line").is_null() & room.has_total
    too_large = pl.col("pot").is_null() & room.states_all
    hands = hands.filter(headless | no_total | pl.col("limit").is_null() | too_large)
    if hands.is_empty():
        return []
    hands = hands.join(lines.group_by(PLACE).agg(last=pl.col("line").max()), on=PLACE, maintain_order="left")
    message = (
        pl.when(headless)
        .then(pl.lit(f"expected a header that names the game, as {room.site} writes one, before this"))
        .when(no_total)
        .then(pl.lit("the hand is cut off: it has no summary with a `Total pot` that can be read"))
        .when(pl.col("limit").is_null())
        .then(pl.lit("the header does not say whether the game is Limit, Pot Limit or No Limit"))
        .otherwise(pl.lit("the total pot is not a number from 0 to 99,999,999,999"))
    )
    return [unread(hands.with_columns(line=pl.when(~headless & no_total).then("last").otherwise("hand")), message)]


def _winners(hands: pl.DataFrame, said: Statements, lines: pl.DataFrame, room: Room) -> pl.DataFrame:
    """The winnings in the summaries of the hands whose play gives none."""
    paid = pl.concat(said[kind].select(PLACE) for kind in (s.Gets, s.PaysForCashOut))
    if not room.winners or (unpaid := hands.join(paid, on=PLACE, how="anti")).is_empty():
        return with_all_columns(s.Won, None)
    summaries = lines.filter(stage=SUMMARY).join(unpaid, on=PLACE, how="semi")
    return with_all_columns(s.Won, room.winners.read(summaries.select(*PLACE, "row", "line", "text"))[s.Won])
