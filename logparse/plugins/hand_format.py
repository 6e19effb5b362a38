"""A whole format, from a grammar for one hand and a function that describes it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import polars as pl

from cardtable.rules.cards import Card
from logparse.files.decoding import LogText
from logparse.formats.detection import FormatEntry
from logparse.formats.interface import Format, Transcript
from logparse.formats.plugin_errors import blame
from logparse.formats.tokens import CARD
from logparse.grammar import Failed, Grammar, Parsed, Records
from logparse.pipeline.problems import Cause, Diagnostics
from logparse.plugins.hand import Hand, Row

T = TypeVar("T")
Described = TypeVar("Described", bound=Hand)

_RECORDS_TRIED, _LINES_TRIED = 20, 2000  # in telling whether a file is of the format


def hand_format(
    name: str,
    description: str,
    kind: type[Described],
    records: Records[T],
    describe: Callable[[T], Described],
    *,
    card: Grammar[Card] = CARD,
) -> FormatEntry:
    """Make a log format from a grammar for one hand.

    Each record is one hand. A file is of this format if one of its first records fits.

    `describe` may refuse a hand by raising ValueError with the reason. Messages spell cards as `card` does.
    """
    if not (isinstance(kind, type) and issubclass(kind, Hand)):
        raise TypeError(f"expected OhHellHand, GinHand, CribbageHand or HoldemHand as the kind, found {kind!r}")
    if not isinstance(records, Records):
        raise TypeError("expected the grammar to be given as Records(grammar, start=...)")

    def first_records(text: str) -> Iterator[Parsed[T] | Failed]:
        return islice(records.read(text.split("\n", _LINES_TRIED)[:_LINES_TRIED]), _RECORDS_TRIED)

    def recognises(text: str) -> bool:
        return any(isinstance(one, Parsed) for one in first_records(text))

    def objection(text: str) -> str:
        faults = [one for one in first_records(text) if isinstance(one, Failed) and not one.stray]
        # Where each line is a record, the first may be a title: the one that gets furthest tells most.
        for fault in faults if records.start.pattern else sorted(faults, key=lambda one: -one.column):
            return f"line {fault.line}, column {fault.column}: {fault.cause}"
        return f"no line starts with a match of {records.start.pattern!r}"

    def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
        found = defaultdict(list)
        for log in logs:
            for frame, row in _rows(log, kind, records, describe, diagnostics):
                found[frame].append(row)
        return {kind.game_name: {name: pl.DataFrame(found[name], schema) for name, schema in kind.frames.items()}}

    def readings(text: str) -> Mapping[int, str]:
        outcomes = records.read(text.split("\n"))
        return {one.line: repr(one.value) if isinstance(one, Parsed) else "no record" for one in outcomes}

    flags = records.start.flags & ~re.UNICODE | re.MULTILINE
    cut = re.compile(b"\n(?=%s)" % re.sub(r"^\(\?[a-z]+\)", "", records.start.pattern).encode(), flags)
    games = {kind.game_name: None}
    whole = Format(name, description, games, transcribe, spell=card.show, cuts=[cut], readings=readings)
    return FormatEntry(name, lambda: whole, recognises, objection=objection)


def _rows(
    log: LogText, kind: type[Hand], records: Records[T], describe: Callable[[T], Hand], diagnostics: Diagnostics
) -> Iterator[Row]:
    lose = partial(diagnostics.lose, log.source)
    game, game_line = None, 0
    for place, outcome in enumerate(records.read(log.text.split("\n"), log.first_line)):
        if isinstance(outcome, Failed):
            if outcome.stray and not place:  # a title
                diagnostics.counts[log.source, "stray"] += 1
            else:
                lose(outcome.line, Cause(outcome.cause, outcome.column))
            continue
        try:
            hand = _checked(describe(outcome.value), kind)
            rows, time = list(hand.rows(outcome.line)), hand.seconds
        except ValueError as error:
            lose(outcome.line, Cause(str(error)))
            continue
        except Exception as error:
            lose(outcome.line, Cause(f"the plugin failed on this hand: {blame(error)}"))
            continue
        if game != (its_game := (hand.game, tuple(hand.players), hand.rules)):
            game, game_line = its_game, outcome.line
        where: dict[str, Any] = {"source": log.source, "hand": outcome.line}
        for frame, row in rows:
            yield frame, where | row | ({"game": game_line, "time": time} if frame == "hands" else {})


def _checked(hand: Hand, kind: type[Hand]) -> Hand:
    if not isinstance(hand, kind):
        raise TypeError(f"expected the function to give {kind.__name__}, found {type(hand).__name__}")
    if not all(isinstance(player, str) for player in hand.players):
        raise TypeError("each player's name must be a str")
    return hand
