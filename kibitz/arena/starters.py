"""Bots to start from: one in Python for each game, and one in JavaScript for any."""

import shlex
from importlib.resources import files
from pathlib import Path

from cardtable.games.registry import GAMES
from cardtable.runtime.errors import UsageError
from cardtable.runtime.writing import write_text


def write_starter(game: str, path: Path | None = None, language: str | None = None) -> tuple[Path, str]:
    """Gives the file, and the bot as a shell's word."""
    game = GAMES[game].name
    python = language == "python" or not (language or (path and path.suffix in (".js", ".cjs")))
    name = f"{game}_bot.{'py' if python else 'js'}"
    path = path / name if path and path.is_dir() else path or Path(name)
    if path.suffix not in ([".py"] if python else [".js", ".cjs"]):
        raise UsageError(f"{path} must end in .py for Python, or in .js for JavaScript")
    if path.exists():
        raise UsageError(f"{path} is there already: give another name with -o")
    text = (files("kibitz") / (f"games/{game}/starter.py" if python else "arena/starter.js")).read_text(
        encoding="utf-8"
    )
    write_text(path, text.replace("GAME", game))
    return path, shlex.quote(str(path))
