"""A store's own record of its files, their transcripts and their problems. The event tables are made from these."""

import hashlib
import secrets
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path, PurePath
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from cardtable.games.errors import UsageError
from logparse.files.finding import STORE_MANIFEST, TRANSCRIPTS
from logparse.files.writing import replacing, write_text
from logparse.parts import Part
from logparse.problems import Cause, Finding, Findings, Severity
from logparse.registry import GAME_LOGS
from logparse.sources import Source, Status

VERSION = 1

_LONGEST_EXCERPT = 2000


class _Versioned(BaseModel):
    version: int


class _Source(BaseModel):
    name: str
    path: PurePath
    origin: str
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
    """`tables` identifies the event tables that lie beside it. `current` says that this version of kibitz wrote it."""

    sources: list[Source]
    parts: list[Part]
    findings: Findings
    tables: str
    current: bool = True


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
    sources = [Source(**dict(one)) for one in stored.sources]
    findings = Findings([Finding(*row[:3], Cause(*row[3:])) for row in stored.problems])
    findings.counts.update({(source, what): number for source, what, number in stored.counts})
    return Content(sources, parts, findings, stored.tables, stored.written_by == version("kibitz"))


def save(folder: Path, content: Content) -> None:
    """The manifest is replaced last, and in one step, so a store is always the old one or the new one."""
    parts = [_saved(part, folder / TRANSCRIPTS) for part in content.parts]
    stored = _Manifest(
        version=VERSION,
        written_by=version("kibitz"),
        tables=content.tables,
        sources=list(map(_described, content.sources)),
        parts=parts,
        counts=[(*key, number) for key, number in content.findings.counts.items()],
        problems=[(one.source, one.line, one.severity, *one.cause) for one in content.findings.described],
    )
    write_text(folder / STORE_MANIFEST, stored.model_dump_json())
    wanted = {name for part in parts for name in part.files.values()}
    for file in (folder / TRANSCRIPTS).glob("*"):
        if file.name not in wanted and (file.suffix == ".parquet" or file.name.startswith(".kibitz-draft")):
            file.unlink()


def _described(source: Source) -> _Source:
    facts = {name: getattr(source, name) for name in _Source.model_fields}
    excerpts = {line: text[:_LONGEST_EXCERPT] for line, text in source.excerpts.items()}
    return _Source.model_validate(facts | {"excerpts": excerpts})


def _name_of(file: Path) -> str:
    with file.open("rb") as stream:
        return f"{hashlib.file_digest(stream, 'sha256').hexdigest()[:32]}.parquet"


def _opened(part: _Part, folder: Path) -> Part:
    files = {name: folder / part.files[name] for name in GAME_LOGS[part.game].stored_frames}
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
        with replacing(unnamed := folder / f".kibitz-draft-{secrets.token_hex(6)}") as draft:
            rows.write_parquet(draft)
        files[name] = unnamed.replace(folder / _name_of(unnamed)).name
    sources = {number: number for number in part.sources.values()}
    return _Part(game=part.game, files=files, hands=len(transcript["hands"]), sources=sources)
