"""Hold'em in the `kibitz` format."""

import json
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import polars as pl

from cardtable.games.holdem.events import (
    CHIPS,
    Act,
    Action,
    Board,
    Deal,
    Forced,
    Limit,
    Post,
    Pot,
    Result,
    Show,
    Stack,
    Street,
)
from cardtable.rules.cards import CARD_NAMES
from cardtable.rules.events import Event
from logparse.formats import segments
from logparse.formats.interface import LINE, PLACE, Transcript, each
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.common import steps, transcript_of, unread
from logparse.games.holdem.formats.tokens import AMOUNT, SIGNED_AMOUNT, cards
from logparse.games.holdem.formats.written import street_cards
from logparse.games.holdem.tabulate import ROOM_RULES
from logparse.games.holdem.transcript import millionths, packed
from logparse.grammar import Grammar, Lines, chars_except, integer, one_of, record
from logparse.native.notation import HAND_LINE, TIME, Notation, hands_in
from logparse.pipeline.problems import Diagnostics


class Hand(NamedTuple):
    limit: Limit
    button: int
    small_blind: int
    big_blind: int
    small_bet: int | None
    big_bet: int | None
    time: int | None
    unit: str | None
    site: str | None
    number: str | None
    table: str | None
    tournament: str | None


class Dealt(NamedTuple):
    seat: int
    cards: int
    stack: int | None


class Posts(NamedTuple):
    seat: int
    number: Forced
    amount: int


class Passes(NamedTuple):
    seat: int
    kind: int


class Pays(NamedTuple):
    seat: int
    kind: int
    amount: int
    all_in: bool | None


class Turned(NamedTuple):
    number: Street
    cards: int
    run: int | None


class Holds(NamedTuple):
    seat: int
    kind: int
    cards: int


class Gets(NamedTuple):
    seat: int
    kind: int
    amount: int


class Bounty(NamedTuple):
    seat: int
    bounty: int


class Total(NamedTuple):
    pot: int
    rake: int | None
    added: int | None


_SEAT = integer("a seat", most_digits=2)
_HOLE = cards(" ", 2, names=CARD_NAMES)
_TEXTS = ("unit", "site", "number", "table", "tournament")
_KINDS = {Act.FOLD: t.FOLD, Act.CHECK: t.CHECK, Act.CALL: t.CALL, Act.BET: t.BET, Act.RAISE: t.RAISE_TO}


def _labelled(label: str, value: Grammar[object]) -> Grammar[object]:
    return (f" {label} " >> value).optional()


LINES = Lines[object](
    record(
        Pays,
        "{seat} {kind} {amount}{all_in}",
        seat=_SEAT,
        kind=one_of({"calls": t.CALL, "bets": t.BET, "raises to": t.RAISE_TO}),
        amount=AMOUNT,
        all_in=one_of({" all-in": True}).optional(),
    ),
    record(Passes, "{seat} {kind}", seat=_SEAT, kind=one_of({"folds": t.FOLD, "checks": t.CHECK})),
    record(Dealt, "deal {seat} {cards}{stack}", seat=_SEAT, cards=_HOLE, stack=_labelled("stack", AMOUNT)),
    record(
        Posts,
        "{seat} posts {number} {amount}",
        seat=_SEAT,
        number=one_of({str(one): one for one in Forced}),
        amount=AMOUNT,
    ),
    record(
        Turned,
        "{number} {cards}{run}",
        number=one_of({str(street): street for street in list(Street)[1:]}),
        cards=cards(" ", 3, names=CARD_NAMES, board=True),
        run=_labelled("run", integer("a run-out", most_digits=1)),
    ),
    record(Holds, "{seat} {kind} {cards}", seat=_SEAT, kind=one_of({"shows": t.SHOW, "held": t.KNOWN}), cards=_HOLE),
    record(
        Gets,
        "{seat} {kind} {amount}",
        seat=_SEAT,
        kind=one_of({"takes back": t.REFUND, "wins": t.COLLECT, "cashes out": t.CASH_OUT}),
        amount=SIGNED_AMOUNT,
    ),
    record(
        Total, "pot {pot}{rake}{added}", pot=AMOUNT, rake=_labelled("rake", AMOUNT), added=_labelled("added", AMOUNT)
    ),
    record(
        Hand,
        "hand {limit} button {button} blinds {small_blind} {big_blind}{small_bet}{big_bet}{time}"
        + "".join(f"{{{name}}}" for name in _TEXTS),
        limit=one_of({word: Limit(limit) for limit, word in ROOM_RULES.items()}),
        button=_SEAT,
        small_blind=AMOUNT,
        big_blind=AMOUNT,
        small_bet=_labelled("bets", AMOUNT),
        big_bet=_labelled("and", AMOUNT),
        time=TIME,
        **{name: _labelled(name, '"' >> chars_except('"', "text", least=0) << '"') for name in _TEXTS},
    ),
    record(Bounty, "{seat} bounty {bounty}", seat=_SEAT, bounty=SIGNED_AMOUNT),
    resume=r"\S",
    respell=True,
)

_CLOSING = 3
_STAGES: dict[type, int | pl.Expr] = {
    Hand: 0,
    Dealt: 1,
    **dict.fromkeys((Posts, Passes, Pays, Turned, Holds, Gets, Bounty), 2),
    Total: _CLOSING,
}


def transcribe(lines: pl.DataFrame, games: pl.DataFrame, diagnostics: Diagnostics) -> Transcript:
    parsed = LINES.read(lines.drop("game"))
    records = segments.outline(parsed, _STAGES)
    rejected = segments.place_rejected(parsed.rejected.with_columns(faulty=True), records, _CLOSING)
    rejected = segments.explained(rejected, LINES)
    segments.report_between_hands(rejected, HAND_LINE, diagnostics)

    totals = segments.placed(parsed[Total], records).rename({"line": "end_line"}).unique(PLACE, keep="first")
    hands = (
        hands_in(lines, records, games)
        .join(parsed[Hand], on=LINE, how="left", maintain_order="left")
        .join(totals, on=PLACE, how="left", maintain_order="left")
    )
    hands = hands.with_columns(_unescaped(hands[name]) for name in _TEXTS)
    hands = hands.with_columns(pl.col("unit").fill_null(CHIPS), pl.col("rake").fill_null(0))
    seats = segments.placed(parsed[Dealt], records).join(
        hands.select(*PLACE, "players"), on=PLACE, maintain_order="left"
    )
    seats = seats.with_columns(player=pl.col("players").list.get("seat", null_on_oob=True))
    seated = seats.group_by(PLACE).agg("seat")
    in_order = pl.col("seat").eq_missing(pl.int_ranges(pl.col("players").list.len()))
    bounties = segments.placed(parsed[Bounty], records).group_by(*PLACE, "seat").agg(pl.col("bounty").sum())
    if len(bounties):
        seats = seats.join(bounties, on=[*PLACE, "seat"], how="left", maintain_order="left")
    played = [steps(t.POST, parsed[Posts]), steps(t.BOARD, parsed[Turned])]
    played += [steps(pl.col("kind"), parsed[kind]) for kind in (Passes, Pays, Holds, Gets)]
    problems = [unread(rejected.drop_nulls("hand"))]
    sound = hands.join(problems[0], on=PLACE, how="anti")
    problems += [
        unread(sound.filter(pl.col("limit").is_null()), "expected a `hand` line before this"),
        unread(
            sound.join(seated, on=PLACE, how="left").filter(~in_order), "expected a `deal` line for each seat, in order"
        ),
        unread(sound.filter(pl.col("end_line").is_null()), "the hand is cut off: it has no `pot` line"),
    ]
    if len(bounties):
        uneven = seats.group_by(PLACE).agg(pl.col("bounty").sum()).filter(pl.col("bounty") != 0)
        problems.append(unread(uneven, "the money does not balance: the bounties do not add up to 0"))
    return transcript_of(hands, seats, segments.placed(pl.concat(played).drop("hand").sort(LINE), records), problems)


def _unescaped(texts: pl.Series) -> pl.Series:
    """The text with its JSON escapes undone. One that JSON does not have stays as it is."""
    plain = {}
    for text in texts.filter(texts.str.contains("\\", literal=True)).unique():
        try:
            plain[text] = json.loads(f'"{text}"').encode().decode()
        except ValueError:
            continue
    return texts.replace(plain)


def _escaped(text: str | None) -> str | None:
    if text is None:
        return None
    return "\\u0022".join(json.dumps(part, ensure_ascii=not part.isprintable())[1:-1] for part in text.split('"'))


def _money(amount: Decimal | None) -> int | None:
    return None if amount is None else millionths(amount)


def write(hand: Sequence[Event]) -> Iterator[object]:
    shown = {show.seat for show in each(Show, hand) if len(show.cards) == 2}
    held = {one.seat: one.cards for one in each(Stack, hand) if not one.seen_dealt and one.seat not in shown}
    for event in hand:
        match event:
            case Deal():
                stakes = (
                    millionths(event.small_blind),
                    millionths(event.big_blind),
                    _money(event.small_bet),
                    _money(event.big_bet),
                )
                texts: dict[str, Any] = {name: _escaped(getattr(event, name)) for name in _TEXTS} | (
                    {"unit": None} if event.unit == CHIPS else {}
                )
                yield Hand(event.limit, event.button, *stakes, event.time, **texts)
            case Stack():
                yield Dealt(event.seat, packed(event.cards or ()) if event.seen_dealt else 0, _money(event.stack))
            case Post():
                yield Posts(event.seat, event.kind, millionths(event.amount))
            case Action(kind=Act.FOLD | Act.CHECK):
                yield Passes(event.seat, _KINDS[event.kind])
            case Action():
                amount = event.total if event.kind == Act.RAISE else event.amount
                yield Pays(event.seat, _KINDS[event.kind], millionths(amount), event.all_in or None)
            case Board():
                yield Turned(event.street, packed(street_cards(event)), event.run if event.run > 1 else None)
            case Show():
                yield Holds(event.seat, t.SHOW, packed(event.cards))
            case Result():
                if hole := held.get(event.seat):
                    yield Holds(event.seat, t.KNOWN, packed(hole))
                if event.returned:
                    yield Gets(event.seat, t.REFUND, millionths(event.returned))
                if event.won or event.cashed_out:
                    yield Gets(event.seat, t.CASH_OUT if event.cashed_out else t.COLLECT, millionths(event.won))
                if event.bounty:
                    yield Bounty(event.seat, millionths(event.bounty))
            case Pot():
                yield Total(millionths(event.total), millionths(event.rake) or None, millionths(event.added) or None)


def _version(game: Sequence[Event]) -> int:
    return 2 if any(result.bounty for result in each(Result, game)) else 1


NOTATION = Notation(LINES, transcribe, write, tuple(ROOM_RULES.values()), _version)
