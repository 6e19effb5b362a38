"""Telling a file that is as kibitz wrote it from one that the user wrote or edited, by a checksum.

A file that stands alone carries its own. A folder of files has a hidden record of them.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cardtable.runtime import writing
from cardtable.runtime.writing import PRIVATE, IsOurs

BLANK_CHECKSUM = "kibitz-sha256:" + "0" * 64
RECORD = f"{PRIVATE}written"

_CHECKSUM = re.compile(rb"kibitz-sha256:([0-9a-f]{64})")


def with_checksum(text: str) -> str:
    """The text, with its own checksum in place of its first `BLANK_CHECKSUM`."""
    return text.replace(BLANK_CHECKSUM, f"kibitz-sha256:{hashlib.sha256(text.encode()).hexdigest()}", 1)


def matches_checksum(path: Path) -> bool:
    """Whether the file is just as `with_checksum` made it."""
    content = path.read_bytes()
    stated, blanked = _CHECKSUM.search(content), _CHECKSUM.sub(BLANK_CHECKSUM.encode(), content, 1)
    return stated is not None and stated[1].decode() == hashlib.sha256(blanked).hexdigest()


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class OutputFolder:
    """A folder that kibitz writes again and again, and in which the user may keep other files.

    A file enters the record before it takes its name, so that it is known for ours whenever the command is killed.
    """

    def __init__(self, folder: Path, also_ours: IsOurs = lambda _: False) -> None:
        self._folder, self._record, self._also_ours = folder, folder / RECORD, also_ours
        self._checksums: dict[str, set[str]] = defaultdict(set)
        self._written: dict[str, str] = {}
        for line in self._record.read_bytes().splitlines() if self._record.is_file() else ():
            with suppress(ValueError, TypeError):  # a kill may cut a line short
                name, checksum = json.loads(line)
                if not Path(name).anchor and ".." not in Path(name).parts:
                    self._checksums[name].add(checksum)

    def is_ours(self, path: Path) -> bool:
        known = self._checksums.get(self._name(path))
        return (known is not None and sha256_of(path) in known) or self._also_ours(path)

    def has_written(self, path: Path) -> bool:
        """Whether kibitz has written a file of this name, which may since have been edited."""
        return self._name(path) in self._checksums

    @contextmanager
    def replacing(self, path: Path) -> Iterator[Path]:
        """A draft to write, which becomes `path` if the block ends well."""
        with writing.replacing(path, self.is_ours) as draft:
            yield draft
            name, checksum = self._name(path), sha256_of(draft)
            self._written[name] = checksum
            if checksum not in self._checksums[name]:
                self._checksums[name].add(checksum)
                with self._record.open("a", encoding="utf-8") as record:
                    record.write(_line(name, checksum))

    def write_text(self, path: Path, text: str) -> None:
        """Write UTF-8 text to `path`, unless the record shows that it is there already."""
        name, content = self._name(path), text.encode()
        checksum = hashlib.sha256(content).hexdigest()
        if checksum in self._checksums.get(name, ()) and path.is_file() and path.read_bytes() == content:
            self._written[name] = checksum
            return
        with self.replacing(path) as draft:
            draft.write_bytes(content)

    def remove_the_rest(self) -> None:
        """Remove the files that earlier commands wrote and this one did not, and the folders that they leave empty."""
        for path in (self._folder / name for name in self._checksums.keys() - self._written.keys()):
            writing.remove(path, self.is_ours)
            with suppress(OSError):
                path.parent.rmdir()
        writing.write_text(self._record, "".join(_line(*entry) for entry in self._written.items()), lambda _: True)

    def _name(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix()


def _line(name: str, checksum: str) -> str:
    return f"\n{json.dumps([name, checksum])}"
