"""`poki`: what the console of a Poki-style player prints. It has no seats and no stacks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from cardtable.games.holdem.events import CHIPS, Act, Action, Board, Forced, Limit, Post, Show, Street
from cardtable.rules.events import Event
from logparse.files.log_text import LogText, lines_of
from logparse.formats import segments
from logparse.formats.interface import LINE, PLACE, Format, Naming, Transcript, Writer
from logparse.games.holdem import transcript as t
from logparse.games.holdem.formats.common import (
    fixed_bets,
    number_seats,
    seated,
    so_far,
    transcript_of,
    unparsed,
    unread,
)
from logparse.games.holdem.formats.tokens import AMOUNT, POKER_NAMES, cards
from logparse.games.holdem.formats.written import Written
from logparse.games.holdem.transcript import millionths, packed
from logparse.grammar import ANYTHING, REST, Lines, one_of, record
from logparse.grammar.spelling import rewording
from logparse.pipeline import names
from logparse.pipeline.problems import Diagnostics


class Dealt(NamedTuple):
    player: str
    cards: int


class Blinds(NamedTuple):
    player: str
    amount: int


class Passes(NamedTuple):
    player: str
    kind: int


class Pays(NamedTuple):
    player: str
    kind: int
    amount: int


class Turned(NamedTuple):
    number: Street
    cards: int
    pot: int


class Shows(NamedTuple):
    player: str
    cards: int


class Wins(NamedTuple):
    player: str
    amount: int


_HOLE = cards(" ", 2)
_KINDS = {Act.FOLD: t.FOLD, Act.CHECK: t.CHECK, Act.CALL: t.CALL, Act.BET: t.BET, Act.RAISE: t.RAISE}

_PHRASES = (
    *(" folds", " checks", " calls $", " bets $", " raises $", " raises to $", " blinds $", " wins $"),
    *("^FLOP:", "^TURN:", "^RIVR:", "^RIVER:", ": Your Hole Cards Are: "),
)

LINES = Lines[object](
    record(Passes, "{player} {kind}", player=ANYTHING, kind=one_of({"folds": t.FOLD, "checks": t.CHECK})),
    record(
        Pays,
        "{player} {kind} ${amount}",
        player=ANYTHING,
        kind=one_of({"calls": t.CALL, "bets": t.BET, "raises": t.RAISE, "raises to": t.RAISE_TO}),
        amount=AMOUNT,
    ),
    record(Blinds, "{player} blinds ${amount}", player=ANYTHING, amount=AMOUNT),
    record(
        Turned,
        "{number}: {cards} ${pot}",
        number=one_of({"FLOP": Street.FLOP, "TURN": Street.TURN, "RIVR": Street.RIVER, "RIVER": Street.RIVER}),
        cards=cards(" ", 5),
        pot=AMOUNT,
    ),
    record(Dealt, "{player}: Your Hole Cards Are: {cards}", player=ANYTHING, cards=_HOLE),
    record(Wins, "{player} wins ${amount}{_hand}", player=ANYTHING, amount=AMOUNT, _hand=(" " >> REST).optional()),
    record(Shows, "{player}: {cards}", player=ANYTHING, cards=_HOLE),
    respell=rewording(_PHRASES, {}),
)

_PROMPT = r"(?i)^(?:Enter PP Card|Rank: |Extracting |Your Action |\*+$|.{1,3}$)"
_OF_THE_PLAY = r"\$|^(?:FLOP|TURN|RIVR)|Hole Cards"
_WON = 4
_STAGES: dict[type, int | pl.Expr] = {Dealt: 1, Blinds: 2, **dict.fromkeys((Passes, Pays, Turned), 3), Wins: _WON}


def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
    lines = lines_of(logs).with_columns(pl.col("text").str.strip_chars().str.replace_all(r" *\t[ \t]*", " "))
    parsed = LINES.read(lines.filter(~pl.col("text").str.contains(_PROMPT)))
    outline = segments.outline(parsed, _STAGES)
    places = lines.join(outline, on=LINE, how="left", maintain_order="left")
    places = places.select(*LINE, pl.col("hand").forward_fill().over("source")).drop_nulls()
    records = {kind: segments.placed(rows, places) for kind, rows in parsed.records.items()}
    of_the_play = pl.col("text").str.contains(_OF_THE_PLAY)
    diagnostics.stray(parsed.rejected.filter(~of_the_play))

    blinds = records[Blinds].with_columns(place=so_far(pl.col("line") > 0), last=pl.len().over(PLACE))
    forced = (int(Forced.SMALL_BLIND) - 1 + pl.col("place") + (pl.col("last") == 1)).clip(0, int(Forced.ENTRY_BLIND))
    forced = forced.replace(int(Forced.STRADDLE), int(Forced.ENTRY_BLIND))
    kinds = [blinds.with_columns(kind=t.POST, number=forced), records[Passes], records[Pays]]
    kinds += [records[Shows].with_columns(kind=t.SHOW), records[Wins].with_columns(kind=t.COLLECT)]
    named = pl.concat(kinds, how="diagonal_relaxed").sort(LINE)
    # Those who are in the hand first speak in the order in which they sit, from the small blind.
    seats = named.filter(pl.col("kind") < t.BOARD).unique([*PLACE, "player"], keep="first", maintain_order=True)
    dealt = records[Dealt].unique([*PLACE, "player"], keep="first").drop("line")
    seats = number_seats(seats.select(*PLACE, "line", "player"))
    seats = seats.join(dealt, on=[*PLACE, "player"], how="left", maintain_order="left")
    named, strangers = seated(named, seats)
    played = pl.concat([named, records[Turned].with_columns(kind=t.BOARD)], how="diagonal_relaxed").sort(LINE)

    hands = outline.group_by(PLACE, maintain_order=True).agg(
        last=pl.col("line").last(), won=(pl.col("stage") == _WON).any()
    )
    hands = hands.join(fixed_bets(played), on=PLACE, how="left", maintain_order="left")
    hands = hands.with_columns(line="last", end_line="last", limit=int(Limit.FIXED_LIMIT), unit=pl.lit(CHIPS), rake=0)
    problems = [
        unparsed(segments.placed(parsed.rejected.filter(of_the_play), places), LINES, fatal=False),
        unread(hands.filter(~pl.col("won")), "the hand is cut off: nobody wins it"),
        strangers,
    ]
    return {"holdem": transcript_of(hands, seats, played, problems)}


def write_game(events: Sequence[Event], naming: Naming) -> Mapping[str, str]:
    hand = Written("poki", events)
    hand.refuse_all_but_plain_play()
    hand.refuse_unknown_board()
    hand.refuse_names()
    hand.refuse("a game that is not fixed limit", hand.deal.limit != Limit.FIXED_LIMIT)
    hand.refuse("an all-in, having no stacks", any(action.all_in for action in hand.actions))
    hand.refuse("a name that reads as a prompt", any(re.match(_PROMPT, f"{name} folds") for name in hand.names))
    return {f"{names.file_stem(naming.stem)}.txt": "".join(f"{line}\n" for line in _lines(hand)) + "\n"}


def _lines(hand: Written) -> Iterator[str]:
    pot = 0
    yield from (LINES.show(Dealt(one.player, packed(one.cards))) for one in hand.seats if one.cards and one.seen_dealt)
    for event in hand.events:
        pot += millionths(event.amount) if isinstance(event, Post | Action) else 0
        match event:
            case Post():
                yield LINES.show(Blinds(hand.names[event.seat], millionths(event.amount)))
            case Action(kind=Act.FOLD | Act.CHECK):
                yield LINES.show(Passes(hand.names[event.seat], _KINDS[event.kind]))
            case Action():
                yield LINES.show(Pays(hand.names[event.seat], _KINDS[event.kind], millionths(event.amount)))
            case Board():
                board = Turned(event.street, packed([*hand.board_before(event), *event.cards]), pot)
                yield from ("*" * 36, LINES.show(board), "*" * 36)
            case Show():
                yield LINES.show(Shows(hand.names[event.seat], packed(event.cards)))
    yield from (LINES.show(Wins(hand.names[one.seat], millionths(one.won))) for one in hand.results if one.won)


FORMAT = Format(
    name="poki",
    description="The console of a Poki-style fixed-limit player",
    games={"holdem": None},
    transcribe=transcribe,
    writer=Writer(write_game, lambda naming: f"{naming.note}\n\n" if naming.note else ""),
    spell=POKER_NAMES.__getitem__,
    grammars=lambda _: [LINES],
    cuts=(re.compile(rb"(?i)\swins\s\$.*\n(?!.*\swins\s\$)"),),
)
