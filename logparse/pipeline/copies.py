"""A file counts once beside a copy of it, or an earlier and shorter self of it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from logparse.formats.registry import Formats
from logparse.pipeline.fingerprints import Fingerprints
from logparse.pipeline.parts import Part
from logparse.pipeline.sources import Source

_MOST_FACTS_CUT = 2  # those that a line which is cut off can get wrong
_MOST_COMPARED = 100_000  # characters
_LAYOUT = re.compile(r"\.0\b|\W")


@dataclass(eq=False)
class _Log:
    number: int
    source: Source
    hands: list[int]  # the lines that they start on
    fingerprints: list[int]

    @cached_property
    def words(self) -> str:
        """The start of the text, without its layout. It is read once, however many logs it is compared with."""
        return _LAYOUT.sub("", self.source.blocks[0].text().lower())[: 2 * _MOST_COMPARED]

    @property
    def precedence(self) -> tuple[int, bool, bool]:
        """A sort key: the longest log first, then what a store holds already, then the one with the original's name."""
        return -len(self.hands), bool(self.source.blocks), self.source.is_named_as_a_copy


def set_aside_identical(sources: Sequence[Source]) -> None:
    """Mark byte-identical files, before any is parsed. Both files of a pair must be: short score files are alike."""
    current = [source for source in sources if source.status == "read" and not source.superseded]
    hashes = {source.path: source.sha256 for source in current} if any(one.companion for one in current) else {}
    originals: dict[tuple[str, str], Source] = {}
    for source in sorted(current, key=lambda source: (bool(source.blocks), source.is_named_as_a_copy)):
        beside = hashes.get(source.companion, "") if source.companion else ""
        if (original := originals.setdefault((source.sha256, beside), source)) is not source:
            source.set_aside("duplicate", f"the same bytes as {original.label}")


def set_aside_copies(sources: Sequence[Source], parts: Sequence[Part], formats: Formats) -> None:
    """Mark the files whose hands, in order, are the first hands of another, however each was saved.

    Hands that have an identity are left to the replay, which merges their views.
    """
    read = [number for number, source in enumerate(sources) if source.status == "read"]
    if len(read) < 2:
        return
    met = {sources[number].format for number in read}
    anonymous = {name for name in met if name in formats and formats[name].names_from_path}
    prints = Fingerprints(parts, {number for number in read if sources[number].format in anonymous})
    firsts = prints.first_hands(read).filter(pl.col("identity").is_null())
    if len(firsts) < 2:
        return
    # Nearly always every file starts with a hand of its own, and no other hand need be looked at.
    suspects = prints.of(firsts).filter(pl.col("fingerprint").is_duplicated())["source"]
    logs = prints.of(prints.hands(suspects)).group_by("source", maintain_order=True).agg("hand", "fingerprint")
    by_start: dict[int, list[_Log]] = defaultdict(list)
    for number, hands, fingerprints in logs.rows():
        by_start[fingerprints[0]].append(_Log(number, sources[number], hands, fingerprints))
    while by_start:  # each group is let go in turn, with its words
        originals: list[_Log] = []
        for log in sorted(by_start.popitem()[1], key=lambda log: log.precedence):
            if original := next((other for other in originals if _starts(other, log, prints)), None):
                how = "the same hands as" if log.fingerprints == original.fingerprints else "the start of"
                _set_aside(log.source, f"{how} {original.source.label}", sources)
            elif original := next((other for other in originals if _starts(log, other, prints)), None):
                _set_aside(original.source, f"the start of {log.source.label}", sources)
                originals[originals.index(original)] = log
            else:
                originals.append(log)


def _starts(whole: _Log, start: _Log, prints: Fingerprints) -> bool:
    """Whether `whole` starts with the hands of `start`, whose last may have been cut off while it was written."""
    last = len(start.hands) - 1
    if last >= len(whole.hands) or whole.fingerprints[:last] != start.fingerprints[:last]:
        return False
    if not _may_be_one_log(whole, start):
        return False
    if whole.fingerprints[last] == start.fingerprints[last]:
        return True
    cut, complete = (prints.facts(log.number, log.hands[last]) for log in (start, whole))
    return cut.total() < complete.total() and (cut - complete).total() <= _MOST_FACTS_CUT


def _may_be_one_log(one: _Log, other: _Log) -> bool:
    """Whether two logs with the same hands have the same words too, as seeded runs can play alike."""
    if not (one.source.blocks and other.source.blocks):  # a store has no text, and has compared its own files already
        return bool(one.source.blocks or other.source.blocks)
    return one.words[:_MOST_COMPARED] in other.words or other.words[:_MOST_COMPARED] in one.words


def _set_aside(copy: Source, reason: str, sources: Sequence[Source]) -> None:
    for source in (copy, *copy.companions_among(sources)):
        source.set_aside("duplicate", reason)
