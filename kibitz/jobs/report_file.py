"""Writing a report. It replaces only an earlier report that nobody has edited."""

from pathlib import Path

from cardtable.runtime.errors import UsageError
from cardtable.runtime.ownership import BLANK_CHECKSUM, matches_checksum, with_checksum
from cardtable.runtime.writing import holds_something, write_text

_REPORT_TITLE = b"<title>kibitz report</title>"
_TITLE_WITHIN = 4096  # bytes


def check_report(path: Path) -> None:
    """Raise if `path` holds anything but a report."""
    if holds_something(path):
        with path.open("rb") as file:
            if _REPORT_TITLE not in file.read(_TITLE_WITHIN):
                raise UsageError(f"{path} is not a kibitz report, and would be written over: choose another output")


def write_report(path: Path, page: str) -> None:
    check_report(path)
    sealed = with_checksum(page.replace("\n", f"\n<!-- {BLANK_CHECKSUM} -->\n", 1))
    write_text(path, sealed, is_ours=matches_checksum)
