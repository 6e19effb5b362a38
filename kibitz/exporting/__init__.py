"""A bot in one file, with no dependencies, that plays as `heuristic` does with a parameter file."""

import re
from importlib.metadata import version
from pathlib import Path, PurePath
from textwrap import wrap

from cardtable.games.registry import GAMES, all_games
from cardtable.players.parameters import Parameters
from cardtable.runtime.errors import MissingPartError, UsageError
from cardtable.runtime.ownership import BLANK_CHECKSUM, matches_checksum, with_checksum
from cardtable.runtime.writing import holds_something, refuse_overwriting, write_text
from kibitz.exporting.python import python_bot
from kibitz.exporting.templates import LANGUAGES, framework_bot

_WRITTEN_BY = "It was written by `kibitz export`"
_COMMENTS = {".py": "#", ".hs": "--", ".java": "//"}


def write_bot(parameters: Parameters, game: str, path: Path, rules: str = "") -> Path:
    """Write the bot in the language that the path's suffix names. `rules` are for a bot that is not told them."""
    game, strategy = GAMES[game].name, parameters[game]
    suffixes = [".py"] * bool(all_games()[game].exported) + [one for one in LANGUAGES if LANGUAGES[one].game == game]
    if not suffixes:
        raise MissingPartError(f"no bot can be exported for {game}: enter heuristic@FILE, or serve it with `bot stdio`")
    if path.suffix not in suffixes:
        raise UsageError(f"{path}: a bot for {game} is exported as {' or '.join(suffixes)}")
    if rules and path.suffix == ".py":
        raise UsageError("a bot in Python is told the rules at the table, so it takes no --rules")
    refuse_overwriting(path, [parameters.origin])
    if holds_something(path) and _WRITTEN_BY.encode() not in b" ".join(re.findall(rb"[^\s#/-]+", path.read_bytes())):
        raise UsageError(f"{path} is a file of your own, and would be written over: choose another output")
    if path.suffix == ".py":
        body = python_bot(all_games()[game].exported, strategy.policy)
    else:
        body = framework_bot(path, strategy.policy, GAMES[game].rules(rules))
    heading = "".join(f"{_COMMENTS[path.suffix]} {line}".rstrip() + "\n" for line in _heading(parameters, game))
    write_text(path, with_checksum(heading + body), is_ours=matches_checksum)
    return path


def _heading(parameters: Parameters, game: str) -> list[str]:
    """What the bot was tuned on and how it measured, in lines that any compiler takes as a comment."""
    source, name = parameters[game].source, PurePath(parameters.origin).name
    logs = ", ".join(log.name for log in source.logs[:3]) + f" and {len(source.logs) - 3} more" * (len(source.logs) > 3)
    if source.verdict:
        tuned = f"Tuned on {source.hands:,} hands in {source.games:,} games, from {logs or 'logs'}. {source.verdict}"
    elif source.start == "league" or source.hands:
        tuned = "Tuned against kibitz's own bots, and on no log of yours. kibitz's benchmarks say how it measured."
    else:
        tuned = "Not tuned or measured by kibitz."
    paragraphs = [
        f"A bot for {GAMES[game].title}. {_WRITTEN_BY}, version {version('kibitz')}.",
        f"It plays as heuristic@{name}, move for move. If it is for a course, mind the rules on outside code.",
        tuned,
    ]
    plain = (re.sub(r"[^ -\[\]-~]", "?", one) for one in paragraphs)  # Java reads escapes even in comments
    return [*(line for one in plain for line in [*wrap(one, 110), ""]), BLANK_CHECKSUM]
