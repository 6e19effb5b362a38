"""From PokerStars' lines to a transcript."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from cardtable.games.holdem.events import PLAY_CHIPS, TOURNAMENT_CHIPS, Forced
from logparse.files.log_text import LogText, lines_of
from logparse.formats import segments
from logparse.formats.interface import LINE, PLACE, Transcript
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats import others
from logparse.games.holdem.formats.common import number_seats, seated, steps, transcript_of, unparsed, unread
from logparse.games.holdem.formats.pokerstars import header
from logparse.games.holdem.formats.pokerstars import sentences as s
from logparse.pipeline.problems import Diagnostics

# A hand's lines come in this order, so a new hand shows even when its first line is damaged.
_HEADER, _TABLE, _SEATS, _PLAY, _SUMMARY = range(5)
_STAGES = {
    s.Header: _HEADER,
    s.Table: _TABLE,
    s.Seat: _SEATS,
    **dict.fromkeys((s.Posts, s.HoleCards, s.Pays, s.Raises, s.Turned), _PLAY),
    **dict.fromkeys((s.Summary, s.Total), _SUMMARY),
}
_GROSS_WINNINGS = ["MPLPoker"]
_LONGEST_ROOM = 40  # characters


Records = Mapping[object, pl.DataFrame]


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    lines = lines_of(logs).with_columns(pl.col("text").str.strip_chars_start()).with_row_index("row")
    if any("\t" in log.text for log in logs):
        lines = lines.with_columns(pl.col("text").str.replace_all(r" *\t[ \t]*", " "))
    if lines["text"].str.starts_with("> ").any():  # quoted in an email
        lines = lines.with_columns(pl.col("text").str.replace(r"^(?:>+(?:\s+|$))+", "")).filter(pl.col("text") != "")
        lines = lines.drop("row").with_row_index("row")
    parsed = s.SENTENCES.read(lines.select("row", "text"))
    foreign = others.named(lines[pl.concat([parsed[s.Header]["row"], parsed.rejected["row"]])])
    lines = _outlined(lines, parsed.records, foreign)
    places = lines.select("source", "hand", "line", "stage")
    records = {kind: rows.hstack(places[rows["row"]]) for kind, rows in parsed.records.items()}

    hands = _hands(lines.filter(pl.col("line") == pl.col("hand")).select(PLACE), records)
    # A hand whose seats are in English has only a damaged header.
    in_english = foreign.filter(reason=others.NOT_ENGLISH).join(
        records[s.Seat], left_on=LINE, right_on=PLACE, how="semi"
    )
    foreign = foreign.join(in_english, on=LINE, how="anti")
    hands = hands.join(foreign.select("source", "reason", hand="line"), on=PLACE, how="left", maintain_order="left")
    cancelled = records[s.Cancelled].select(*PLACE, cancelled=pl.lit("a cancelled hand")).unique()
    rejected = parsed.rejected.hstack(places[parsed.rejected["row"]])
    for facts in (cancelled, _in_other_layouts(hands, records[s.Seat], rejected)):
        hands = hands.join(facts, on=PLACE, how="left", maintain_order="left")
    other_game = pl.when(pl.col("variant") != header.HOLDEM).then("variant")
    hands = hands.with_columns(reason=pl.coalesce("reason", "cancelled", "layout", other_game))
    diagnostics.skip(hands.drop_nulls("reason"), pl.col("reason"))
    hands = header.with_times(hands.filter(pl.col("reason").is_null()), diagnostics)

    inside = (pl.col("stage") < _SUMMARY) | pl.col("text").str.starts_with("Total pot")
    inside &= pl.col("hand").is_not_null()
    diagnostics.stray(rejected.filter(~inside))
    rejected = rejected.filter(inside).join(hands, on=PLACE, how="semi", maintain_order="left")

    played, seats, strangers = _play(records, hands, lines)
    problems = [unparsed(rejected, s.SENTENCES, fatal=False), strangers, *_incomplete(hands, lines)]
    return {"holdem": transcript_of(_with_button(hands, seats), seats, played, problems)}


def _in_other_layouts(hands: pl.DataFrame, seats: pl.DataFrame, rejected: pl.DataFrame) -> pl.DataFrame:
    """The hands that only start as PokerStars' do, each with the reason to skip it as its `layout`."""
    text = pl.col("text")
    unread = rejected.group_by(PLACE).agg(
        seats=(text.str.contains(r"^\pL+ \d+ ?: .+\(") & ~text.str.contains(r"(?i)^seat ")).sum(),
        moves=(text.str.contains(r"\d") & (pl.col("stage") < _SUMMARY)).sum(),
    )
    hands = hands.join(unread, on=PLACE).join(seats.group_by(PLACE).len("seated"), on=PLACE, how="left")
    unseated, unknown_room = pl.col("seated").is_null(), ~pl.col("site").is_in([*header.SITES, ""])
    layout = (
        pl.when(unknown_room & (unseated | (pl.col("moves") > 0) | pl.col("end_line").is_null()))
        .then("a hand from " + pl.col("site").str.head(_LONGEST_ROOM))
        .when(unseated & (pl.col("seats") > 1))
        .then(pl.lit(others.NOT_ENGLISH))
    )
    return hands.select(*PLACE, layout=layout)


def _outlined(lines: pl.DataFrame, records: Records, foreign: pl.DataFrame) -> pl.DataFrame:
    """The lines with the `stage` that has been reached, and their `hand`, which is null before a file's first."""
    stages = np.full(len(lines), -1, np.int8)
    for kind, number in _STAGES.items():
        stages[records[kind]["row"].to_numpy()] = number
    stages[foreign["row"].to_numpy()] = _HEADER
    own, new_source = pl.col("own"), pl.col("new_source")
    lines = lines.with_columns(own=stages, new_source=segments.new_source())
    lines = lines.with_columns(stage=pl.when(own >= 0).then(own).when(new_source).then(_SUMMARY + 1).forward_fill())
    opens = (own == _HEADER) | ((own >= 0) & (new_source | (own < pl.col("stage").shift())))
    hand = pl.when(opens).then("line").when(new_source).then(0).forward_fill()
    return lines.with_columns(hand=hand.replace(0, None))


def _hands(starts: pl.DataFrame, records: Records) -> pl.DataFrame:
    totals = records[s.Total].unique(PLACE, keep="first")
    parts = totals.select(*PLACE, text=pl.col("parts").str.split("|")).explode("text").drop_nulls()
    fees = s.FEES.read(parts.with_columns(pl.col("text").str.strip_chars()))[s.Fee]
    hands = starts
    for facts in (
        header.described(records[s.Header].drop("row", "line", "stage")),
        records[s.Table].unique(PLACE, keep="first").select(*PLACE, "table", "about", button_place="button"),
        totals.select(*PLACE, "pot", "paid_in", end_line="line"),
        fees.group_by(PLACE).agg(pl.col("rake").sum()),
        records[s.Added].group_by(PLACE).agg(pl.col("added").sum()),
    ):
        hands = hands.join(facts, on=PLACE, how="left", maintain_order="left")
    in_tournament = pl.col("unit") == TOURNAMENT_CHIPS
    for_play = pl.col("about").str.contains("(Play Money)", literal=True) & ~in_tournament
    return hands.with_columns(
        unit=pl.when(for_play).then(pl.lit(PLAY_CHIPS)).otherwise(pl.coalesce("unit", "paid_in", pl.lit(PLAY_CHIPS))),
        rake=pl.coalesce("rake", pl.when(in_tournament).then(0)),
        before_rake=pl.col("site").is_in(_GROSS_WINNINGS),
    )


def _incomplete(hands: pl.DataFrame, lines: pl.DataFrame) -> list[pl.DataFrame]:
    headless, no_pot = pl.col("title").is_null(), pl.col("end_line").is_null()
    hands = hands.filter(headless | no_pot | pl.col("limit").is_null() | pl.col("pot").is_null())
    if hands.is_empty():
        return []
    hands = hands.join(lines.group_by(PLACE).agg(last=pl.col("line").max()), on=PLACE, maintain_order="left")
    message = (
        pl.when(headless)
        .then(pl.lit("expected a header such as `PokerStars Hand #1: Hold'em No Limit ($1/$2)` before this"))
        .when(no_pot)
        .then(pl.lit("the hand is cut off: it has no summary with a `Total pot` that can be read"))
        .when(pl.col("limit").is_null())
        .then(pl.lit("the header does not say whether the game is Limit, Pot Limit or No Limit"))
        .otherwise(pl.lit("the total pot is not a number from 0 to 99,999,999,999"))
    )
    return [unread(hands.with_columns(line=pl.when(~headless & no_pot).then("last").otherwise("hand")), message)]


def _play(
    records: Records, hands: pl.DataFrame, lines: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The steps, the seats that were dealt in, and a problem for each line about somebody who has no seat."""
    face_up = records[s.FoldsFaceUp]
    kinds = [
        records[s.Posts].with_columns(kind=t.POST),
        records[s.Passes],
        records[s.Pays],
        records[s.Raises].drop("by").with_columns(kind=t.RAISE_TO),
        face_up.drop("cards").with_columns(kind=t.FOLD),
        face_up.with_columns(kind=t.SHOW),
        records[s.Shows].with_columns(kind=t.SHOW),
        # Run It Once counts the money that it adds into an uncalled bet, so there the rules say what comes back.
        records[s.Refund].join(records[s.Added], on=PLACE, how="anti").with_columns(kind=t.REFUND),
        records[s.Gets].filter(pl.col("stage") < _SUMMARY),
        records[s.PaysForCashOut].with_columns(kind=t.CASH_OUT, amount=-pl.col("amount")),
    ]
    name = pl.col("player").str.strip_chars()  # a space round it is lost where it starts or ends a line
    named = pl.concat(kinds, how="diagonal_relaxed").with_columns(name)
    listed = records[s.Seat].select(*PLACE, "line", "place", name, "stack")
    # To be seated is not to be dealt in.
    takes_part = (pl.col("kind") < t.BOARD) | (pl.col("kind") == t.COLLECT)
    seats = number_seats(
        listed.join(named.filter(takes_part), on=[*PLACE, "player"], how="semi", maintain_order="left")
    )
    dealt = records[s.Dealt].unique([*PLACE, "player"], keep="first").select(*PLACE, name, "cards")
    seats = seats.join(dealt, on=[*PLACE, "player"], how="left", maintain_order="left")
    named, strangers = seated(named, seats)

    unpaid = hands.join(named.filter(pl.col("kind") >= t.COLLECT), on=PLACE, how="anti")
    summaries = lines.filter(stage=_SUMMARY).join(unpaid, on=PLACE, how="semi") if len(unpaid) else lines.clear()
    won = s.WINNERS.read(summaries.select(*PLACE, "row", "line", "text"))[s.Won].with_columns(kind=t.COLLECT)
    by_place = pl.concat([records[s.Held], won], how="diagonal_relaxed")
    played = [
        _blinds(named.filter(kind=t.POST).sort("row"), hands, seats),
        named.filter(pl.col("kind") != t.POST),
        by_place.join(seats.select(*PLACE, "place", "seat"), on=[*PLACE, "place"]),
        records[s.Turned].with_columns(kind=t.BOARD),
    ]
    in_order = pl.concat(steps(pl.col("kind"), rows).with_columns(rows["row"]) for rows in played)
    return in_order.sort("row", maintain_order=True), seats, strangers


def _blinds(posts: pl.DataFrame, hands: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    """What each post is. The same words serve for the hand's blinds, a newcomer's, a missed one and a straddle."""
    kind, amount = pl.col("number"), pl.col("amount")
    small, big, both = (kind == int(one) for one in (Forced.SMALL_BLIND, Forced.BIG_BLIND, s.BOTH_BLINDS))
    first_big = (
        posts.filter(big).unique(PLACE, keep="first").select(*PLACE, big_row="row", big_seat="seat", big="amount")
    )
    first_small = posts.filter(small).group_by(PLACE).agg(small_row=pl.col("row").min())
    for facts in (first_big, first_small, hands.select(*PLACE, "big_blind"), seats.group_by(PLACE).len("players")):
        posts = posts.join(facts, on=PLACE, how="left", maintain_order="left")
    full, late = pl.max_horizontal("big", "big_blind"), pl.col("row") > pl.col("big_row")
    in_its_seat = (pl.col("seat") + 1) % pl.col("players") == pl.col("big_seat")
    missed = small & ((pl.col("row") > pl.col("small_row")) | (late & ~in_its_seat))
    dead_part = posts.filter(both, amount > full).with_columns(
        number=int(Forced.DEAD_BLIND), amount=amount - full, all_in=None
    )
    rest = posts.with_columns(
        number=pl.when(missed)
        .then(int(Forced.DEAD_BLIND))
        .when(big & late & (amount > full))
        .then(int(Forced.STRADDLE))
        .when(both | (big & late))
        .then(int(Forced.ENTRY_BLIND))
        .otherwise(kind),
        amount=pl.when(both).then(pl.min_horizontal(amount, full)).otherwise(amount),
    )
    return pl.concat([dead_part, rest], how="vertical_relaxed")


def _with_button(hands: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    """A button at an empty seat leaves the last word to the player before it."""
    seats = seats.join(hands.select(*PLACE, "button_place").drop_nulls(), on=PLACE)
    passed = (pl.col("place") <= pl.col("button_place")).sum().cast(pl.Int32)
    buttons = seats.group_by(PLACE).agg(button=(passed - 1) % pl.len())
    return hands.join(buttons, on=PLACE, how="left", maintain_order="left")
