"""Checking a job's outputs, and writing the parameter file, without destroying anything of the user's.

A file of another kind is refused. One of the right kind is replaced if its checksum shows that nobody has edited it,
and is otherwise kept under another name.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cardtable.players.parameters import Parameters
from cardtable.runtime.errors import UsageError
from cardtable.runtime.ownership import BLANK_CHECKSUM, matches_checksum, with_checksum
from cardtable.runtime.writing import NOTICES, holds_something, refuse_overwriting, write_text
from kibitz.jobs.report_file import check_report


def check_paths(inputs: Sequence[Path | str], *, report: Path | None = None, strategy: Path | None = None) -> None:
    """Raise, before any long work, if the report or the parameter file could not be written there."""
    for path, check in ((report, check_report), (strategy, _existing_parameters)):
        if path:
            refuse_overwriting(path, inputs)
            check(path)


def _existing_parameters(path: Path) -> Parameters:
    """Raise if `path` holds anything but a parameter file that this version reads. Gives what it holds."""
    try:
        return Parameters.load(path) if holds_something(path) else Parameters({})
    except UsageError as error:
        raise UsageError(f"{error}\n{path} would be written over: mend it, move it or choose another output") from None


def write_parameters(path: Path, parameters: Parameters) -> None:
    """Write a parameter file. A game that is tuned in the file there, and not in `parameters`, keeps its values."""
    earlier = _existing_parameters(path)
    earlier_games, games = _tuned_games(earlier), _tuned_games(parameters)
    if carried := [game for game in earlier_games if games and game not in games]:
        parameters = replace(parameters, strategies={**parameters.strategies, **{one: earlier[one] for one in carried}})
        NOTICES.warning("%s keeps its earlier values for %s.", path, " and ".join(carried))
    text = parameters.text_for(path)
    if text.startswith("{"):
        text = text.replace("\n", f'\n  "checksum": "{BLANK_CHECKSUM}",\n', 1)
    else:
        text = f"# {BLANK_CHECKSUM}\n{text}"
    can_be_made_again = all(_has_the_logs(parameters, earlier, game) for game in earlier_games)
    write_text(path, with_checksum(text), is_ours=lambda old: can_be_made_again and matches_checksum(old))


def _tuned_games(parameters: Parameters) -> list[str]:
    """The games whose values are not kibitz's own."""
    built_in = [Parameters.load(origin) for origin in ("bundled", "untuned")]
    return [game for game, its in parameters.strategies.items() if all(its != ours[game] for ours in built_in)]


def _has_the_logs(new: Parameters, old: Parameters, game: str) -> bool:
    """Whether the new values come from every log that the old ones did, as it was or as it has since grown."""
    logs = new[game].source.logs if game in new.strategies else ()
    known = {log.name for log in logs} | {log.sha256 for log in logs}
    return all(log.name in known or log.sha256 in known for log in old[game].source.logs)
