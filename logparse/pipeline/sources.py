"""Each file that was met: what it is, and why it is or is not read."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal, TypeAlias

from logparse.files import blocks
from logparse.files.blocks import Block
from logparse.files.finding import is_document
from logparse.files.unpacking import START_SIZE, Plain
from logparse.formats.registry import Formats
from logparse.grammar.text import decode, encoding_of
from logparse.pipeline import names

Status: TypeAlias = Literal["read", "duplicate", "skipped", "broken"]
Stamp: TypeAlias = tuple[int, int]  # a file's size, and its time in nanoseconds

HEAD_SIZE = 1 << 20


@dataclass
class Source:
    """A file that was met, on disk, in an archive or in a store."""

    name: str  # as the user reached it
    path: PurePath  # names its players; in a store, with its folder masked
    label: str = ""  # the name to publish
    origin: str = ""  # a digest of the path of the file on disk that this is, or was packed in
    member: str = ""  # what its name adds to that file's
    stamp: Stamp = (0, 0)  # of that file, when it was read
    superseded: bool = False  # the file has changed since a store took this from it
    just_superseded: bool = False  # and that is news
    status: Status = "read"
    reason: str = ""
    format: str = ""
    edition: str = ""
    sha256: str = ""
    size: int = 0
    companion: PurePath | None = None
    head: str = field(default="", repr=False)
    blocks: list[Block] = field(default_factory=list, repr=False)
    excerpts: dict[int, str] = field(default_factory=dict, repr=False)  # stand in for the blocks in a store

    def set_aside(self, status: Status, reason: str) -> "Source":
        self.status, self.reason = status, reason
        return self

    @property
    def is_named_as_a_copy(self) -> bool:
        return names.stem(self.path) != names.composed(self.path.stem)

    def companions_among(self, sources: Iterable["Source"]) -> list["Source"]:
        """The other file of a pair, as it was when this one was read."""
        state = self.companion, self.superseded, self.just_superseded
        return [one for one in sources if (one.path, one.superseded, one.just_superseded) == state] if state[0] else []


def examine(file: Plain, named: bool, formats: Formats) -> Source:
    """Tell a file's format from its content. A log gets its hash, and one block that holds all of it."""
    source = Source(file.name, file.path)
    if file.data is None:
        return source.set_aside("broken", file.error) if file.error else source.set_aside("skipped", file.skipped)
    if not named and is_document(file.path):
        return source.set_aside("skipped", "a document or a program")
    try:
        head = file.start if len(file.start) < START_SIZE else blocks.read_part(file.data, 0, HEAD_SIZE)
        if not (encoding := encoding_of(head)):
            return source.set_aside("skipped", "not text")
        text = decode(head, encoding)
        found = formats.detect(text)
        if found is None:
            unknown = "; ".join(["text in no known format", *formats.objections(text)])
            return source.set_aside("skipped", unknown if text.strip() else "empty")
        digest, source.size, more = hashlib.sha256(head), len(head), head
        while len(more) == HEAD_SIZE:
            digest.update(more := blocks.read_part(file.data, source.size, HEAD_SIZE))
            source.size += len(more)
    except OSError as error:
        return source.set_aside("broken", f"the file cannot be read: {error.strerror}")
    source.format, source.edition, source.sha256 = found.name, found.edition, digest.hexdigest()
    source.blocks = [Block(file.data, 0, source.size, 1, encoding if source.size == len(head) else None)]
    if found.companion:  # the two files of a pair may have their extensions in different letter case
        source.path = file.path.with_suffix(file.path.suffix.lower())
        source.companion = found.companion(source.path)
    source.head = text[:20_000] if source.size > blocks.BLOCK_SIZE else ""
    return source
