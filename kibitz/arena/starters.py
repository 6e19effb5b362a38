"""Bots to start from, and the class that seats a kibitz bot in the gin contest's engine."""

import json
import sys
from importlib.resources import files
from pathlib import Path

from cardtable.games.registry import GAMES, all_games
from cardtable.matches.bot_specs import load_bot
from cardtable.runtime.errors import MissingPartError, UsageError
from cardtable.runtime.writing import write_text
from kibitz.exporting.templates import LANGUAGES, filled

# Each language's suffixes, and the name of its starter.
_LANGUAGES = {
    "python": ((".py",), "{game}_bot.py"),
    "javascript": ((".js", ".cjs"), "{game}_bot.js"),
    "haskell": ((".hs",), "Player.hs"),
    "java": ((".java",), "MyPlayer.java"),
}


def write_starter(game: str, path: Path | None = None, language: str | None = None) -> Path:
    """Write a starter bot, in the language that is named or else in the path's."""
    game = GAMES[game].name
    language = language or next((one for one, its in _LANGUAGES.items() if path and path.suffix in its[0]), "python")
    suffixes, name = _LANGUAGES[language][0], _LANGUAGES[language][1].format(game=game)
    path = _new_file(path / name if path and path.is_dir() else path or Path(name))
    if path.suffix not in suffixes:
        raise UsageError(f"{path} must end in .py for Python, .js for JavaScript, .hs for Haskell or .java for Java")
    if path.suffix in LANGUAGES:
        if (its_game := LANGUAGES[path.suffix].game) != game:
            raise UsageError(f"the starter in {language.title()} is for {its_game}: for {game}, speak the protocol")
        text = filled("Starter", path)
    elif language == "javascript":
        text = (files("kibitz.arena") / "starter.js").read_text("utf-8").replace("GAME", game)
    elif starter := all_games()[game].starter:
        package, _, module = starter.rpartition(".")
        text = (files(package) / f"{module}.py").read_text("utf-8")
    else:
        raise MissingPartError(f"the game {game} has no starter bot in Python: try --language javascript")
    write_text(path, text)
    return path


def write_seat(bot: str, path: Path) -> None:
    """Write a Java class that plays in the contest's engine as the `BOT` does, from this folder and installation."""
    if _new_file(path).suffix != ".java":
        raise UsageError(f"{path} must end in .java")
    load_bot("gin", bot)
    command = [json.dumps(word) for word in (sys.executable, "-P", "-m", "kibitz.games.gin.contest", bot)]
    write_text(path, filled("Seat", path, command=command, folder=json.dumps(str(Path.cwd()))))


def _new_file(path: Path) -> Path:
    if path.exists():
        raise UsageError(f"{path} is there already: give another name with -o")
    return path
