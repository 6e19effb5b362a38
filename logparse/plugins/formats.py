"""Three ways to write a format: from a grammar and a function of one hand, of all the hands' columns, or of a file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, TypeVar

import polars as pl

from cardtable.rules.cards import Card
from cardtable.runtime.user_modules import blame
from logparse.files.log_text import LogText, lines_of
from logparse.formats.detection import FormatEntry
from logparse.formats.interface import Format, Transcript
from logparse.formats.tokens import CARD
from logparse.games.hand import Hand, transcript_of
from logparse.grammar import Failed, Grammar, Parsed, Records
from logparse.pipeline.problems import Cause, Diagnostics
from logparse.plugins.log import Log

T = TypeVar("T")
Described = TypeVar("Described", bound=Hand)

_RECORDS_TRIED, _LINES_TRIED = 20, 2000  # in telling whether a file is of the format
_PLACE = {"source": pl.Int32(), "hand": pl.Int32()}


def file_format(
    name: str,
    description: str,
    kinds: Sequence[type[Hand]],
    recognises: Callable[[str], bool],
    read: Callable[[Log], None],
) -> FormatEntry:
    """Make a log format from a function that reads a whole file, as for JSON.

    `recognises` is shown the start of each file. `read` adds hands of the `kinds` to the `Log` that it is given.
    """
    whole = replace(_format(name, description, kinds, lambda log, _: read(log)), long_lines=True)
    return FormatEntry.of(whole, recognises)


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

    def read(log: Log, first_line: int) -> None:
        for place, outcome in enumerate(records.read(log.text.split("\n"), first_line)):
            if isinstance(outcome, Failed):
                is_title = outcome.stray and not place
                log.stray() if is_title else log.error(outcome.line, outcome.cause, outcome.column)
                continue
            try:
                log.add(outcome.line, describe(outcome.value))
            except ValueError as error:
                log.error(outcome.line, str(error))
            except Exception as error:
                log.error(outcome.line, f"the plugin failed on this hand: {blame(error)}")

    return _by_records(_format(name, description, [kind], read), records, card)


def column_format(
    name: str,
    description: str,
    kind: type[Hand],
    records: Records[Any],
    describe: Callable[[pl.DataFrame], pl.DataFrame],
    *,
    card: Grammar[Card] = CARD,
) -> FormatEntry:
    """Make a log format that is read in bulk, from a grammar for one hand.

    `describe` is given a row for each record, with its fields. It gives a row for each of those, with a column for each
    field of `kind` that it sets. A hand whose row has text in a column `error` is refused with that.
    """

    def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
        lines = lines_of(logs).rename({"source": "file"})
        parsed = records.read_in_bulk(lines)
        _report(parsed.rejected, lines, records, diagnostics)
        rows = pl.concat(parsed.records.values(), how="diagonal_relaxed")
        rows = rows.sort("file", "line") if len(parsed.records) > 1 else rows
        hands = describe(rows.drop("file", "line"))
        if not isinstance(hands, pl.DataFrame) or len(hands) != len(rows):
            raise TypeError("expected the function to give a DataFrame, with a row for each that it was given")
        return {
            kind.game_name: transcript_of(kind, hands.with_columns(source=rows["file"], hand=rows["line"]), diagnostics)
        }

    whole = replace(_format(name, description, [kind], lambda *_: None), transcribe=transcribe)
    grammars = [records.lines] if isinstance(records, Records) else []
    return _by_records(replace(whole, grammars=lambda _: grammars), records, card)


def _report(rejected: pl.DataFrame, lines: pl.DataFrame, records: Records[Any], diagnostics: Diagnostics) -> None:
    """Make each rejected record an error, but for a title at the top of a file."""
    if rejected.is_empty():
        return
    tops = rejected.join(lines.unique("file", keep="first"), on=["file", "line"], how="semi")
    titles = tops.filter(pl.Series([not records.start.match(text) for text in tops["text"]], dtype=pl.Boolean))
    diagnostics.count("stray", titles.rename({"file": "source"}))

    def describe(row: dict[str, Any]) -> Cause:
        failed = records.failure(row["text"], row["_lines"])
        return Cause(failed.cause, failed.column, line=failed.line)

    faulty = rejected.join(titles, on=["file", "line"], how="anti", maintain_order="left")
    diagnostics.broken(faulty.rename({"file": "source"}), describe)


def _format(name: str, description: str, kinds: Iterable[type[Hand]], read: Callable[[Log, int], None]) -> Format:
    """A format that reads a hand at a time. `read` is also given the number of the text's first line."""
    for kind in kinds:
        if not (isinstance(kind, type) and issubclass(kind, Hand)):
            raise TypeError(f"expected OhHellHand, GinHand, CribbageHand or HoldemHand as the kind, found {kind!r}")

    def transcribe(logs: Sequence[LogText], diagnostics: Diagnostics) -> Mapping[str, Transcript]:
        rows: dict[type[Hand], list[dict[str, object]]] = {kind: [] for kind in kinds}
        for log in logs:
            read(Log(log.text, log.path, log.source, diagnostics, rows), log.first_line)
        frames = {kind: pl.DataFrame(its, kind.schema() | _PLACE) for kind, its in rows.items() if its}
        return {kind.game_name: transcript_of(kind, hands, diagnostics) for kind, hands in frames.items()}

    return Format(name, description, {kind.game_name: None for kind in kinds}, transcribe)


def _by_records(whole: Format, records: Records[T], card: Grammar[Card]) -> FormatEntry:
    """The entry of a format that is recognised, cut and checked by its records."""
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

    def readings(text: str) -> Mapping[int, str]:
        outcomes = records.read(text.split("\n"))
        return {one.line: repr(one.value) if isinstance(one, Parsed) else "no record" for one in outcomes}

    whole = replace(whole, spell=card.show, cuts=[records.cut], readings=readings)
    return replace(FormatEntry.of(whole, recognises), objection=objection)
