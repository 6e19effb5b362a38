"""From PokerNow's rows to a transcript."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

import polars as pl

from cardtable.games.holdem.events import CHIPS, Limit
from logparse import segments
from logparse.files.decoding import LogText
from logparse.format import LINE, PLACE, Transcript
from logparse.formats.csv_files import read_rows
from logparse.formats.holdem.common import fixed_bets, number_seats, seated, transcript_of, unparsed, unread
from logparse.formats.holdem.pokernow import sentences as s
from logparse.grammar import GrammarError
from logparse.holdem import transcript as t
from logparse.problems import Findings

SITE = "PokerNow"

_DATA = re.compile(r"\d{4}-\d\d-\d\dT")
# A table's other entries, such as the admin's, are too many to list.
_OF_THE_PLAY = r'^(?:"|Flop|Turn|River|Uncalled bet|Your hand|Players? stacks|-- )'


def readings(text: str) -> Mapping[int, str]:
    found = {}
    for line, entry in (
        read_rows([LogText(0, PurePath(), text, 1, text)], s.ROWS, _DATA, Findings())[0].select("line", "entry").rows()
    ):
        try:
            found[line] = repr(s.ENTRIES.parse(entry))
        except GrammarError as error:
            found[line] = f"no record: {error.cause}" if re.match(_OF_THE_PLAY, entry) else "a remark"
    return found


def transcribe(logs: Sequence[LogText], findings: Findings) -> Mapping[str, Transcript]:
    rows, bad_rows = read_rows(logs, s.ROWS, _DATA, findings)
    rows = _in_order(pl.concat([rows, bad_rows.select("source", "line", entry="text")], how="diagonal"))
    parsed = s.ENTRIES.read(rows.select("row", text=pl.col("entry").str.strip_chars()))
    places = _outlined(rows, parsed.records)
    records = {kind: found.hstack(places[found["row"]]) for kind, found in parsed.records.items()}

    hands = _hands(places, records, rows)
    game = pl.col("game").str.to_lowercase()
    reason = (
        pl.when(game.str.contains("omaha"))
        .then(pl.lit("Omaha"))
        .when(~game.str.contains("hold|^[^a-z]*(dead button)?[^a-z]*$"))
        .then(pl.lit("a game that is not known"))
    )
    findings.skip(hands.filter(reason.is_not_null()), reason)
    hands = hands.filter(reason.is_null())

    stacks = records[s.Stacks].select(*PLACE, "line", text=pl.col("seats").str.split(") | #")).explode("text")
    listed = s.SEATS.read(stacks)
    seats = _with_own_cards(number_seats(listed[s.Seat]), records)
    dealers = seats.select(*PLACE, dealer="player", button="seat").unique([*PLACE, "dealer"])
    hands = hands.join(dealers, on=[*PLACE, "dealer"], how="left", maintain_order="left")

    kinds: dict[Any, int | pl.Expr] = {
        s.Posts: t.POST,
        s.Passes: pl.col("kind"),
        s.Pays: pl.col("kind"),
        s.Shows: t.SHOW,
        s.Refund: t.REFUND,
        s.Collects: t.COLLECT,
    }
    named = pl.concat((records[one].with_columns(kind=kind) for one, kind in kinds.items()), how="diagonal_relaxed")
    named, strangers = seated(named, seats)
    played = pl.concat([named, records[s.Turned].with_columns(kind=t.BOARD)], how="diagonal_relaxed").sort("row")
    if (hands["limit"] == int(Limit.FIXED_LIMIT)).any():
        hands = hands.join(fixed_bets(played), on=PLACE, how="left", maintain_order="left")

    rejected = parsed.rejected.hstack(places[parsed.rejected["row"]])
    of_the_play = pl.col("text").str.contains(_OF_THE_PLAY)
    findings.count("stray", bad_rows.join(rejected.filter(~of_the_play), on=LINE, how="semi"))
    problems = [
        unread(hands.filter(pl.col("game").is_null()), "the hand is cut off: it has no `starting hand` entry"),
        unread(hands.filter(pl.col("end_line").is_null()), "the hand is cut off: it has no `ending hand` entry"),
        unparsed(listed.rejected, s.SEATS).with_columns(column=pl.lit(1, pl.Int32)),
        unparsed(rejected.filter(of_the_play), s.ENTRIES, fatal=False),
        strangers,
    ]
    return {"holdem": transcript_of(hands, seats, played, problems)}


def _in_order(rows: pl.DataFrame) -> pl.DataFrame:
    """Oldest first: by `order` or, where a spreadsheet has rounded that, by the file's own order backwards."""
    order = pl.col("order").str.replace_all(r"\.0{1,2}$|[.,' ]", "").cast(pl.Int64, strict=False)
    rows = rows.sort("source", "line").with_columns(order=order, number=order.cast(pl.String))
    known = pl.col("order").count().over("source") > pl.len().over("source") / 2
    beside = pl.col("order").forward_fill().backward_fill().over("source")
    rows = rows.with_columns(order=pl.when(known).then(beside), written=-pl.col("line"))
    # Two downloads of one table, joined, have rows in common.
    again = pl.col("number").is_not_null() & ~pl.struct("source", "number", "entry").is_first_distinct()
    return rows.filter(~again).sort("source", "order", "written").with_row_index("row")


def _outlined(rows: pl.DataFrame, records: Mapping[Any, pl.DataFrame]) -> pl.DataFrame:
    """Each row's `source`, `hand` and `line`. Cards may be shown after a hand's end, so it runs on to the next one."""

    def among(*kinds: Any) -> pl.Expr:
        return pl.col("row").is_in(pl.concat(records[kind]["row"] for kind in kinds).implode())

    stage = pl.when(among(s.Starts)).then(0).when(among(s.Stacks)).then(1).when(among(s.Ends)).then(3)
    stage = stage.when(among(s.Posts, s.Passes, s.Pays, s.Turned, s.Collects)).then(2)
    rows = rows.with_columns(stage=stage)
    before = pl.col("stage").forward_fill().shift().over("source").fill_null(4)
    opens = (pl.col("stage") == 0) | (pl.col("stage") < before)
    return rows.select("source", hand=segments.line_of_last(opens).over("source"), line="line")


def _hands(places: pl.DataFrame, records: Mapping[Any, pl.DataFrame], rows: pl.DataFrame) -> pl.DataFrame:
    starts = records[s.Starts]
    starts = starts.with_columns(rows[starts["row"]].select("at", order="number"))
    game = pl.col("game").str.to_lowercase()
    limit = pl.when(game.str.contains("pot limit")).then(int(Limit.POT_LIMIT))
    starts = starts.select(
        *PLACE,
        "game",
        "dealer",
        # An older log has no id, but the row's `order` is the same in every player's copy.
        number=pl.coalesce("number", "order"),
        time=pl.Series(map(_seconds, starts["at"]), dtype=pl.Int64),
        limit=limit.when(game.str.contains("fixed limit")).then(int(Limit.FIXED_LIMIT)).otherwise(int(Limit.NO_LIMIT)),
    )
    ends = records[s.Ends].group_by(PLACE).agg(end_line=pl.col("line").first())
    hands = places.filter(pl.col("line") == pl.col("hand")).select(PLACE)
    hands = hands.join(starts, on=PLACE, how="left", maintain_order="left")
    hands = hands.join(ends, on=PLACE, how="left", maintain_order="left")
    return hands.with_columns(site=pl.lit(SITE), unit=pl.lit(CHIPS), rake=0)


def _seconds(at: str | None) -> int | None:
    """A time with no zone is in UTC, as PokerNow's all are."""
    try:
        when = datetime.fromisoformat((at or "").replace("/", "-"))
    except ValueError:
        return None
    return int(when.replace(tzinfo=when.tzinfo or UTC).timestamp())


def _with_own_cards(seats: pl.DataFrame, records: Mapping[Any, pl.DataFrame]) -> pl.DataFrame:
    """The log does not say whose `Your hand` is. It is the one player's who ever shows those cards."""
    own, base = records[s.Own].unique(PLACE, keep="first").select(*PLACE, "cards"), 1 << t.CARD_BITS
    same = pl.col("cards_right").is_in(pl.concat_list("cards", pl.col("cards") // base + pl.col("cards") % base * base))
    account = pl.col("player").str.split(" @ ").list.last()
    owners = own.join(records[s.Shows], on=PLACE).filter(same).group_by("source").agg(owner=account.unique())
    owners = owners.filter(pl.col("owner").list.len() == 1).with_columns(pl.col("owner").list.first())
    own = own.join(owners, on="source")
    return seats.with_columns(owner=account).join(own, on=[*PLACE, "owner"], how="left", maintain_order="left")
