"""Names for files that tell nothing of the machine, for reports, parameter files and stores."""

import hashlib
import os
from pathlib import PurePath, PureWindowsPath


def label(path: PurePath, argument: PurePath) -> str:
    """The name to publish for a file that was found under a command's `argument`.

    A relative path stays as it was typed. Any other starts at the argument's last part, so `/home/ann/logs` gives
    `logs/a.log`.
    """
    if not leaves_the_folder(str(argument)):
        return str(path)
    return str(PurePath(os.path.basename(os.path.abspath(argument)), path.relative_to(argument)))  # noqa: PTH100, PTH119


def label_of(file: str) -> str:
    """The name to publish for a file that was named by itself."""
    return label(PurePath(file), PurePath(file))


def leaves_the_folder(path: str) -> bool:
    """Whether a path, of any system, is absolute or goes through `..`."""
    either = PureWindowsPath(path)
    return bool(either.root) or ".." in either.parts


def digest(path: str) -> str:
    """A stand-in for an absolute path, by which a store knows the file again."""
    return hashlib.sha256(path.encode(errors="surrogateescape")).hexdigest()[:32]


def masked(path: PurePath) -> PurePath:
    """The path with a digest in place of its folder, unless it has one already."""
    return PurePath(digest(str(path.parent)), path.name) if path.is_absolute() else path
