"""A bot that was handed in as a zip file."""

import hashlib
import zipfile
import zlib
from pathlib import Path

from cardtable.runtime.errors import UsageError
from cardtable.runtime.user_cache import made_once

MOST_MB, MOST_FILES = 500, 20_000


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpacked(archive: Path) -> Path:
    """The cache's folder that holds the archive's files."""
    with archive.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:20]
    return made_once(f"bots/{digest}", lambda folder: _unpack(archive, folder / "files")) / "files"


def _unpack(archive: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as files:
            members = files.infolist()
            if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_MB << 20:
                raise UsageError(f"{archive} unpacks to more than {MOST_MB} MB or {MOST_FILES:,} files, the limits")
            for member in members:
                path = Path(files.extract(member, folder))  # which keeps every name inside the folder
                path.chmod(path.stat().st_mode | member.external_attr >> 16 & 0o100)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UsageError(f"{archive} cannot be unpacked: {error}") from None
