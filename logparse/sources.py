"""Each file that was met: what it is, and why it is or is not read."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Literal, TypeAlias

from logparse.files import blocks
from logparse.files.blocks import Block
from logparse.files.decoding import decode, is_text
from logparse.files.unpacking import START_SIZE, Plain
from logparse.registry import Formats

Status: TypeAlias = Literal["read", "duplicate", "skipped", "broken"]

HEAD_SIZE = 1 << 20

# In a folder these are passed over unread: they may quote a log without being one.
_NOT_LOGS = {".md", ".rst", ".html", ".htm", ".py", ".java", ".hs", ".ipynb"}


@dataclass
class Source:
    """`origin` is the file on disk that this is, or was packed in, and `stamp` its size and time when it was read."""

    name: str
    path: PurePath
    origin: str = ""
    stamp: tuple[int, int] = (0, 0)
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


def examine(file: Plain, named: bool, formats: Formats) -> Source:
    """Tell a file's format from its content. A log gets its hash, and one block that holds all of it."""
    source = Source(file.name, file.path)
    if file.data is None:
        return source.set_aside("broken", file.error) if file.error else source.set_aside("skipped", file.skipped)
    if not named and file.path.suffix.lower() in _NOT_LOGS:
        return source.set_aside("skipped", "a document or a program")
    try:
        head = file.start if len(file.start) < START_SIZE else blocks.read_part(file.data, 0, HEAD_SIZE)
        if not is_text(head):
            return source.set_aside("skipped", "not text")
        text = decode(head)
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
    source.blocks = [Block(file.data, 0, source.size, 1)]
    source.companion = found.companion(file.path) if found.companion else None
    source.head = text[:20_000] if source.size > blocks.BLOCK_SIZE else ""
    return source


def set_aside_outgrown(sources: list[Source]) -> None:
    """A stored file gives way to one of its name that starts with it: the log has been moved, and has grown."""
    fresh: dict[str, list[Source]] = {}
    for source in sources:
        if source.blocks:
            fresh.setdefault(source.path.name, []).append(source)
    for stored in (one for one in sources if one.status == "read" and not one.blocks and not _still_there(one)):
        for grown in fresh.get(stored.path.name, ()):
            if grown.size > stored.size and _hash_of_start(grown.blocks[0].data, stored.size) == stored.sha256:
                stored.set_aside("duplicate", f"the start of {grown.name}")


def _still_there(source: Source) -> bool:
    return bool(source.origin) and os.path.exists(source.origin)  # noqa: PTH110


def _hash_of_start(data: Path, size: int) -> str:
    digest = hashlib.sha256()
    with data.open("rb") as stream:
        while more := stream.read(min(HEAD_SIZE, size - stream.tell())):
            digest.update(more)
    return digest.hexdigest()


def set_aside_copies(sources: list[Source]) -> None:
    """Byte-identical files count once. Of a pair of files, both must be: short score files are often alike."""
    paired = any(source.companion for source in sources)
    hashes = {source.path: source.sha256 for source in sources if source.sha256} if paired else {}
    first: dict[tuple[str, str], Source] = {}
    for source in sources:
        if source.status == "read":
            original = first.setdefault(
                (source.sha256, hashes.get(source.companion, "") if source.companion else ""), source
            )
            if original is not source:
                source.set_aside("duplicate", f"the same bytes as {original.name}")
