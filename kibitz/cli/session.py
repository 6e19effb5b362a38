"""What every command that reads logs does first and last."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cardtable.runtime.cluster import workers_for
from cardtable.runtime.errors import UsageError
from cardtable.runtime.wording import counted
from cardtable.runtime.workers import Workers
from kibitz.cli.terminal import NOTHING_USABLE, fail, note, progress, show_json
from logparse.formats.registry import Formats
from logparse.pipeline.corpus import Corpus, Options, scan
from logparse.pipeline.ledger import Ledger, by_reason

_PROBLEMS_SHOWN, _FILES_SHOWN = 10, 20


@dataclass(frozen=True)
class Session:
    paths: Sequence[Path]
    alias: Sequence[str] | None
    plugins: Sequence[Path] | None
    strict: bool
    workers: int | str | None  # how many, or a cluster's address
    as_json: bool

    @contextmanager
    def open(self, store: Path | None = None, prune: bool = False) -> Iterator[tuple[Corpus, Workers]]:
        aliases, formats = _aliases(self.alias or ()), Formats(tuple(self.plugins or ()))
        with workers_for(self.workers) as pool, progress() as update:
            pool.require_shared([*self.paths, *(self.plugins or ()), *([store] if store else [])])
            with scan(self.paths, Options(formats, aliases, pool.map, update), store=store, prune=prune) as corpus:
                yield corpus, pool

    def account(self, ledger: Ledger) -> None:
        """Tell what was read and what was wrong. Exits if nothing is usable, or on any problem under --strict."""
        totals = ledger.totals()
        _show_problems(ledger, totals)
        if not totals["hands_read"]:
            self.give_up(ledger, "no usable hand was found" + _what_was_seen(ledger))
        note(_summary(totals))
        if skipped := ledger.skipped():
            note(f"Skipped hands: {by_reason(skipped)}.")
        if self.strict and totals["errors"] + totals["warnings"]:
            self.give_up(ledger, "there were problems, and --strict was given")

    def give_up(self, ledger: Ledger, message: str) -> None:
        self.result(ledger, {"games": {}, "error": message})
        fail(message, NOTHING_USABLE)

    def result(self, ledger: Ledger, content: dict[str, Any]) -> bool:
        """Print the JSON if that was asked for. Gives whether the result is still to be shown as text."""
        if self.as_json:
            files, problems = map(asdict, ledger.files), map(asdict, ledger.problems)
            account = {"totals": ledger.totals(), "skipped": ledger.skipped()}
            show_json(content | account | {"files": list(files), "problems": list(problems)})
        return not self.as_json


def _aliases(pairs: Sequence[str]) -> dict[str, str]:
    aliases = {}
    for pair in pairs:
        old, _, new = pair.rpartition("=")
        if not old or not new:
            raise UsageError(f"--alias takes OLD=NEW, not {pair!r}")
        aliases[old] = new
    return aliases


def _show_problems(ledger: Ledger, totals: dict[str, int]) -> None:
    errors = [problem for problem in ledger.problems if problem.severity == "error"]
    shown = errors[:_PROBLEMS_SHOWN] or ledger.problems[:3]
    for problem in shown:
        note(str(problem))
    if hidden := totals["errors"] + totals["warnings"] - len(shown):
        note(f"... and {counted(hidden, 'more problem')}, which --json and the report list")


def _summary(totals: dict[str, int]) -> str:
    rest = [
        counted(totals[key], noun)
        for key, noun in {
            "hands_duplicate": "duplicate hand",
            "hands_skipped": "skipped hand",
            "hands_broken": "broken hand",
            "files_duplicate": "duplicate file",
            "files_skipped": "skipped file",
            "files_broken": "broken file",
            "stray_lines": "stray line",
            "errors": "error",
            "warnings": "warning",
        }.items()
        if totals[key]
    ]
    read = f"Read {counted(totals['hands_read'], 'hand')} from {counted(totals['files_read'], 'file')}"
    return f"{read}; {', '.join(rest)}." if rest else f"{read}."


def _what_was_seen(ledger: Ledger) -> str:
    if not ledger.files:
        return ": there are no files there"
    lines = [f"  {file.file}: {file.reason or 'no hand in it is usable'}" for file in ledger.files[:_FILES_SHOWN]]
    reasons = Counter(file.reason for file in ledger.files[_FILES_SHOWN:])
    lines += [f"  and {number:,} more: {reason}" for reason, number in reasons.most_common(5)]
    return "\n".join([f" in {counted(len(ledger.files), 'file')}", *lines, "`kibitz formats` lists what can be read."])
