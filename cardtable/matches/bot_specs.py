"""Any bot by the name that users give it: a bundled player, a file, a folder, or `cmd:COMMAND`."""

import os
import re
import shlex
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cardtable.games.registry import GAMES
from cardtable.matches.programs.archives import is_zip
from cardtable.matches.programs.finding import RUNNERS, SUFFIXES, bot_in, command_for, needs_framework, sources_in
from cardtable.matches.programs.frameworks import FRAMEWORKS, Framework
from cardtable.matches.programs.limits import Limits
from cardtable.matches.programs.program import Program
from cardtable.matches.protocol.codec import CODECS
from cardtable.players.entrants import Entrant, entrant, player_kinds
from cardtable.players.knobs import parse_knobs
from cardtable.players.parameters import Parameters
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.errors import UsageError

_WITH_CLASS = re.compile(r"(.+\.py):(\w+)")
_COMMAND = re.compile(r"cmd:(.*?)(?:@(untuned|bundled|[^@\s]+\.(?i:toml|json)))?", re.DOTALL)
_KNOBS = re.compile(r"(.+):([A-Za-z_][\w']*=[^\s:@]*)(@.+)?", re.DOTALL)
_BUILT_IN = ("", "untuned", "bundled")


def rules_for_players(game: str, rules: str, players: int | None) -> RuleSet:
    """The rules for that many players, or without a number for as many as they say.

    If they say none, that is the usual number, or the most below it who can be dealt their cards.
    """
    if players is None and "players=" not in rules:
        for fewer in range(GAMES[game].rules().players, 1, -1):
            with suppress(UsageError):
                return rules_for_players(game, rules, fewer)
    # Other options are checked against the number of players, so it must be in the text before that is parsed.
    stated = players is None or "players=" in rules
    rule_set: RuleSet = GAMES[game].rules(rules if stated else f"{rules},players={players}")
    if rule_set.beyond_bots:
        raise UsageError(f"kibitz reads logs of games with {rule_set.beyond_bots}, but cannot play them")
    if players is not None and rule_set.players != players:
        raise UsageError(f"the rules say {rule_set.players} players, and {players} were given")
    return rule_set


def load_bot(game: str, bot: str, limits: Limits | None = None, folder: Path | None = None) -> Entrant:
    """The entrant for any way of writing a `BOT`.

    Files are looked for in `folder`, and commands run there: by default the working directory.
    """
    GAMES[game]
    plain, knobs = _without_knobs(bot, folder or Path())
    if program := _program(game, plain, limits or Limits(), folder or Path()):
        if game not in CODECS:
            raise CODECS.lacking(game)
        if os.name != "posix":
            raise UsageError("bots in their own processes need Linux, macOS or WSL")
        return Entrant(bot, program.with_knobs(parse_knobs(knobs)))
    kind, at, origin = bot.rpartition("@") if bot.startswith("clone:") else bot.partition("@")
    return replace(entrant(game, f"{kind}@{_placed(origin, folder or Path())}" if at else bot), name=bot)


def _without_knobs(bot: str, folder: Path) -> tuple[str, str]:
    """Take the knobs out of `BOT:knob=value@FILE`. An option of a command, such as `-Xlog:gc=off`, has none."""
    found = _KNOBS.fullmatch(bot)
    if not found or _exists(folder / bot) or found[1].rpartition(" ")[2].startswith("-"):
        return bot, ""
    return found[1] + (found[3] or ""), found[2]


def _program(game: str, bot: str, limits: Limits, folder: Path) -> Program | None:
    """The program that a `BOT` names, or None for a bundled player, whose name goes before a file's."""
    if found := _COMMAND.fullmatch(bot):
        words, home = _words(found[1], folder.absolute()), folder.absolute()
        code = tuple(home / word for word in words if Path(word).suffix in RUNNERS or word.startswith("./"))
        return _given(Program(words, str(home), limits, code=code), game, _placed(found[2] or "", folder))
    kind = re.split("[:@]", bot)[0]
    if not bot or (kind in player_kinds(game) and (kind == bot or not _exists(folder / bot))):
        return None
    path, class_name, origin = _parts(bot, folder)
    if not _exists(path):
        if path.suffix in (*SUFFIXES, ".zip") or "/" in kind:
            raise UsageError(f"{path}: there is no such file")
        return None
    file = bot_in(path) if path.is_dir() or is_zip(path) else path
    code = (file, *(one for one in (sources_in(path) if path.is_dir() else [path]) if one != file))
    program = Program((), str(file.absolute().parent), limits, code=code)
    if needs_framework(file):
        program = replace(program, framework=_framework(game, file))
    else:
        command = None if class_name else command_for(file)
        program = replace(program, arguments=command or (file.name, class_name), python=not command)
    return _given(program, game, _placed(origin, folder))


def _framework(game: str, file: Path) -> Framework:
    its_game, framework = next((name, one) for name, one in FRAMEWORKS.items() if one.suffix == file.suffix)
    if its_game != game:
        raise UsageError(f"{file} is taken for a bot of {framework.title}, which plays {its_game} and not {game}")
    return framework


def _parts(bot: str, folder: Path) -> tuple[Path, str, str]:
    """The path, the class and the parameter file in `PATH:Class@FILE`. Either path may have an @ of its own."""
    readings = []
    for cut in [len(bot), *(place for place, letter in enumerate(bot) if place and letter == "@")]:
        named = _WITH_CLASS.fullmatch(bot[:cut])
        readings.append((folder / (named[1] if named else bot[:cut]), named[2] if named else "", bot[cut + 1 :]))
    return max(readings, key=lambda reading: (_exists(reading[0]), reading[0].suffix in SUFFIXES))


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (Path's own raises at a long name)


def _words(command: str, home: Path) -> tuple[str, ...]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise UsageError(f"cmd:{command} cannot be split into words: {str(error).lower()}") from None
    if not words:
        raise UsageError("cmd: needs a command after it, as in 'cmd:node bot.js'")
    if not shutil.which(home / words[0] if "/" in words[0] else words[0]):
        beside = (home / words[0]).is_file()
        hint = "it is not executable" if "/" in words[0] else f"write ./{words[0]} for the file in this folder"
        raise UsageError(f"cmd:{command} cannot be run: {hint if beside else f'there is no program {words[0]}'}")
    return tuple(words)


def _placed(origin: str, folder: Path) -> str:
    return origin if origin in _BUILT_IN or folder == Path() else str(folder / origin)


def _given(program: Program, game: str, origin: str) -> Program:
    if not origin:
        return program
    parameters = Parameters.load(origin)[game].model_dump(mode="json", serialize_as_any=True)
    return replace(program, parameters=parameters, origin=origin)
