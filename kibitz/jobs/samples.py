"""The sample logs and the example programs that come with kibitz."""

from pathlib import Path

from cardtable.runtime.errors import UsageError
from cardtable.runtime.writing import replacing

LOGS, EXAMPLES = "sample_logs", "examples"


def folder_of(kind: str) -> Path:
    """The folder of the samples: inside the package in a wheel, and beside it in a clone."""
    package = Path(__file__).parents[1]
    return package / kind if (package / kind).is_dir() else package.parent / kind


def write_out(kind: str, folder: Path) -> int:
    """Copy all the samples, or none if that would replace a file that differs. Gives the number of files."""
    source = folder_of(kind)
    files = [path for path in sorted(source.rglob("*")) if path.is_file() and "__pycache__" not in path.parts]
    contents = {folder / path.relative_to(source): path.read_bytes() for path in files}
    for path, content in contents.items():
        if path.exists() and (not path.is_file() or path.read_bytes() != content):
            raise UsageError(f"{path} is there already, and differs from ours: name another folder with -o")
    for path, content in contents.items():
        if not path.exists():
            with replacing(path) as draft:
                draft.write_bytes(content)
    return len(contents)
