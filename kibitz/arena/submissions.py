"""A folder in which each file or folder is what one entrant handed in."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from cardtable.matches.programs.archives import is_zip
from cardtable.matches.programs.finding import KINDS, bot_in, is_clutter, is_helper, is_runnable
from cardtable.runtime.errors import UsageError


class Submissions(NamedTuple):
    """The bots in a folder of submissions, and the reason that each other file or folder is left out."""

    bots: dict[str, str]
    left_out: dict[str, str]

    @classmethod
    def of(cls, folder: Path, home: Path = Path()) -> "Submissions":
        """Look through `folder`, which is taken from `home`, as the bots then are."""
        if not (home / folder).is_dir():
            raise UsageError(f"{home / folder}: there is no such folder")
        paths = sorted(path for path in (home / folder).iterdir() if not is_clutter(path.name))
        objections = {path: _objection(path) for path in paths}
        uses = Counter(_name(path) for path in paths if not objections[path])
        found = cls({}, {})
        for path, objection in objections.items():
            name = _name(path, whole=uses[_name(path)] > (not objection))
            if objection:
                found.left_out[name] = objection
            else:
                found.bots[name] = f"{folder}/{path.name}"
        return found

    def besides(self, listed: Mapping[str, str]) -> "Submissions":
        """These after the `listed` entrants, each of which replaces any submission of its name."""
        bots, left_out = ({name: one for name, one in some.items() if name not in listed} for some in self)
        return Submissions({**listed, **bots}, left_out)


def _name(path: Path, whole: bool = False) -> str:
    """An entrant's name from a path, with accents composed and unprintable characters dropped."""
    name = unicodedata.normalize("NFC", path.name if whole or path.is_dir() else path.stem)
    return " ".join("".join(char if char.isprintable() else " " for char in name).split()) or "?"


def _objection(path: Path) -> str | None:
    try:
        str(path).encode()
        if path.is_dir() or is_zip(path):
            bot_in(path)
        elif path.suffix.lower() in (".gz", ".tgz", ".tar", ".7z", ".rar"):
            return f"{path} is an archive, but no zip file: unpack it into a folder"
        elif not (path.is_file() and is_runnable(path)):
            return f"{path} is not {KINDS}"
        elif is_helper(path):
            return f"{path} defines no {'makeBid' if path.suffix == '.hs' else 'class'}"
    except UnicodeEncodeError:
        return f"the name of {str(path)!a} is not UTF-8: rename it"
    except UsageError as error:
        return str(error)
    except OSError as error:
        return f"{error.filename}: {error.strerror}"
    return None
