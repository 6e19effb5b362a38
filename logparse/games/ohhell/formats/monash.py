"""`monash-ohhell`: one player's CSV, a row a hand, with each trick's cards in column order."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import digits

import numpy as np
import polars as pl

from cardtable.games.ohhell.events import Bid, Deal, Play, Score
from cardtable.games.ohhell.rules import MONASH
from cardtable.rules.cards import Card, Suit
from cardtable.rules.events import Event, Seat
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Ints
from logparse.files.log_text import LogText
from logparse.formats.csv_files import grammar_for, read_rows
from logparse.formats.interface import Format, Naming, Transcript, Writer, cannot_hold, conform, each, hands_of
from logparse.formats.times import read_times
from logparse.formats.tokens import COUNT, SUIT, SUIT_FIRST_NAMES, card
from logparse.games.ohhell.formats import OHHELL_TRICK
from logparse.games.ohhell.transcript import CLAIMS, HANDS
from logparse.grammar import chars, one_of
from logparse.grammar.delimited import ANY_TEXT, PADDING, Column, Rows
from logparse.pipeline import names
from logparse.pipeline.problems import Cause, Diagnostics
from logparse.tables import numbers


@dataclass(frozen=True, slots=True)
class Row:
    time: str
    pos: int
    bid: int
    score: int
    first: int
    trump: Suit
    tricks: list[list[Card]]


_POSITION = Column.number(one_of({str(seat): seat for seat in range(4)}, "a position from 0 to 3"))
ROWS = Rows(
    Row,
    time=Column(chars(digits, "a time"), ANY_TEXT.loose),
    pos=_POSITION,
    bid=Column.number(COUNT),
    score=Column.number(COUNT),
    first=_POSITION,
    trump=Column.of(SUIT),
    tricks=Column(
        card(SUIT_FIRST_NAMES).sep_by(",", 4, 4).sep_by(";", 1),
        card(SUIT_FIRST_NAMES, any_case=True).sep_by("," >> PADDING, 4, 4).sep_by(";" >> PADDING, 1),
    ),
)

_SMALLEST_HAND = rb'[^\n]*["\t|](?:;? ?\w{2,3}(?:, ?\w{2,3}){3}){3}(?![\w;])[^\n]*\n'
_SCHEDULE = np.array(MONASH.schedule)
_LONGEST_PAUSE = 600  # seconds between two hands of one game


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    rows, unread = read_rows(logs, ROWS, OHHELL_TRICK, diagnostics)
    diagnostics.broken(unread, lambda row: Cause(row["message"], row["column"]))
    rows = rows.with_columns(read_times(rows, "time", diagnostics))
    rows = rows.with_columns(game=_games(rows, unread))
    # Only a local game's `first` says anything: it moves from hand to hand, one seat behind the leader.
    game = pl.struct("source", "game").rle_id()
    local = (pl.col("first").min() != pl.col("first").max()).over(game)
    hands = conform(
        rows,
        HANDS,
        hand=pl.col("line"),
        rules=MONASH.name,
        cards=pl.col("tricks").list.eval(pl.element().explode()),
        hint=pl.when(local).then((pl.col("first") + 1) % 4),
    )
    owners = {log.source: names.owner(log.path) for log in logs}
    owner = pl.col("source").replace_strict(owners, return_dtype=pl.Categorical)
    claims = conform(rows, CLAIMS, hand=pl.col("line"), seat=pl.col("pos"), player=owner, points=pl.col("score"))
    return {"ohhell": {"hands": hands, "claims": claims}}


def _games(rows: pl.DataFrame, unread: pl.DataFrame) -> pl.Series:
    """The line that each row's game starts on. The time is no guide: games share one, and span two."""
    place = pl.col("source").cast(pl.Int64) * 2**32 + pl.col("line")
    lost_before = np.searchsorted(unread.select(place).to_series(), rows.select(place).to_series())
    pause = (pl.col("time").diff().abs() > _LONGEST_PAUSE).fill_null(False)
    apart = rows.select(pause | (pl.col("pos").diff() != 0) | (pl.col("source").diff() != 0)).to_series()
    gaps = np.where(apart.fill_null(True), -1, np.diff(lost_before, prepend=0))
    starts = _game_starts(numbers(rows["tricks"].list.len()), gaps.astype(np.int64))
    return rows["line"].gather(starts)


@kernel
def _game_starts(sizes: Ints, gaps: Ints) -> Ints:
    """The first row of each row's game, where `gaps` counts the rows lost before each, or is -1 at a sure break."""
    starts = np.zeros(len(sizes), np.int64)
    places = 0  # where in the schedule the row before may have been
    for row in range(len(sizes)):
        reachable = fitting = 0
        for step in range(min(gaps[row] + 1, len(_SCHEDULE))):
            reachable |= places << step + 1
        for place in range(len(_SCHEDULE)):
            fitting |= (_SCHEDULE[place] == sizes[row]) << place
        starts[row] = starts[row - 1] if fitting & reachable else row
        places = fitting & reachable if fitting & reachable else fitting
    return starts


def write_game(events: Sequence[Event], naming: Naming) -> Mapping[str, str]:
    """One game's rows, for each player's file.

    Each game gets a time of its own, since hands with the same time and cards count once.
    """
    files: dict[str, str] = defaultdict(str)
    leaders_known = all(deal.leader is not None for deal in each(Deal, events))
    for hand in hands_of(events):
        (deal,) = each(Deal, hand)
        plays = sorted(each(Play, hand), key=lambda play: (play.trick, play.seat))
        tricks = [[play.card for play in plays[first : first + 4]] for first in range(0, len(plays), 4)]
        time = naming.time + deal.game_id if deal.time is None else deal.time
        first = (deal.leader - 1) % 4 if leaders_known and deal.leader is not None else 0
        seats, scores = each(Seat, hand), each(Score, hand)
        bids = each(Bid, hand)
        if not bids or any(scores[bid.seat].points is None for bid in bids):
            raise cannot_hold("monash-ohhell", "a hand with no bid, or a bid with no score", deal)
        if deal.trump is None or not plays:
            raise cannot_hold("monash-ohhell", "a hand with no trumps or no cards", deal)
        for bid in bids:
            row = Row(str(time), bid.seat, bid.bid, scores[bid.seat].points or 0, first, deal.trump, tricks)
            files[f"{names.file_stem(seats[bid.seat].player)}.csv"] += f"{ROWS.show(row)}\r\n"
    return files


def _header(_: Naming) -> str:
    return ",".join(ROWS.columns) + "\r\n"


FORMAT = Format(
    name="monash-ohhell",
    description="The Monash FIT2102 2018 tournament's CSV, one file a player",
    games={"ohhell": MONASH.name},
    transcribe=transcribe,
    names_from_path=True,
    writer=Writer(write_game, _header),
    grammars=lambda head: [grammar_for(head, ROWS, OHHELL_TRICK)],
    cuts=(re.compile(b"(?m)^%s(?=%s)" % (_SMALLEST_HAND, _SMALLEST_HAND)), re.compile(b"\n")),
    spell=SUIT_FIRST_NAMES.__getitem__,
)
