"""A store's own record of its files, their transcripts and their problems. The event tables are made from these."""

import re
import shutil
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path, PurePath, PureWindowsPath
from tempfile import mkdtemp
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from cardtable.runtime.errors import UsageError
from cardtable.runtime.file_labels import digest, leaves_the_folder, masked
from cardtable.runtime.ownership import sha256_of
from cardtable.runtime.writing import draft_of, install, naming_failures, write_text
from logparse.files.finding import STORE_MANIFEST, TRANSCRIPTS
from logparse.formats.interface import GAME_LOGS
from logparse.pipeline.parts import Part
from logparse.pipeline.problems import Cause, Diagnostic, Diagnostics, Severity
from logparse.pipeline.sources import Source, Status

VERSION = 2

_LONGEST_EXCERPT = 2000


class _Versioned(BaseModel):
    version: int


class _Source(BaseModel):
    name: str
    path: PurePath
    origin: str
    member: str = ""
    superseded: bool = False
    stamp: tuple[int, int]
    status: Status
    reason: str
    format: str
    edition: str
    sha256: str
    size: int
    companion: PurePath | None
    excerpts: dict[int, str]


class _Part(BaseModel):
    game: str
    files: dict[str, Annotated[str, Field(pattern=r"^[0-9a-f]+\.parquet$")]]  # each named by its own hash
    hands: int
    sources: dict[int, int]


class _Manifest(_Versioned):
    written_by: str
    tables: str
    sources: list[_Source]
    parts: list[_Part]
    counts: list[tuple[int, str, int]]
    problems: list[tuple[int, int, Severity, str, int, int | None]]


@dataclass(frozen=True)
class Content:
    """What a store holds.

    `tables` identifies the event tables that lie beside it. `current` says that this version of kibitz wrote it.
    """

    sources: list[Source]
    parts: list[Part]
    diagnostics: Diagnostics
    tables: str
    current: bool = True
    version: int = VERSION


def load(folder: Path) -> Content:
    try:
        text = (folder / STORE_MANIFEST).read_bytes()
        if (found := _Versioned.model_validate_json(text).version) > VERSION:
            raise UsageError(
                f"{folder}: this store is version {found}, and this kibitz reads up to {VERSION}: upgrade kibitz"
            )
        stored = _Manifest.model_validate_json(text)
        parts = [_opened(part, folder / TRANSCRIPTS) for part in stored.parts]
    except (OSError, ValidationError, KeyError) as error:
        cause = (
            f"{error.filename}: {error.strerror}"
            if isinstance(error, OSError)
            else f"{STORE_MANIFEST} is not as written"
        )
        raise UsageError(f"{folder}: the store is damaged ({cause}): parse the logs again into a new folder") from None
    sources = [Source(**dict(one), label=one.name) for one in stored.sources]
    if stored.version == 1:
        _hide_paths(sources)
    diagnostics = Diagnostics([Diagnostic(*row[:3], Cause(*row[3:])) for row in stored.problems])
    diagnostics.counts.update({(source, what): number for source, what, number in stored.counts})
    current = (stored.version, stored.written_by) == (VERSION, version("kibitz"))
    return Content(sources, parts, diagnostics, stored.tables, current, stored.version)


def snapshot(folder: Path, scratch: Path) -> Content:
    """Load a store that another command may be writing to, with its transcripts copied into `scratch`."""
    while True:
        before = _stamp_of(folder)
        try:
            content, copies = load(folder), Path(mkdtemp(dir=scratch))
            return replace(content, parts=[_copied(part, copies) for part in content.parts])
        except (UsageError, FileNotFoundError):
            if _stamp_of(folder) == before:
                raise


def save(folder: Path, content: Content) -> None:
    """Write a store's transcripts and then its manifest, in one step, so that it is always the old store or the new."""
    parts = [_saved(part, folder / TRANSCRIPTS) for part in content.parts]
    stored = _Manifest(
        version=VERSION,
        written_by=version("kibitz"),
        tables=content.tables,
        sources=list(map(_described, content.sources)),
        parts=parts,
        counts=[(*key, number) for key, number in content.diagnostics.counts.items()],
        problems=[(one.source, one.line, one.severity, *one.cause[:3]) for one in content.diagnostics.described],
    )
    write_text(folder / STORE_MANIFEST, stored.model_dump_json(), is_ours=lambda _: True)
    wanted = {name for part in parts for name in part.files.values()}
    for file in (folder / TRANSCRIPTS).glob("*.parquet"):
        if file.name not in wanted and file.is_file() and file.name == _name_of(file):
            file.unlink()


def _copied(part: Part, folder: Path) -> Part:
    files = {name: shutil.copyfile(file, folder / file.name) for name, file in part.files.items()}
    return replace(part, files=files)


def _stamp_of(folder: Path) -> tuple[int, int]:
    status = (folder / STORE_MANIFEST).stat()
    return status.st_ino, status.st_mtime_ns


def _hide_paths(sources: list[Source]) -> None:
    """Upgrade the sources of a version 1 store, which recorded absolute paths."""
    for source in sources:
        file = PureWindowsPath(source.origin or source.name).name
        source.member = re.split(rf"(?:^|[/\\]){re.escape(file)}(?=/|$)", source.name)[-1] if source.origin else ""
        source.label = file + source.member if leaves_the_folder(source.name) else source.name
        source.origin = source.origin and digest(source.origin)
        source.path = _masked_anywhere(source.path)
        source.companion = source.companion and _masked_anywhere(source.companion)
    labels = {source.name: source.label for source in sources}
    for source in sources:
        if copy := re.fullmatch(r"(?s)(the same bytes as |the start of )(.*)", source.reason):
            source.reason = copy[1] + labels.get(copy[2], PureWindowsPath(copy[2]).name)


def _masked_anywhere(path: PurePath) -> PurePath:
    """Mask a path that may have been written on another system."""
    return masked(path if path.is_absolute() else PureWindowsPath(path))


def _described(source: Source) -> _Source:
    facts = {name: getattr(source, name) for name in _Source.model_fields}
    excerpts = {line: text[:_LONGEST_EXCERPT] for line, text in source.excerpts.items()}
    paths = {"path": masked(source.path), "companion": source.companion and masked(source.companion)}
    return _Source.model_validate(facts | paths | {"name": source.label, "excerpts": excerpts})


def _name_of(file: Path) -> str:
    return f"{sha256_of(file)[:32]}.parquet"


def _opened(part: _Part, folder: Path) -> Part:
    files = {name: folder / part.files[name] for name in GAME_LOGS[part.game].stored_frames if name in part.files}
    for file in files.values():
        if _name_of(file) != file.name:
            raise OSError(0, "it has been changed", file.name)
    return Part(part.game, files, part.hands, part.sources)


def _saved(part: Part, folder: Path) -> _Part:
    if not part.has_dead_rows and all(file.parent == folder for file in part.files.values()):
        files = {name: file.name for name, file in part.files.items()}
        return _Part(game=part.game, files=files, hands=part.hands, sources=dict(part.sources))
    transcript, files = part.load(), {}
    for name, rows in transcript.items():
        draft = draft_of(folder / name)
        try:
            with naming_failures(folder):
                rows.write_parquet(draft)
            files[name] = _name_of(draft)
            install(draft, folder / files[name])
        finally:
            draft.unlink(missing_ok=True)
    sources = {number: number for number in part.sources.values()}
    return _Part(game=part.game, files=files, hands=len(transcript["hands"]), sources=sources)
