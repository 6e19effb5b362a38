"""A file counts once beside a copy of it, or an earlier and shorter self of it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from logparse.formats.registry import Formats
from logparse.pipeline.fingerprints import Fingerprints
from logparse.pipeline.parts import Part
from logparse.pipeline.sources import Source

_MOST_FACTS_CUT = 2  # those that a line which is cut off can get wrong
_MOST_COMPARED = 100_000  # characters
_LAYOUT = re.compile(r"\.0\b|\W")


class _Log(NamedTuple):
    source: int
    hands: list[int]  # the lines that they start on
    fingerprints: list[int]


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
    for log in map(_Log._make, logs.rows()):
        by_start[log.fingerprints[0]].append(log)
    for alike in by_start.values():
        originals: list[_Log] = []
        for log in sorted(alike, key=lambda log: _precedence(log, sources[log.source])):
            if original := next((other for other in originals if _starts(other, log, prints, sources)), None):
                how = "the same hands as" if log.fingerprints == original.fingerprints else "the start of"
                _set_aside(sources[log.source], f"{how} {sources[original.source].label}", sources)
            elif original := next((other for other in originals if _starts(log, other, prints, sources)), None):
                _set_aside(sources[original.source], f"the start of {sources[log.source].label}", sources)
                originals[originals.index(original)] = log
            else:
                originals.append(log)


def _precedence(log: _Log, source: Source) -> tuple[int, bool, bool]:
    """A sort key: the longest log first, then what a store holds already, then the one with the original's name."""
    return -len(log.hands), bool(source.blocks), source.is_named_as_a_copy


def _starts(whole: _Log, start: _Log, prints: Fingerprints, sources: Sequence[Source]) -> bool:
    """Whether `whole` starts with the hands of `start`, whose last may have been cut off while it was written."""
    last = len(start.hands) - 1
    if last >= len(whole.hands) or whole.fingerprints[:last] != start.fingerprints[:last]:
        return False
    if not _may_be_one_log(sources[whole.source], sources[start.source]):
        return False
    if whole.fingerprints[last] == start.fingerprints[last]:
        return True
    cut, complete = (prints.facts(log.source, log.hands[last]) for log in (start, whole))
    return cut.total() < complete.total() and (cut - complete).total() <= _MOST_FACTS_CUT


def _may_be_one_log(one: Source, other: Source) -> bool:
    """Whether two logs with the same hands have the same words too, as seeded runs can play alike."""
    if not (one.blocks and other.blocks):  # a store has no text, and has compared its own files already
        return bool(one.blocks or other.blocks)
    shorter, longer = sorted((_LAYOUT.sub("", its.blocks[0].text().lower()) for its in (one, other)), key=len)
    return shorter[:_MOST_COMPARED] in longer


def _set_aside(copy: Source, reason: str, sources: Sequence[Source]) -> None:
    for source in (copy, *copy.companions_among(sources)):
        source.set_aside("duplicate", reason)
