"""`cribbage-console`: what a teaching program prints as a human, in seat 0, plays it to 61 with no pegging."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, cast

import polars as pl

from cardtable.games.cribbage.events import Cut, Deal, GameEnd, Reason, Result, Score, Show, Stage
from cardtable.rules.cards import CARDS, Card
from cardtable.rules.events import Event, Seat
from logparse.files.log_text import LogText, lines_of
from logparse.formats import segments
from logparse.formats.interface import (
    LINE,
    PLACE,
    Format,
    Naming,
    Transcript,
    Writer,
    cannot_hold,
    conform,
    each,
    hands_of,
)
from logparse.formats.tokens import COUNT, card
from logparse.games.cribbage import transcript
from logparse.games.cribbage.formats.common import reason_of, unread
from logparse.games.cribbage.transcript import steps
from logparse.grammar import Lines, ParsedLines, integer, one_of, record, until
from logparse.pipeline import names
from logparse.pipeline.problems import Diagnostics

RulesRecord = "short,pegging=off"
_RANKS = ("Ace", *map(str, range(2, 11)), "Jack", "Queen", "King")
NAMES = tuple(f"{_RANKS[one % 13]} of {one.suit.name.capitalize()}" for one in CARDS)


class Deals(NamedTuple):
    seat: int


class Heading(NamedTuple):
    seat: int
    crib: int


class Indexed(NamedTuple):
    place: int
    card: Card


class Counted(NamedTuple):
    card: Card


class Starter(NamedTuple):
    card: Card


class ShowTotal(NamedTuple):
    total: int


class Total(NamedTuple):
    seat: int
    total: int


class Wins(NamedTuple):
    seat: int


class Subset(NamedTuple):
    label: str
    number: int


_CARD, _WHOSE = card(NAMES), one_of({"Your": 0, "My": 1})
LINES = Lines[object](
    record(Counted, "{card}", card=_CARD),
    record(Indexed, "{place}) {card}", place=integer(most_digits=1), card=_CARD),
    record(Heading, "{seat} {crib}:", seat=_WHOSE, crib=one_of({"hand": 0, "crib": 1})),
    record(ShowTotal, "Total points: {!}{total}", total=COUNT),
    record(Total, "{seat} score is now {total}", seat=_WHOSE, total=COUNT),
    record(Deals, "{seat} crib", seat=_WHOSE),
    record(Starter, "Starter is {card}", card=_CARD),
    record(Wins, "{seat} win!", seat=one_of({"You": 0, "I": 1})),
    record(Subset, "{label}{number}", label=until(": "), number=COUNT),
    respell=True,
)

_PROMPT = "Pick two to discard: "
_PROMPT_AND_ECHO = r"(?i)^\s*(Pick\s+two\s+to\s+discard:[\s\d,]*)*\s*([\d\s,]+$)?"
_OWN_LINE = r"^(\d\) |Starter is|Total points|(You|I) wi|(My|Your) (cr|ha|sc)|\w+ of (Clubs|Diamonds|Hearts|Spades))"


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    whole = lines_of(logs)
    # In another letter case, a show's total would pass for a `Subset`.
    text = pl.col("text").str.replace(_PROMPT_AND_ECHO, "").str.replace(r"(?i)^total\s+points:\s+", "Total points: ")
    lines = whole.with_columns(text).filter(pl.col("text") != "")
    parsed = LINES.read(lines)
    said = _statements(parsed)

    def of(kind: type) -> pl.DataFrame:
        return said.filter(kind=kind.__name__)

    headings = of(Heading)
    all_steps = transcript.in_order(
        [
            steps(transcript.DEAL, headings.filter("is_deal")),
            steps(transcript.SHOW, headings.filter(~pl.col("is_deal")), number=pl.col("crib")),
            steps(transcript.CUT, of(Starter).drop("cards")),
            steps(transcript.CLAIM, of(Subset), seat=pl.col("shower"), reason=reason_of(pl.col("label"))),
            steps(transcript.SHOW_TOTAL, of(ShowTotal).drop("cards"), seat=pl.col("shower")),
            steps(transcript.TOTAL, of(Total).drop("cards")),
            steps(transcript.WIN, of(Wins).drop("cards")),
        ]
    ).filter(pl.col("seat").is_not_null() | (pl.col("kind") == transcript.CUT))
    hands = _games(said)
    return {
        "cribbage": {
            "hands": conform(hands, transcript.HANDS, rules=RulesRecord, **names.players_of(logs)),
            "steps": conform(all_steps, transcript.STEPS),
            "unread": unread(parsed.rejected, whole, _OWN_LINE, hands, LINES, diagnostics),
        }
    }


def _statements(parsed: ParsedLines) -> pl.DataFrame:
    """The lines that are not cards, each with the `cards` below it, its `hand`, and the seat of its show: `shower`."""
    rows = pl.concat(
        (rows.with_columns(kind=pl.lit(cast(type, kind).__name__)) for kind, rows in parsed.records.items()),
        how="diagonal_relaxed",
    ).sort(LINE)
    kind = pl.col("kind")
    is_card = kind.is_in([Counted.__name__, Indexed.__name__])
    rows = rows.with_columns(under=segments.line_of_last(~is_card | segments.new_source()))
    cards = rows.filter(is_card).group_by("source", line="under").agg(cards="card")
    said = rows.filter(~is_card).join(cards, on=LINE, how="left", maintain_order="left")
    own_hand = (kind == Heading.__name__) & (pl.col("seat") == 0) & (pl.col("crib") == 0)
    opening, after_opening = kind == Deals.__name__, (kind.shift() == Deals.__name__).fill_null(False)
    said = said.with_columns(is_deal=own_hand & (after_opening | (pl.col("cards").list.len() > 5)).fill_null(False))
    opens = segments.new_source() | opening | (pl.col("is_deal") & ~after_opening)
    said = said.with_columns(hand=segments.line_of_last(opens))
    names_shower = opening | ((kind == Heading.__name__) & ~pl.col("is_deal"))  # heels are the dealer's
    return said.with_columns(shower=pl.when(names_shower).then("seat").forward_fill().over(PLACE))


def _games(said: pl.DataFrame) -> pl.DataFrame:
    """Each hand with its game and the scores before it. A game starts after a win, or where the scores start afresh."""
    kind, seat = pl.col("kind"), pl.col("seat")
    hands = said.group_by(PLACE, maintain_order=True).agg(
        *(pl.col("total").filter(kind == Total.__name__, seat == one).last().alias(f"total_{one}") for one in range(2)),
        dealer=seat.filter((kind == Deals.__name__) | (pl.col("crib") == 1)).first(),
        won=(kind == Wins.__name__).any(),
        scored=pl.col("total").filter(kind == ShowTotal.__name__).sum(),
    )
    both = pl.col("total_0") + pl.col("total_1")
    afresh = ((both == pl.col("scored")) & (both.shift() > 0)).fill_null(False)
    hands = hands.with_columns(
        game=segments.line_of_last(segments.new_source() | pl.col("won").shift() | afresh, "hand")
    )
    return hands.with_columns(pl.col("total_0", "total_1").shift().forward_fill().fill_null(0).over("source", "game"))


_LABELS = {
    Reason.FIFTEEN: "Sums to 15",
    Reason.FLUSH: "Hand is flush",
    Reason.NOBS: "His nobs",
    Reason.HEELS: "His heels",
}


def write_game(events: Sequence[Event], naming: Naming) -> Mapping[str, str]:
    """One game's text. The file names its players, so the first is the human in it whichever seat they have."""
    seats = sorted(each(Seat, events)[:2], key=lambda seat: naming.players.index(seat.player))
    lines = [line for hand in hands_of(events) for line in _hand(hand, seats[0].seat)]
    text = "".join(line if isinstance(line, str) else f"{LINES.show(line)}\n" for line in lines)
    return {"_vs_".join(names.file_stem(seat.player) for seat in seats) + ".txt": text}


def _hand(hand: Sequence[Event], human: int) -> Iterator[object]:
    (deal,), (cut,) = each(Deal, hand), each(Cut, hand)
    if (dealt := each(Seat, hand)[human].cards) is None:
        raise cannot_hold("cribbage-console", "a first player's deal that is not known", deal)
    yield from (Deals(deal.dealer ^ human), Heading(0, 0), *map(Indexed, range(6), dealt), _PROMPT, Starter(cut.card))
    showing = None
    for event in hand:
        if showing and not isinstance(event, Score):
            yield from ("\n", ShowTotal(showing.points))
            showing = None
        match event:
            case Show():
                showing, cards = event, (*event.cards, cut.card)
                yield from (
                    "\n",
                    Heading(event.seat ^ human, event.stage is Stage.CRIB),
                    *map(Indexed, range(5), cards),
                )
            case Score():
                yield from ("\n", Subset(_LABELS.get(event.reason, str(event.reason).capitalize()), event.points))
                yield from map(Counted, () if event.reason is Reason.FLUSH else event.cards)
            case Result():
                yield Total(event.seat ^ human, deal.totals[event.seat] + event.points)
            case GameEnd():
                yield Wins(event.winner ^ human)
    yield "\n"


FORMAT = Format(
    name="cribbage-console",
    description="A teaching program's transcript, human against computer, with no pegging",
    games={"cribbage": RulesRecord},
    transcribe=transcribe,
    names_from_path=True,
    writer=Writer(write_game),
    spell=NAMES.__getitem__,
    grammars=lambda _: [LINES],
    cuts=(re.compile(rb"(?i)\swin!\s*\n(?=(?:My|Your)\scrib\s)"),),
)
