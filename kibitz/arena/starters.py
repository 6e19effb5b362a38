"""Bots to start from: one in Python for each game, and one in JavaScript for any."""

import shlex
from importlib.resources import files
from pathlib import Path

from cardtable.games.registry import GAMES, all_games
from cardtable.runtime.errors import MissingPartError, UsageError
from cardtable.runtime.writing import write_text


def write_starter(game: str, path: Path | None = None, language: str | None = None) -> tuple[Path, str]:
    """Write a starter bot. Gives the file, and its name quoted for a shell."""
    game = GAMES[game].name
    python = language == "python" or not (language or (path and path.suffix in (".js", ".cjs")))
    name = f"{game}_bot.{'py' if python else 'js'}"
    path = path / name if path and path.is_dir() else path or Path(name)
    if path.suffix not in ([".py"] if python else [".js", ".cjs"]):
        raise UsageError(f"{path} must end in .py for Python, or in .js for JavaScript")
    if path.exists():
        raise UsageError(f"{path} is there already: give another name with -o")
    if python and not (starter := all_games()[game].starter):
        raise MissingPartError(f"the game {game} has no starter bot in Python: try --language javascript")
    package, _, module = starter.rpartition(".") if python else ("kibitz.arena", "", "starter")
    text = (files(package) / f"{module}.{'py' if python else 'js'}").read_text(encoding="utf-8")
    write_text(path, text.replace("GAME", game))
    return path, shlex.quote(str(path))
