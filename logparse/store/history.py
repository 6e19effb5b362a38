"""What a store keeps of a log that has changed: the hands that are no longer in it, unless they were corrected."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePath

import polars as pl

from cardtable.runtime.file_labels import digest, masked
from logparse.files.blocks import BLOCK_SIZE
from logparse.pipeline import names
from logparse.pipeline.fingerprints import Fingerprints
from logparse.pipeline.parts import Part
from logparse.pipeline.problems import Diagnostics
from logparse.pipeline.sources import Source

# A log in which more than this share of the hands differ, and more than one, was written anew and not corrected.
# A log of one hand goes by the share of that hand's facts.
_MOST_CORRECTED = 0.25


@dataclass
class History:
    """Compares each superseded source with what its file now holds, and cuts down `parts` and `diagnostics` to suit."""

    sources: Sequence[Source]
    parts: list[Part]
    diagnostics: Diagnostics
    scratch: Path

    def settle(self) -> set[int]:
        """Decide what is kept.

        Gives the sources of which nothing need be; the others get their last date in their name.
        """
        superseded = {number for number, source in enumerate(self.sources) if source.superseded}
        if not superseded:
            return set()
        prints = Fingerprints(self.parts, anonymous=range(len(self.sources)))
        with_hands = set(prints.first_hands(range(len(self.sources)))["source"])
        by_content: dict[str, int] = {}
        by_name: dict[tuple[PurePath, str], list[int]] = defaultdict(list)
        for number, source in enumerate(self.sources):
            # Half of a pair has no hands, and is no reason to forget those that the whole pair had.
            if source.status == "read" and not source.superseded and (number in with_hands or not source.companion):
                by_content.setdefault(source.sha256, number)
        for number, source in enumerate(self.sources):
            if not source.superseded and source.sha256 in by_content:
                by_name[_rotated_from(source)].append(number)
        kept = {
            number
            for number in superseded & with_hands
            if self._has_hands_of_its_own(number, by_name[_rotated_from(self.sources[number])], by_content, prints)
        }
        wanted = [self.sources[number] for number in kept]
        wanted += [beside for source in wanted for beside in source.companions_among(self.sources)]
        for source in (source for source in wanted if source.just_superseded):
            day = datetime.fromtimestamp(source.stamp[1] // 10**9, UTC).date()
            source.name, source.label = (f"{name} (until {day})" for name in (source.name, source.label))
        alive = set(map(id, wanted))
        return {number for number in superseded if id(self.sources[number]) not in alive}

    def _has_hands_of_its_own(
        self, number: int, namesakes: list[int], by_content: dict[str, int], prints: Fingerprints
    ) -> bool:
        old, successors = self.sources[number], [self.sources[other] for other in namesakes]
        if not old.just_superseded and not any(new.blocks for new in successors):
            return True
        if old.sha256 in by_content or any(_has_grown_into(old, new) for new in successors):
            return False
        # If the file is now a copy of another, its hands are under that one's number.
        current = [by_content[new.sha256] for new in successors if masked(new.path) == old.path]
        if not current:
            return True
        hands = prints.of(prints.hands([number, current[0]])).with_columns(key=pl.coalesce("identity", "fingerprint"))
        before, after = hands.filter(source=number), hands.filter(source=current[0])
        if len(before) == 1 and len(after):
            facts, now = (prints.facts(*some.select("source", "hand").row(0)) for some in (before, after))
            if (facts - now).total() <= max(1, _MOST_CORRECTED * facts.total()):
                return False
        gone = gone_hands(before["key"], after["key"])
        if gone.any() and not gone.all():
            self._keep_only(number, before.with_columns(gone=gone))
        return gone.any()

    def _keep_only(self, number: int, hands: pl.DataFrame) -> None:
        """Cut a source down to its hands that are `gone` from the file, and to their problems."""
        source, lines = self.sources[number], hands.filter("gone")["hand"].implode()
        source.sha256 = digest(f"{source.sha256} {lines.item().to_list()}")
        for place, part in enumerate(self.parts):
            if number in part.sources.values():
                kept = (pl.col("source") != number) | pl.col("hand").is_in(lines)
                self.parts[place] = part.filtered(kept, self.scratch / f"history-{number}-{place}")
        starts, gone = hands["hand"], hands["gone"]
        own = [one for one in self.diagnostics.described if one.source == number]
        self.diagnostics.described = [one for one in self.diagnostics.described if one.source != number]
        for key in [key for key in self.diagnostics.counts if key[0] == number]:
            del self.diagnostics.counts[key]
        for one in own:
            if gone[max(starts.search_sorted(one.line, "right") - 1, 0)]:
                self.diagnostics.add(*one)


def gone_hands(before: pl.Series, after: pl.Series) -> pl.Series:
    """Which of a log's earlier hands it has lost, given a key for each hand `before` and `after` it changed.

    The two are lined up by the hands that they share. What lies beyond either end of the new log has been lost, as
    when a log keeps only its latest hands. What differs within it was corrected, unless too much does.
    """
    shared, shared_now = before.is_in(after.implode()).arg_true(), after.is_in(before.implode()).arg_true()
    place = pl.int_range(len(before), eager=True)
    if shared.is_empty():
        return place >= 0
    first = max(shared[0] - shared_now[0], 0)
    end = min(shared[-1] + len(after) - shared_now[-1], len(before))
    if end - first - len(shared) > max(1, _MOST_CORRECTED * (end - first)):
        return place >= 0
    return (place < first) | (place >= end)


def _rotated_from(source: Source) -> tuple[PurePath, str]:
    """A key that is equal for a log and its rotations, such as `a.log` and `a.log.1`."""
    return masked(source.path).parent, names.stem(source.path)


def _has_grown_into(old: Source, new: Source) -> bool:
    if not new.blocks or new.size <= old.size:
        return False
    start = hashlib.sha256()
    with new.blocks[0].data.open("rb") as stream:
        while more := stream.read(min(BLOCK_SIZE, old.size - stream.tell())):
            start.update(more)
    return start.hexdigest() == old.sha256
