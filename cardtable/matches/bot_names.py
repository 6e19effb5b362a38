"""The names that bots go by. They are written in logs and published, so they hold no absolute path."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from cardtable.matches.programs.finding import SUFFIXES
from cardtable.players.entrants import distinct

_NAMED = re.compile(r"([^:@=]+)=(.+)", re.DOTALL)
_ROOT = r"""(?:^|(?<=[@=\s'"])|(?<=^cmd:))(?:[A-Za-z]:)?[/\\]+"""
_END_OF_FILE = rf"""(?:{"|".join(map(re.escape, SUFFIXES))})[@:\s'"]"""
_FOLDER = rf"""(?:(?!{_END_OF_FILE})[^/\\])*[^/\\@=\s'"][/\\]+(?=[^/\\@:\s'"])"""
_FOLDERS = re.compile(rf"{_ROOT}((?:{_FOLDER})*)")
_NUMBERED = re.compile(r"(.*?)(#\d+)?", re.DOTALL)


def name_and_bot(text: str) -> tuple[str, str]:
    """Split `NAME=BOT`. A bare `BOT` is its own name."""
    named = None if os.path.exists(text) else _NAMED.fullmatch(text)  # noqa: PTH110 (Path's own raises at a long name)
    return (named[1], named[2]) if named else (text, text)


def named_bots(texts: Iterable[str]) -> dict[str, str]:
    """The bots by their names, from `BOT` and `NAME=BOT`."""
    named = list(map(name_and_bot, texts))
    return dict(zip(public_names([name for name, _ in named]), (bot for _, bot in named), strict=True))


def public_names(names: list[str]) -> list[str]:
    """The names, with only as much of each absolute path as tells them apart. One that is given twice is numbered."""
    choices = {name: list(shortenings(name)) for name in names}
    uses = Counter(short for its in choices.values() for short in its)
    return distinct([next((short for short in choices[name] if uses[short] == 1), name) for name in names])


def shortenings(name: str) -> Iterator[str]:
    """The name with no folder in its absolute paths, then with their last one, and so on until it is whole."""
    kept, last = 0, None

    def last_folders(path: re.Match[str]) -> str:
        folders = re.findall(r"[^/\\]+[/\\]+", path[1])
        return "".join(folders[max(len(folders) - kept, 0) :])

    while (short := _FOLDERS.sub(last_folders, name)) not in (last, name):
        yield (last := short)
        kept += 1
    yield name


def other_names(name: str, bot: str) -> list[str]:
    """The names that a bot might have had beside other bots, if `name` comes from its path. Otherwise only `name`."""
    found = _NUMBERED.fullmatch(name)
    assert found
    names = [short + (found[2] or "") for short in shortenings(bot)]
    return names if name in names else [name]
