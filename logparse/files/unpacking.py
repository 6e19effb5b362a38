"""Compressed files and archives, copied out to a scratch folder within limits."""

import bz2
import csv
import gzip
import io
import lzma
import shutil
import sys
import tarfile
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any, TypeAlias

from cardtable.runtime.scratch import no_room
from logparse.files.blocks import read_part
from logparse.files.finding import STDIN, Found

DEEPEST_NESTING = 4  # a .tar.gz is two layers
MOST_EXPANSION = 200  # times the packed size; real logs reach about 20
ALWAYS_ALLOWED = 64 << 20  # bytes
MOST_MEMBERS = 200_000

START_SIZE = 1 << 13

_TOO_LARGE = f"it unpacks to more than {MOST_EXPANSION} times its size, which is the limit"

_Opener: TypeAlias = Callable[[], Any]

_STREAMS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_SUFFIXES = {".gz": "", ".bz2": "", ".xz": "", ".tgz": ".tar", ".tbz2": ".tar", ".txz": ".tar"}
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    tarfile.TarError,
)


@dataclass(frozen=True)
class Plain:
    """A file that is not packed. `name` is for messages, `path` for naming players, and `data` holds its bytes.

    `start` is the first `START_SIZE` of them.
    """

    name: str
    path: PurePath
    data: Path | None
    skipped: str = ""
    error: str = ""
    start: bytes = b""


class LimitError(Exception):
    pass


class Unpacker:
    def __init__(self, scratch: Path) -> None:
        self._names = (scratch / f"unpacked-{number}" for number in count())
        self._room = self._members = 0

    def unpack(self, found: Found) -> list[Plain]:
        """The plain files in `found`: itself, if it is not packed."""
        whole = Plain(printable(str(found.path)), PurePath(printable(found.absolute)), found.path)
        try:
            if str(found.path) == STDIN:
                whole = Plain("(stdin)", whole.path.with_name("stdin"), self._spool(sys.stdin.buffer))
            elif not found.is_file:
                with found.path.open("rb") as pipe:
                    whole = replace(whole, data=self._spool(pipe))
            assert whole.data
            status = found.status if found.status and whole.data is found.path else whole.data.stat()
            self._room, self._members = max(ALWAYS_ALLOWED, MOST_EXPANSION * status.st_size), 0
            return list(self._open(whole, whole.data, 0))
        except OSError as error:
            _raise_if_full(error)
            return [replace(whole, data=None, error=f"the file cannot be read: {error.strerror}")]
        except LimitError as error:
            return [replace(whole, data=None, error=str(error))]

    def _spool(self, stream: IO[bytes]) -> Path:
        with (copy := next(self._names)).open("wb") as out:
            shutil.copyfileobj(stream, out)
        return copy

    def _open(self, file: Plain, data: Path, depth: int) -> Iterator[Plain]:
        head = read_part(data, 0, START_SIZE)
        opener = next((opener for magic, opener in _STREAMS.items() if head.startswith(magic)), None)
        members = _zip_members if head.startswith(b"PK\3\4") else _tar_members if head[257:262] == b"ustar" else None
        if not opener and not members:
            yield Plain(file.name, file.path, file.data, file.skipped, file.error, head)
            return
        if depth == DEEPEST_NESTING:
            raise LimitError(f"it is packed in more than {DEEPEST_NESTING} layers, which is the limit")
        try:
            if opener:
                suffix = _SUFFIXES.get(file.path.suffix.lower())
                path = file.path if suffix is None else file.path.with_name(file.path.stem + suffix)
                with opener(data) as stream:
                    yield from self._copy_out(replace(file, path=path), stream, depth)
            elif members:
                for name, open_member in members(data):
                    yield from self._member(file, name, open_member, depth)
        except _DAMAGE as error:
            _raise_if_full(error)
            yield replace(file, data=None, error=f"the archive cannot be unpacked: {error}")

    def _member(self, archive: Plain, name: str, open_member: _Opener | None, depth: int) -> Iterator[Plain]:
        self._members += 1
        if self._members > MOST_MEMBERS:
            raise LimitError(f"it holds more than {MOST_MEMBERS:,} files, which is the limit")
        # The name is only ever a label: nothing is written under it.
        parts = [part for part in PurePosixPath(printable(name)).parts if part not in ("/", "..")]
        path = archive.path.with_suffix("").joinpath(*parts) if parts else archive.path.with_suffix(".csv")
        member = Plain("/".join([archive.name, *parts]), path, None)
        if open_member is None:
            yield replace(
                archive, data=None, skipped="a document that is not .xlsx: save it as that, as CSV or as text"
            )
        elif any(part.startswith((".", "__MACOSX")) for part in parts):
            yield replace(member, skipped="hidden")
        else:
            try:
                stream = open_member()
            except _DAMAGE as error:
                cause = "it needs a password" if "password" in str(error) else error
                yield replace(member, error=f"this file cannot be unpacked: {cause}")
                return
            with stream:
                yield from self._copy_out(member, stream, depth)

    def _copy_out(self, file: Plain, stream: Any, depth: int) -> Iterator[Plain]:
        copy, damage = next(self._names), None
        with copy.open("wb") as out:
            try:
                while block := stream.read1(1 << 20):
                    self._room -= out.write(block)
                    if self._room < 0:
                        raise LimitError(_TOO_LARGE)
            except _DAMAGE as error:
                _raise_if_full(error)
                damage = replace(
                    file, data=None, error=f"the packed data is damaged, and was read up to there: {error}"
                )
        if damage:
            yield damage
        if not damage or copy.stat().st_size:
            yield from self._open(replace(file, data=copy), copy, depth + 1)


def _raise_if_full(error: Exception) -> None:
    """Raise the error if the disk is full. That is no fault of the log's, and to go on would lose its hands."""
    if no_room(error):
        raise error


def printable(name: str) -> str:
    """A file name that is not valid Unicode, as text that can be stored and shown."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def _zip_members(data: Path) -> Iterator[tuple[str, _Opener | None]]:
    with zipfile.ZipFile(data) as archive:
        if "xl/workbook.xml" in archive.namelist():
            yield from _sheets(data, sum(member.file_size for member in archive.infolist()))
            return
        if {"[Content_Types].xml", "META-INF/manifest.xml"} & set(archive.namelist()):
            yield "", None
            return
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir():
                yield member.filename, partial(archive.open, member)


def _sheets(data: Path, unpacked_size: int) -> Iterator[tuple[str, _Opener]]:
    """A workbook's sheets as CSV. The only one has no name, so that it goes by the workbook's."""
    import openpyxl

    if unpacked_size > (room := max(ALWAYS_ALLOWED, MOST_EXPANSION * data.stat().st_size)):
        raise LimitError(_TOO_LARGE)
    with data.open("rb") as file, warnings.catch_warnings(action="ignore"):  # of styles and other parts not read
        try:
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
            for sheet in sheets:
                writer = csv.writer(text := io.StringIO())
                sheet.reset_dimensions()  # which some programs state wrongly
                for row in sheet.iter_rows(values_only=True):
                    if (room := room - writer.writerow(row)) < 0:
                        raise LimitError(_TOO_LARGE)
                yield sheet.title * (len(sheets) > 1), partial(io.BytesIO, text.getvalue().encode())
        except (KeyError, TypeError, SyntaxError) as error:
            raise ValueError(f"the workbook is damaged: {error}") from None


def _tar_members(data: Path) -> Iterator[tuple[str, _Opener | None]]:
    with tarfile.open(data, "r:") as archive:
        for member in archive:
            if member.isfile():
                yield member.name, partial(archive.extractfile, member)
