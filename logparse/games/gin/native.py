"""Gin in the `kibitz` format."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from cardtable.games.gin.events import (
    Call,
    Deal,
    Decline,
    Discard,
    Draw,
    Ending,
    GameEnd,
    Layoff,
    Meld,
    Result,
)
from cardtable.rules.cards import Card
from cardtable.rules.events import Event, Seat
from logparse.formats import segments
from logparse.formats.interface import LINE, PLACE, Transcript, conform
from logparse.formats.tokens import CARD, COUNT, EITHER_SEAT
from logparse.games.gin import transcript
from logparse.games.gin.transcript import steps
from logparse.grammar import Lines, literal, one_of, record
from logparse.native.notation import CARDS, HAND_LINE, TIME, TWO_PLAYERS, Notation, hands_in, or_unknown
from logparse.pipeline.problems import Diagnostics


class Hand(NamedTuple):
    seat: int
    card: Card
    time: int | None


class Dealt(NamedTuple):
    seat: int
    cards: list[Card] | None


class Moves(NamedTuple):
    seat: int
    verb: str
    card: Card


class Calls(NamedTuple):
    seat: int
    number: Ending


class Melds(NamedTuple):
    seat: int
    cards: list[Card]


class Scores(NamedTuple):
    seat: int | None
    number: int


class Void(NamedTuple):
    pass


class Forfeits(NamedTuple):
    seat: int


class Wins(NamedTuple):
    seat: int | None


_VERBS = {
    "declines": transcript.DECLINE,
    "draws": transcript.DRAW,
    "takes": transcript.DRAW,
    "discards": transcript.DISCARD,
    "lays off": transcript.LAY_OFF,
}
_CALLS = one_of({"knocks": Ending.KNOCK, "goes gin": Ending.GIN, "drops": Ending.DROP})
_ANYONE = EITHER_SEAT | literal("nobody")

LINES = Lines[object](
    record(Moves, "{seat} {verb} {card}", seat=EITHER_SEAT, verb=one_of(list(_VERBS)), card=CARD),
    record(Hand, "hand starter {seat} upcard {card}{time}", seat=EITHER_SEAT, card=CARD, time=TIME),
    record(Dealt, "deal {seat} {cards}", seat=EITHER_SEAT, cards=or_unknown(CARDS)),
    record(Melds, "{seat} melds {cards}", seat=EITHER_SEAT, cards=CARDS),
    record(Calls, "{seat} {number}", seat=EITHER_SEAT, number=_CALLS),
    record(Scores, "{seat} scores {number}", seat=_ANYONE, number=COUNT),
    record(Void, "void"),
    record(Forfeits, "{seat} forfeits", seat=EITHER_SEAT),
    record(Wins, "{seat} wins", seat=_ANYONE),
    resume=r"\S",
    respell=True,
)

_PLAYING, _CLOSING = 3, 4
_STAGES: dict[type, int | pl.Expr] = {
    Hand: 0,
    Dealt: 1 + pl.col("seat"),
    **dict.fromkeys((Moves, Calls, Melds), _PLAYING),
    **dict.fromkeys((Scores, Void, Forfeits, Wins), _CLOSING),
}


def transcribe(lines: pl.DataFrame, games: pl.DataFrame, diagnostics: Diagnostics) -> Transcript:
    parsed = LINES.read(lines.drop("game"))
    records = segments.outline(parsed, _STAGES)
    moves = parsed[Moves].with_columns(number=pl.col("verb").replace_strict({"draws": 0, "takes": 1}, default=None))
    unread = segments.place_rejected(parsed.rejected.with_columns(faulty=True), records, _CLOSING)
    gaps = unread.drop_nulls("hand").unique(PLACE, keep="first").select("source", "line", "hand")
    all_steps = transcript.in_order(
        [
            steps(transcript.START, parsed[Hand].drop("card")),
            steps(transcript.TURN_UP, parsed[Hand].drop("seat"), part=1),
            steps(transcript.DEAL, parsed[Dealt]),
            *(steps(kind, moves.filter(verb=verb)) for verb, kind in _VERBS.items()),
            steps(transcript.CALL, parsed[Calls]),
            steps(transcript.MELD, parsed[Melds]),
            steps(transcript.AWARD, parsed[Scores]),
            steps(transcript.VOID, parsed[Void]),
            steps(transcript.FORFEIT, parsed[Forfeits]),
            steps(transcript.WIN, parsed[Wins]),
            steps(transcript.GAP, gaps),
        ]
    )
    places = pl.concat([records.select(gaps.columns), gaps])
    all_steps = segments.placed(all_steps.drop("hand"), places).select(transcript.STEPS.names())
    # The upcard is written in the hand's first line, but turned after the deal.
    all_steps = all_steps.sort("source", "hand", pl.col("kind") != transcript.DEAL, maintain_order=True)

    unread = segments.explained(unread, LINES)
    segments.report_between_hands(unread, HAND_LINE, diagnostics)
    hands = hands_in(lines, records, games).join(parsed[Hand], on=LINE, how="left", maintain_order="left")
    return {
        "hands": conform(hands, transcript.HANDS, **TWO_PLAYERS),
        "steps": all_steps,
        "unread": conform(unread.drop_nulls("hand"), transcript.UNREAD),
    }


def write(hand: Sequence[Event]) -> Iterator[object]:
    for event in hand:
        match event:
            case Deal():
                yield Hand(event.starter, event.upcard, event.time)
            case Seat():
                yield Dealt(event.seat, None if event.cards is None else list(event.cards))
            case Decline():
                yield Moves(event.seat, "declines", event.card)
            case Draw():
                yield Moves(event.seat, "takes" if event.pickup else "draws", event.card)
            case Discard():
                yield Moves(event.seat, "discards", event.card)
            case Call():
                yield Calls(event.seat, event.kind)
            case Meld():
                yield Melds(event.seat, list(event.cards))
            case Layoff():
                yield Moves(event.seat, "lays off", event.card)
            case Result(ending=Ending.VOID):
                yield Void()
            case Result(ending=Ending.FORFEIT, winner=int(winner)):
                yield Forfeits(1 - winner)
            case Result():
                yield Scores(event.winner, event.points)
            case GameEnd():
                yield Wins(event.winner)


NOTATION = Notation(LINES, transcribe, write)
