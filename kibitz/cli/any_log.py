"""What `parse`, `sql`, `report` and `formats` do when they are given `--grammar`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from cardtable.runtime.errors import UsageError
from cardtable.runtime.wording import counted
from kibitz.cli.terminal import NOTHING_USABLE, echo, echo_error, fail, progress, show_json, show_rows, show_table

if TYPE_CHECKING:
    from logparse.files.finding import TableFormat
    from logparse.general.reading import ParsedLogs

_HELP = "Read any log, by the records that this Python file defines."
_GRAMMAR = Annotated[Path | None, Option(metavar="FILE.py", help=_HELP, rich_help_panel="Reading")]
_PROBLEMS_SHOWN, _FILES_SHOWN, _CAUSES_SHOWN = 10, 20, 12
_MOST_CHECKED = 10_000  # lines of each file that do not fit
_SLOW_FROM_BYTES = 5 << 20


def or_with_grammar(command: Callable[..., None]) -> Callable[..., None]:
    """The command with the option `--grammar`, if it has a namesake here to run when that is given."""
    if not (other := _COMMANDS.get(command.__name__)):
        return command
    options, taken = signature(command).parameters, signature(other).parameters

    @wraps(command)
    def run(grammar: Path | None, **given: object) -> None:
        if not grammar:
            return command(**given)
        for name in (name for name in given if name not in taken and given[name] not in (options[name].default, [])):
            raise UsageError(
                f"--{name.replace('_', '-')} is for the logs of card games, and does not go with --grammar"
            )
        return other(grammar=grammar, **{name: value for name, value in given.items() if name in taken})

    added = Parameter("grammar", Parameter.KEYWORD_ONLY, default=None, annotation=_GRAMMAR)
    run.__signature__ = signature(command).replace(parameters=[*options.values(), added])  # type: ignore[attr-defined]
    run.__annotations__ = command.__annotations__ | {"grammar": _GRAMMAR}
    return run


def parse(
    grammar: Path,
    paths: list[Path],
    out: Path,
    to: "TableFormat",
    strict: bool,
    workers: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    from logparse.general.saving import save

    with _read(grammar, paths, strict, cluster or workers, as_json) as logs:
        files = save(logs, out, to)
    if as_json:
        show_json({"outputs": {"tables": files}} | _account(logs))
    for name, path in () if as_json else files.items():
        echo(f"Wrote {counted(logs.rows[name], 'row')} to {path}")


def sql(
    grammar: Path,
    query: str,
    paths: list[Path],
    csv: bool,
    strict: bool,
    workers: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    from kibitz.jobs import any_log, querying

    with _read(grammar, paths, strict, cluster or workers, as_json, any_log.fields_for(query, grammar)) as logs:
        rows = querying.query(query, logs.tables())
    if as_json:
        show_json({"columns": rows.columns, "rows": rows.fill_nan(None).to_dicts()} | _account(logs))
    else:
        show_rows(rows, csv)


def report(
    grammar: Path, paths: list[Path], out: Path, strict: bool, workers: int | None, cluster: str | None, as_json: bool
) -> None:
    from kibitz.jobs import any_log, report_file

    report_file.check_report(out)
    with _read(grammar, paths, strict, cluster or workers, as_json) as logs:
        any_log.write_report(logs, out, grammar)
    show_json({"outputs": {"report": out}} | _account(logs)) if as_json else echo(f"Wrote {out}")


def formats(grammar: Path, check: Path | None, explain: bool, as_json: bool) -> None:
    """List the grammar's tables. With `check`, tell how many lines fit, and group the others by their cause."""
    from kibitz.jobs import any_log
    from logparse.general.grammar_file import GrammarFile
    from logparse.general.reading import by_cause

    reader = GrammarFile(grammar).reader
    with (
        progress() as update,
        any_log.parsed([check] if check else [], grammar, None, update, most_described=_MOST_CHECKED) as logs,
    ):
        causes = by_cause(logs.problems)
    if as_json:
        groups = [{"cause": one.cause, "lines": one.lines, "example": asdict(one.example)} for one in causes]
        show_json(_account(logs) | {"causes": groups, "explain": reader.lines.explain()})
    else:
        tables = (
            [name, ", ".join(schema), *[f"{logs.rows[name]:,}"] * bool(check)] for name, schema in logs.schemas.items()
        )
        show_table(["Table", "Columns", *["Rows"] * bool(check)], tables, left=2)
        if check:
            _show_causes(logs, reader.hints)
        if explain or not reader.lines.is_all_in_bulk:
            echo(f"\n{reader.lines.explain()}")
    if check and not logs.rows:
        fail("no line fits the grammar", NOTHING_USABLE)


def _show_causes(logs: "ParsedLogs", hints: Sequence[str]) -> None:
    from logparse.general.reading import by_cause

    rows, errors, causes = logs.rows.total(), logs.totals["errors"], by_cause(logs.problems)
    echo(f"\n{rows:,} of {counted(rows + errors, 'line')} fit{f'; {errors:,} did not' * bool(errors)}.")
    for log in [one for one in logs.files if one.reason][:_FILES_SHOWN]:
        echo(f"{log.file} is {log.status}: {log.reason}")
    if len(logs.problems) < errors:
        echo(f"The first {len(logs.problems):,} of those have these causes.")
    for group in causes[:_CAUSES_SHOWN]:
        echo(f"\n{counted(group.lines, 'line')}: {group.cause}\n  {group.example}")
    if rest := causes[_CAUSES_SHOWN:]:
        echo(f"\n... and {counted(len(rest), 'more cause')}, which --json lists")
    for hint in hints if errors else ():
        echo(f"\n{hint}")


@contextmanager
def _read(
    grammar: Path,
    paths: list[Path],
    strict: bool,
    workers: int | str | None,
    as_json: bool,
    fields: set[str] | None = None,
) -> Iterator["ParsedLogs"]:
    """Read the logs, and tell what was read. Exits if no line fits, or on any problem under --strict."""
    from kibitz.jobs import any_log
    from logparse.general.grammar_file import GrammarFile

    with progress() as update, any_log.parsed(paths, grammar, workers, update, fields) as logs:
        totals = logs.totals
        for problem in logs.problems[:_PROBLEMS_SHOWN]:
            echo_error(str(problem))
        if totals["errors"] > _PROBLEMS_SHOWN:
            echo_error(f"... and {totals['errors'] - _PROBLEMS_SHOWN:,} more, which `formats --check` groups by cause")
        rest = [(totals[f"files_{status}"], f"{status} file") for status in ("duplicate", "skipped", "broken")]
        told = "".join(f"; {counted(*one)}" for one in [*rest, (totals["errors"], "error")] if one[0])
        echo_error(f"Read {counted(totals['rows'], 'row')} from {counted(totals['files_read'], 'file')}{told}.")
        if (
            sum(one.size for one in logs.files) > _SLOW_FROM_BYTES
            and not GrammarFile(grammar, fields).reader.lines.is_all_in_bulk
        ):
            echo_error("Some records were read one line at a time, which is slow: `formats --explain` says why.")
        if not logs.rows or (strict and totals["errors"]):
            reasons = "".join(f"\n  {one.file}: {one.reason}" for one in logs.files[:_FILES_SHOWN] if one.reason)
            message = (
                "there were problems, and --strict was given" if logs.rows else f"no line fits the grammar{reasons}"
            )
            if as_json:
                show_json({"error": message} | _account(logs))
            fail(message, NOTHING_USABLE)
        yield logs


def _account(logs: "ParsedLogs") -> dict[str, object]:
    files = [{key: getattr(one, key) for key in ("file", "status", "reason", "rows", "errors")} for one in logs.files]
    tables = {name: {"rows": logs.rows[name], "columns": schema.names()} for name, schema in logs.schemas.items()}
    return {"tables": tables, "totals": logs.totals, "files": files, "problems": list(map(asdict, logs.problems))}


_COMMANDS: dict[str, Callable[..., None]] = {"parse": parse, "sql": sql, "report": report, "formats": formats}
