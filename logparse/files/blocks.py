"""Long logs cut into blocks that can be read apart."""

import io
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardtable.runtime.documents import NARROW_ENCODINGS
from logparse.grammar.text import decode, encoding_of

BLOCK_SIZE = 4 << 20
LONGEST_LINE = 100_000  # characters

_WINDOW = 1 << 18
_LONE_RETURN = re.compile(rb"\r(?!\r?\n)")


@dataclass(frozen=True)
class Block:
    """A range of a file's bytes that can be parsed by itself."""

    data: Path
    start: int
    size: int
    first_line: int
    encoding: str | None = None  # if it is known already

    def text(self) -> str:
        data = read_part(self.data, self.start, self.size)
        return decode(data, self.encoding or encoding_of(data))


def read_part(file: Path, start: int, size: int) -> bytes:
    """Read a range of a file. It makes no file object, which takes longer than a small file does to read."""
    descriptor, parts = os.open(file, os.O_RDONLY | getattr(os, "O_BINARY", 0)), []
    try:
        if start:
            os.lseek(descriptor, start, os.SEEK_SET)
        while size and (part := os.read(descriptor, size)):
            parts.append(part)
            size -= len(part)
    finally:
        os.close(descriptor)
    return b"".join(parts)


def blocks_of(whole: Block, cuts: Sequence[re.Pattern[bytes]], spare: Path) -> Iterator[Block]:
    """Cut a long log into blocks, each ending where the first of `cuts` that is found ends.

    `spare` is a name for a scratch file.
    """
    if whole.size <= BLOCK_SIZE or not cuts:
        yield whole
        return
    data = _with_plain_lines(whole.data, spare)
    start, line, length, lines = 0, 1, 0, 0
    with data.open("rb") as stream:
        while chunk := stream.read(BLOCK_SIZE) + stream.readline(LONGEST_LINE):
            found = (cut.search(chunk, max(len(chunk) - _WINDOW, 0)) for cut in cuts)
            end = next((match.end() for match in found if match), None) if len(chunk) >= BLOCK_SIZE else None
            taken = chunk[:end]
            length, lines = length + len(taken), lines + _count_lines(taken)
            if end is not None:
                yield Block(data, start, length, line)
                start, line, length, lines = start + length, line + lines, 0, 0
                stream.seek(start)
    if length:
        yield Block(data, start, length, line)


def without_long_lines(text: str) -> tuple[str, list[int]]:
    """The text with each line over the limit emptied, and those lines' numbers from 0."""
    kept, numbers, copied, position, lines = [], [], 0, 0, 0
    while position + LONGEST_LINE < len(text):
        end = text.rfind("\n", position, position + LONGEST_LINE + 1)
        if end < 0:
            end = text.find("\n", position) % (len(text) + 1)
            kept.append(text[copied:position])
            lines += kept[-1].count("\n")
            numbers.append(lines)
            copied = end
        position = end + 1
    return "".join([*kept, text[copied:]]), numbers


def excerpts(blocks: Sequence[Block], lines: set[int]) -> Iterator[tuple[int, str]]:
    """The text of the given lines."""
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        inside = [line for line in lines if block.first_line <= line and (not following or line < following.first_line)]
        texts = block.text().split("\n") if inside else []
        yield from ((line, texts[line - block.first_line]) for line in inside if line - block.first_line < len(texts))


def _count_lines(data: bytes) -> int:
    return data.count(b"\n") + (len(_LONE_RETURN.findall(data)) if b"\r" in data else 0)


def _with_plain_lines(data: Path, spare: Path) -> Path:
    """The file, or a copy of it in which a line ends with the byte LF."""
    with data.open("rb") as stream:
        head = stream.read(_WINDOW)
        encoding = None if (found := encoding_of(head)) in NARROW_ENCODINGS else found
        if not encoding and b"\n" in head:
            return data
        stream.seek(0)
        # Latin-1 carries any bytes through unchanged.
        with io.TextIOWrapper(stream, encoding or "latin-1", "replace") as text, spare.open("wb") as out:
            while chunk := text.read(BLOCK_SIZE):
                out.write(chunk.encode("utf-8" if encoding else "latin-1"))
    return spare
