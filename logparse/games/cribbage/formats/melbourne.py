"""`melbourne-cribbage`: the `cribbage.log` of the Melbourne SWEN30006 course, as its many authors wrote it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

import polars as pl

from cardtable.games.cribbage.events import Cut, Deal, Discard, Play, Reason, Score, Show, Stage
from cardtable.rules.cards import CARD_NAMES, Card
from cardtable.rules.events import Event, Seat
from logparse.files.log_text import LogText, lines_of
from logparse.formats import segments
from logparse.formats.interface import Format, Naming, Transcript, Writer, conform, each, hands_of
from logparse.formats.tokens import COUNT, EITHER_SEAT, card
from logparse.games.cribbage import transcript
from logparse.games.cribbage.formats.common import reason_of, unread
from logparse.games.cribbage.transcript import steps
from logparse.grammar import (
    REST,
    GrammarError,
    Lines,
    ParsedLines,
    chars_except,
    integer,
    record,
)
from logparse.pipeline import names
from logparse.pipeline.problems import Diagnostics

RulesRecord = "standard,most_hands=1"
_DEALER = 1


class Seed(NamedTuple):
    seed: int


class BareSeed(NamedTuple):
    seed: int


class Player(NamedTuple):
    kind: str
    seat: int


class Dealt(NamedTuple):
    seat: int
    cards: list[Card]


class Discards(NamedTuple):
    seat: int
    cards: list[Card]


class Starter(NamedTuple):
    card: Card


class Plays(NamedTuple):
    seat: int
    number: int
    card: Card


class Shows(NamedTuple):
    seat: int
    card: Card
    cards: list[Card]


class Scores(NamedTuple):
    seat: int
    total: int
    number: int
    why: str | None


class ScoresTo(NamedTuple):
    """A score that gives only the new total."""

    seat: int
    total: int
    why: str | None


class Listed(NamedTuple):
    cards: list[Card]


_CARD = card(CARD_NAMES, any_case=True)
_CARDS = "[" >> _CARD.sep_by(",") << "]"
_SEAT = "P" >> EITHER_SEAT
_WHY = ("," >> REST).optional()
_NUMBER = integer(signed=True)

LINES = Lines[object](
    record(Plays, "play,{seat},{number},{card}", seat=_SEAT, number=COUNT, card=_CARD),
    record(Scores, "score,{seat},{total},{number}{why}", seat=_SEAT, total=COUNT, number=COUNT, why=_WHY),
    record(Shows, "show,{seat},{card}+{cards}", seat=_SEAT, card=_CARD, cards=_CARDS),
    record(Dealt, "deal,{seat},{cards}", seat=_SEAT, cards=_CARDS),
    record(Discards, "discard,P{seat},{cards}", seat=integer("a player's number", most_digits=1), cards=_CARDS),
    record(Starter, "starter,{card}", card=_CARD),
    record(Seed, "seed,{seed}", seed=_NUMBER),
    record(Player, "{kind},{seat}", kind=chars_except(",[", "a player's class"), seat=_SEAT),
    # The authors' variations.
    record(ScoresTo, "score,{seat},{total}{why}", seat=_SEAT, total=COUNT, why=_WHY),
    record(Shows, "show,{seat}{card}+{cards}", seat=_SEAT, card=_CARD, cards=_CARDS),
    record(Starter, "starter,[{card}]", card=_CARD),
    record(BareSeed, "{seed}", seed=_NUMBER),
)
_LISTED = Lines(record(Listed, "{cards}", cards=_CARDS))

_KEYWORDS = ("seed", "deal", "discard", "starter", "play", "score", "show")
_RECORD = r"(?:deal|discard|play|score|show),P\d|starter,\[?\w\w|seed,-?\d|cribbage\.\w+,P\d"
_OWN_LINE = f"^(?:{'|'.join(_KEYWORDS)}),"


def _tidied(lines: pl.DataFrame) -> pl.DataFrame:
    """A record a row, without the spaces, capitals, separators and quotes that authors and spreadsheets add."""
    text = pl.col("text").str.replace_all(r"\t*,\t+|\t+,?|[;|]", ",")
    text = text.str.replace_all(r'\s*([,+\[])\s*|\s+(\])|"', "$1$2").str.strip_chars(" \t,")
    keywords = {f"{word},": f"{word}," for word in _KEYWORDS}
    text = text.str.replace_many(keywords, ascii_case_insensitive=True).str.replace_all(r",p(\d)", ",P$1")
    text = text.str.replace_all(r"([,\[])10([CDHScdhs])", "${1}T$2")
    # After a comma, `starter` is a reason. And other output may follow a list on its line.
    text = text.str.replace_all(rf"([^,\s])\s*({_RECORD})", "$1\n$2").str.replace_all(r"\]([^\n])", "]\n$1")
    pieces = lines.with_columns(text.str.split("\n")).explode("text")
    return pieces.with_columns(part=pl.int_range(pl.len(), dtype=pl.Int32))


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    parsed = LINES.read(_tidied(whole := lines_of(logs)))
    records = _outline(parsed, diagnostics)
    claims = pl.concat([parsed[Scores], parsed[ScoresTo]], how="diagonal")
    listed = claims.select("part", text="[" + pl.col("why").str.extract(r"(?:,|\[)(\w\w(?:,\w\w)*)\]?$") + "]")
    claims = claims.join(_LISTED.read(listed.drop_nulls())[Listed], on="part", how="left")
    all_steps = transcript.in_order(
        [
            steps(transcript.DEAL, parsed[Dealt]),
            steps(transcript.DISCARD, parsed[Discards], seat=pl.when(pl.col("seat") < 2).then("seat")),
            steps(transcript.CUT, parsed[Starter]),
            steps(transcript.PLAY, parsed[Plays]),
            steps(transcript.SHOW, parsed[Shows]),
            steps(transcript.CLAIM, claims, reason=reason_of(pl.col("why").str.extract(r"^([^,\[]*)"))),
        ]
    )
    all_steps = all_steps.drop("hand").join(records.select("part", "hand"), on="part", maintain_order="left")
    starts = records.select("source", "hand").unique(maintain_order=True)
    fixed = {"game": pl.col("hand"), "rules": RulesRecord, "dealer": _DEALER, "total_0": 0, "total_1": 0}
    return {
        "cribbage": {
            "hands": conform(starts, transcript.HANDS, **fixed, **names.players_of(logs)),
            "steps": conform(all_steps, transcript.STEPS),
            "unread": unread(parsed.rejected, whole, _OWN_LINE, starts, LINES, diagnostics),
        }
    }


def _outline(parsed: ParsedLines, diagnostics: Diagnostics) -> pl.DataFrame:
    """Each record with its `hand`. A run may lack any of its opening lines, and seat 0's deal is the last of them."""
    ranks: dict[object, int | pl.Expr] = {Seed: 0, BareSeed: 0, Player: 1, Dealt: 2 + pl.col("seat")}
    records = pl.concat(
        rows.with_columns(rank=ranks.get(kind, 4), bare=kind is BareSeed).select(
            "source", "line", "part", "bare", pl.col("rank").cast(pl.Int8)
        )
        for kind, rows in parsed.records.items()
    ).sort("part")
    rank, before = pl.col("rank"), pl.col("rank").shift()
    stray = pl.col("bare") & ~rank.shift(-1).is_in([1, 2]).fill_null(False)  # a number that something else printed
    diagnostics.count("stray", records.filter(stray))
    opens = segments.new_source() | ((rank <= 2) & (before > 2)) | ((rank < 2) & (before == 2))
    return records.filter(~stray).with_columns(hand=segments.line_of_last(opens))


def write_game(events: Sequence[Event], naming: Naming) -> Mapping[str, str]:
    """One game's text.

    The file names its players by seat, so there is one for each seating. The game's number stands for the seed.
    """
    texts: dict[str, str] = {}
    for hand in hands_of(events):
        (deal,) = each(Deal, hand)
        seats = sorted(each(Seat, hand), key=lambda seat: seat.seat == deal.dealer)
        name = "_vs_".join(names.file_stem(seat.player) for seat in seats) + ".log"
        texts[name] = texts.get(name, "") + "".join(f"{LINES.show(line)}\n" for line in _run(hand, deal, seats))
    return texts


def _run(hand: Sequence[Event], deal: Deal, seats: Sequence[Seat]) -> Iterator[object]:
    number, totals, (cut,) = {seat.seat: place for place, seat in enumerate(seats)}, [0, 0], each(Cut, hand)
    yield Seed(deal.game_id)
    yield from (Player("kibitz.Player", seat) for seat in range(2))
    yield from (Dealt(number[seat.seat], _in_order(seat.cards or ())) for seat in seats)
    for event in hand:
        match event:
            case Discard():
                yield Discards(number[event.seat], _in_order(event.cards))
            case Cut():
                yield Starter(event.card)
            case Play():
                yield Plays(number[event.seat], event.count, event.card)
            case Show():
                yield Shows(number[event.seat], cut.card, _in_order(event.cards))
            case Score():
                totals[event.seat] += event.points
                cards = "" if event.stage is Stage.PEGGING else f",{_CARDS.show(_in_order(event.cards))}"
                yield Scores(number[event.seat], totals[event.seat], event.points, _label(event) + cards)


def _label(score: Score) -> str:
    if score.reason in (Reason.PAIR, Reason.RUN, Reason.FLUSH):
        return f"{score.reason}{len(score.cards)}"
    return {Reason.HEELS: "starter", Reason.NOBS: "jack"}.get(score.reason, str(score.reason).replace("-", ""))


def _in_order(cards: Sequence[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (card % 13, card))


def _readings(text: str) -> Mapping[int, str]:
    found: dict[int, list[str]] = {}
    for _, line, piece, _ in _tidied(lines_of([LogText(0, PurePath(), text)])).rows():
        try:
            reading = repr(LINES.parse(piece))
        except GrammarError as error:
            reading = f"no record: {error.cause}"
        found.setdefault(line, []).append(reading)
    return {line: "; ".join(pieces) for line, pieces in found.items()}


FORMAT = Format(
    name="melbourne-cribbage",
    description="The Melbourne SWEN30006 2021 course's cribbage.log, a deal a run",
    games={"cribbage": RulesRecord},
    transcribe=transcribe,
    names_from_path=True,
    writer=Writer(write_game),
    grammars=lambda _: [LINES],
    cuts=tuple(re.compile(rb"(?i)\n(?=%s)" % start) for start in (rb"seed\W", rb"[\w.]+\WP0\s", rb"deal\W+P0")),
    readings=_readings,
)
