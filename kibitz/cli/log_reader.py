"""Reading logs for a command, and reporting what was read."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from cardtable.players.parameters import Parameters
from cardtable.runtime.cluster import workers_for
from cardtable.runtime.errors import UsageError, suggestion
from cardtable.runtime.wording import counted
from cardtable.runtime.workers import Workers
from kibitz.cli.terminal import NOTHING_USABLE, echo_error, fail, progress, show_json
from kibitz.jobs import outputs
from kibitz.jobs.analysing import ROOM_TO_FIT, AnalysedLogs, analyse, hands_by_player
from logparse.formats.registry import Formats
from logparse.pipeline.corpus import Corpus, Options, scan
from logparse.pipeline.ledger import Ledger, by_reason
from stats.logged_rules import AskedRules, rules_for_reading
from stats.summary.selection import Selection

_PROBLEMS_SHOWN, _FILES_SHOWN, _NAMES_SHOWN = 10, 20, 8


@dataclass(frozen=True)
class LogReader:
    """The logs that a command is to read, with its options for reading them and for its output."""

    paths: Sequence[Path]
    alias: Sequence[str] | None
    plugins: Sequence[Path] | None
    strict: bool
    workers: int | str | None  # how many, or a cluster's address
    as_json: bool
    rules: AskedRules = ""

    @contextmanager
    def open(self, store: Path | None = None, prune: bool = False) -> Iterator[tuple[Corpus, Workers]]:
        aliases, formats = _aliases(self.alias or ()), Formats(tuple(self.plugins or ()))
        with workers_for(self.workers) as pool, progress() as update:
            pool.require_shared([*self.paths, *(self.plugins or ()), *([store] if store else [])])
            options = Options(formats, aliases, pool.map, update, rules_for_reading(self.rules))
            with scan(self.paths, options, store=store, prune=prune) as corpus:
                yield corpus, pool

    @contextmanager
    def analysed(
        self,
        parameters: str = "bundled",
        selection: Selection | None = None,
        *,
        report: Path | None = None,
        strategy: Path | None = None,
        room: int = ROOM_TO_FIT,
        anonymise: bool = False,
        form: bool = False,
    ) -> Iterator[AnalysedLogs]:
        """Analyse the logs, tell what was read, and exit if nothing of it can be used.

        `report` and `strategy` are the files that the command will write, which are checked before the long work.
        """
        models, form = Parameters.load(parameters), form or bool(report)
        with self.open() as (corpus, pool):
            outputs.check_paths([*corpus.inputs, parameters], report=report, strategy=strategy)
            logs = analyse(corpus, models, selection, form=form, room=room, anonymise=anonymise, workers=pool)
            self.account(logs.ledger)
            self._account_for_selection(logs, selection or Selection(), corpus)
            show_pseudonyms(logs, selection.players if selection else ())
            yield logs

    def _account_for_selection(self, logs: AnalysedLogs, asked: Selection, corpus: Corpus) -> None:
        if not (described := logs.selection.describe()):
            return
        chosen = sum(summary.hands for summary in logs.summaries.values())
        undated = " A hand whose log has no time passes no date." * bool(asked.since or asked.until)
        echo_error(f"{chosen:,} of them fit ({described}).{undated}")
        if not chosen:
            self.give_up_on(asked, corpus, logs.ledger)
        seen = {player for summary in logs.summaries.values() for player in summary.hands_of}
        for player in (one for one in logs.selection.players if one not in seen):
            echo_error(f"{player!r} is in none of those.")

    def give_up_on(self, selection: Selection, corpus: Corpus, ledger: Ledger) -> None:
        self.give_up(ledger, f"no hand fits; {_why_none_fits(selection, corpus)}")

    def account(self, ledger: Ledger, briefly: bool = False) -> None:
        """Tell what was read and what was wrong. Exits if nothing is usable, or on any problem under --strict."""
        totals = ledger.totals()
        in_full = self.strict or not totals["hands_read"]
        most = 1 if briefly and not in_full else _PROBLEMS_SHOWN
        _show_problems(ledger, totals, () if in_full else ledger.stored, most)
        if not totals["hands_read"]:
            self.give_up(ledger, "no usable hand was found" + _what_was_seen(ledger))
        echo_error(_summary(totals))
        if not briefly and (skipped := ledger.skipped()):
            echo_error(f"Skipped hands: {by_reason(skipped)}.")
        if self.strict and totals["errors"] + totals["warnings"]:
            self.give_up(ledger, "there were problems, and --strict was given")

    def give_up(self, ledger: Ledger, message: str) -> None:
        self.result(ledger, {"games": {}, "error": message})
        fail(message, NOTHING_USABLE)

    def result(self, ledger: Ledger, content: dict[str, object]) -> bool:
        """Print the JSON if that was asked for. Gives whether the result is still to be shown as text."""
        if self.as_json:
            files, problems = map(asdict, ledger.files), map(asdict, ledger.problems)
            account = {"totals": ledger.totals(), "skipped": ledger.skipped()}
            show_json(content | account | {"files": list(files), "problems": list(problems)})
        return not self.as_json


def show_pseudonyms(logs: AnalysedLogs, asked: Sequence[str] = ()) -> None:
    if names := logs.pseudonyms:
        shown = [name for name in asked if name in names] or list(names)[:_NAMES_SHOWN]
        echo_error(f"Names are hidden: {', '.join(f'{name} is {names[name]}' for name in shown)}. --json has the key.")


def pseudonyms_as_json(logs: AnalysedLogs) -> dict[str, object]:
    return {} if logs.pseudonyms is None else {"pseudonyms": logs.pseudonyms}


def summaries_as_json(logs: AnalysedLogs) -> dict[str, object]:
    games = {game: summary.as_json(iter) for game, summary in logs.summaries.items()}
    return {"games": games, **pseudonyms_as_json(logs)}


def _why_none_fits(selection: Selection, corpus: Corpus) -> str:
    names = [*selection.players, *selection.opponents]
    known = [name for name, _ in hands_by_player(corpus).most_common()] if names else []
    if strangers := [name for name in names if name not in known]:
        busiest = ", ".join(known[:_NAMES_SHOWN])
        return f"there is no player {strangers[0]!r}{suggestion(strangers[0], known)}. Those with most hands: {busiest}"
    if selection.positions and not selection.players:
        return "a position is the logs' owner's, unless --player says whose"
    return "`kibitz stats` with no filter lists the games and players"


def _aliases(pairs: Sequence[str]) -> dict[str, str]:
    aliases = {}
    for pair in pairs:
        old, _, new = pair.rpartition("=")
        if not old or not new:
            raise UsageError(f"--alias takes OLD=NEW, not {pair!r}")
        aliases[old] = new
    return aliases


def _show_problems(ledger: Ledger, totals: dict[str, int], told_before: Collection[str], most: int) -> None:
    new = [problem for problem in ledger.problems if problem.file not in told_before]
    shown = [problem for problem in new if problem.severity == "error"][:most] or new[: min(most, 3)]
    for problem in shown:
        echo_error(str(problem))
    if hidden := totals["errors"] + totals["warnings"] - len(shown):
        more = "... and " + counted(hidden, "more problem") if shown else counted(hidden, "problem") + " found earlier"
        echo_error(f"{more}, which --json and the report list")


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
