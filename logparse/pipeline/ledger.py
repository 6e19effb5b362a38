"""The account of a reading: every file and every hand, and every problem."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from cardtable.rules.cards import CARD_NAMES
from logparse.files.blocks import excerpts
from logparse.formats.registry import Formats
from logparse.pipeline.problems import Diagnostic, Diagnostics, Problem
from logparse.pipeline.sources import Source, Status


@dataclass(frozen=True, slots=True)
class FileAccount:
    """What became of one file.

    `reason` says why a file was not read. `stray_lines` are other programs' output, titles and the like.

    `skipped` gives `hands_skipped` by reason.
    """

    file: str
    format: str
    status: Status
    reason: str
    sha256: str
    hands_read: int
    hands_duplicate: int
    hands_broken: int
    stray_lines: int
    errors: int
    warnings: int
    hands_skipped: int
    skipped: Mapping[str, int]


@dataclass(frozen=True)
class Ledger:
    """What became of every file in a reading.

    `problems` describes the first ones of each file; the files' accounts count them all.

    `labels` gives each file a name that is safe to publish. The `stored` files were not read now, but by a store.
    """

    files: Sequence[FileAccount]
    problems: Sequence[Problem]
    labels: Mapping[str, str]
    stored: Collection[str] = ()

    @classmethod
    def of(
        cls, sources: Sequence[Source], diagnostics: Diagnostics, formats: Formats, stored: Collection[str] = ()
    ) -> "Ledger":
        by_source: dict[int, list[Diagnostic]] = defaultdict(list)
        for diagnostic in diagnostics.described:
            by_source[diagnostic.source].append(diagnostic)
        files, problems, skipped = [], [], diagnostics.skipped()
        with_hands = {source.path for number, source in enumerate(sources) if _holds_hands(number, diagnostics)}
        for number, source in enumerate(sources):
            if source.status == "broken":
                problems.append(Problem(source.name, 1, 1, "error", source.reason))
            if number in by_source:
                problems += _problems(source, by_source[number], formats)
            files.append(_account(source, number, diagnostics, skipped.get(number, {}), source.companion in with_hands))
        return cls(files, problems, {source.name: source.label for source in sources}, stored)

    def totals(self) -> dict[str, int]:
        statuses = Counter(file.status for file in self.files)
        counts = ("hands_read", "hands_duplicate", "hands_skipped", "hands_broken", "stray_lines", "errors", "warnings")
        return {
            **{f"files_{status}": statuses[status] for status in ("read", "duplicate", "skipped", "broken")},
            **{name: sum(getattr(file, name) for file in self.files) for name in counts},
        }

    def skipped(self) -> dict[str, int]:
        """The number of hands skipped for each reason, commonest first."""
        return dict(sum((Counter(file.skipped) for file in self.files), Counter[str]()).most_common())


def by_reason(skipped: Mapping[str, int]) -> str:
    return ", ".join(f"{reason}: {number:,}" for reason, number in skipped.items())


def _holds_hands(number: int, diagnostics: Diagnostics) -> bool:
    return bool(diagnostics.counts[number, "read"] or diagnostics.counts[number, "duplicate"])


def _account(
    source: Source, number: int, diagnostics: Diagnostics, skipped: Mapping[str, int], pair_is_used: bool
) -> FileAccount:
    """One file's account. A pair's hands are counted under one of its files."""
    read, duplicate, broken, stray, errors, warnings = (
        diagnostics.counts[number, what] for what in ("read", "duplicate", "broken", "stray", "error", "warning")
    )
    status, reason = source.status, source.reason
    if status == "read" and not read and not duplicate and not pair_is_used:
        nothing = f"its hands are all skipped ({by_reason(skipped)})" if skipped else "it holds no hand"
        status, reason = ("broken", "no hand in it is usable") if errors else ("skipped", nothing)
    errors += source.status == "broken"
    counts = read, duplicate, broken, stray, errors, warnings, sum(skipped.values())
    return FileAccount(source.name, source.format, status, reason, source.sha256, *counts, skipped)


def _problems(source: Source, diagnostics: list[Diagnostic], formats: Formats) -> list[Problem]:
    if source.blocks:
        try:
            source.excerpts = dict(excerpts(source.blocks, {diagnostic.line for diagnostic in diagnostics}))
        except OSError:
            source.excerpts = {}
    spell = formats[source.format].spell if source.format in formats else CARD_NAMES.__getitem__
    return [
        diagnostic.as_problem(source.name, source.excerpts.get(diagnostic.line, ""), spell)
        for diagnostic in sorted(diagnostics, key=lambda diagnostic: diagnostic.line)
    ]
