"""Cribbage in the `kibitz` format."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from cardtable.games.cribbage.events import Cut, Deal, Discard, GameEnd, Play, Reason, Result, Score, Show, Stage
from cardtable.rules.cards import Card
from cardtable.rules.events import Event, Seat
from logparse.formats import segments
from logparse.formats.interface import LINE, Transcript, conform
from logparse.formats.tokens import CARD, COUNT, EITHER_SEAT
from logparse.games.cribbage import transcript
from logparse.games.cribbage.transcript import steps
from logparse.grammar import Lines, one_of, record
from logparse.native.notation import CARDS, HAND_LINE, TIME, TWO_PLAYERS, Notation, hands_in, or_unknown
from logparse.pipeline.problems import Diagnostics


class Hand(NamedTuple):
    dealer: int
    total_0: int
    total_1: int
    time: int | None


class Dealt(NamedTuple):
    seat: int
    cards: list[Card] | None


class Discards(NamedTuple):
    seat: int
    cards: list[Card]


class Starter(NamedTuple):
    card: Card


class Plays(NamedTuple):
    seat: int
    card: Card
    number: int | None


class Shows(NamedTuple):
    seat: int
    number: int
    cards: list[Card]


class Scores(NamedTuple):
    seat: int
    number: int
    reason: Reason
    cards: list[Card] | None


class Logged(NamedTuple):
    seat: int
    number: int


class Wins(NamedTuple):
    seat: int


_REASON = one_of({str(reason): reason for reason in Reason}, "a reason such as fifteen")
LINES = Lines[object](
    record(
        Scores,
        "{seat} scores {number} for {reason}{cards}",
        seat=EITHER_SEAT,
        number=COUNT,
        reason=_REASON,
        cards=(" " >> CARDS).optional(),
    ),
    record(Plays, "{seat} plays {card}{number}", seat=EITHER_SEAT, card=CARD, number=(" count " >> COUNT).optional()),
    record(
        Shows, "{seat} shows {number} {cards}", seat=EITHER_SEAT, number=one_of({"hand": 0, "crib": 1}), cards=CARDS
    ),
    record(Dealt, "deal {seat} {cards}", seat=EITHER_SEAT, cards=or_unknown(CARDS)),
    record(Discards, "{seat} discards {cards}", seat=EITHER_SEAT, cards=CARDS),
    record(
        Hand,
        "hand dealer {dealer} score {total_0} {total_1}{time}",
        dealer=EITHER_SEAT,
        total_0=COUNT,
        total_1=COUNT,
        time=TIME,
    ),
    record(Starter, "starter {card}", card=CARD),
    record(Logged, "{seat} was given {number}", seat=EITHER_SEAT, number=COUNT),
    record(Wins, "{seat} wins", seat=EITHER_SEAT),
    resume=r"\S",
    respell=True,
)

_KINDS = {
    Discards: transcript.DISCARD,
    Starter: transcript.CUT,
    Plays: transcript.PLAY,
    Shows: transcript.SHOW,
    Scores: transcript.CLAIM,
    Logged: transcript.LOGGED,
    Wins: transcript.WIN,
}
_PLAYING, _CLOSING = 3, 4
_STAGES: dict[type, int | pl.Expr] = {Hand: 0, Dealt: 1 + pl.col("seat"), **dict.fromkeys(_KINDS, _PLAYING)}


def transcribe(lines: pl.DataFrame, games: pl.DataFrame, diagnostics: Diagnostics) -> Transcript:
    parsed = LINES.read(lines.drop("game"))
    records = segments.outline(parsed, _STAGES)
    parts = [steps(kind, parsed[line]) for line, kind in _KINDS.items()]
    all_steps = transcript.in_order([steps(transcript.DEAL, parsed[Dealt].drop_nulls("cards")), *parts])

    # No line closes a hand, so a damaged first line is told by the deal that follows it.
    unread = segments.place_rejected(parsed.rejected.with_columns(faulty=True), records, _CLOSING)
    headless = records.filter(pl.col("line") == pl.col("hand"), pl.col("stage") > 0).select("source", next="line")
    unread = unread.with_columns(next=pl.col("line") + 1).join(
        headless, on=["source", "next"], how="left", coalesce=False
    )
    unread = segments.explained(
        unread.with_columns(hand=pl.coalesce("next_right", "hand")).sort("source", "line"), LINES
    )
    segments.report_between_hands(unread, HAND_LINE, diagnostics)
    hands = hands_in(lines, records, games).join(parsed[Hand], on=LINE, how="left", maintain_order="left")
    return {
        "hands": conform(hands, transcript.HANDS, **TWO_PLAYERS),
        "steps": conform(segments.placed(all_steps.drop("hand"), records), transcript.STEPS),
        "unread": conform(unread.drop_nulls("hand"), transcript.UNREAD),
    }


def write(hand: Sequence[Event]) -> Iterator[object]:
    for event in hand:
        match event:
            case Deal():
                yield Hand(event.dealer, event.totals[0], event.totals[1], event.time)
            case Seat():
                yield Dealt(event.seat, None if event.cards is None else list(event.cards))
            case Discard():
                yield Discards(event.seat, list(event.cards))
            case Cut():
                yield Starter(event.card)
            case Play():
                yield Plays(event.seat, event.card, event.count)
            case Show():
                yield Shows(event.seat, event.stage is Stage.CRIB, list(event.cards))
            case Score():
                yield Scores(
                    event.seat, event.points, event.reason, list(event.cards) if event.stage >= Stage.HAND else None
                )
            case Result() if event.logged != event.points:
                yield Logged(event.seat, event.logged)
            case GameEnd():
                yield Wins(event.winner)


NOTATION = Notation(LINES, transcribe, write)
