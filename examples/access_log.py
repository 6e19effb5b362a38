"""A web server's access log, in the common log format: `python examples/access_log.py examples/access.log`."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import polars as pl

from logparse.grammar import Failed, Lines, Records, chars_except, integer, literal, one_of, record

STAMP = "%d/%b/%Y:%H:%M:%S %z"


class Request(NamedTuple):
    host: str
    time: str
    method: str
    path: str
    status: int
    size: int | None


WORD = chars_except(' "', "a word")
REQUEST = record(
    Request,
    '{host} {_identity} {_user} [{time}] "{method} {path} {_protocol}" {status} {size}',
    host=WORD.label("a host"),
    _identity=WORD,
    _user=WORD,
    time=chars_except("]", "a time"),
    method=one_of(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"], "a method such as GET"),
    path=WORD.label("a path"),
    _protocol=WORD,
    status=integer("a status such as 200", most_digits=3),
    size=(integer() | literal("-")).label("a size in bytes"),
)


def follow(log: Path) -> None:
    """One request at a time, in constant memory, with a compiler's message for each bad line."""
    with log.open(encoding="utf-8") as lines:
        for outcome in Records(REQUEST).read(lines):
            if isinstance(outcome, Failed):
                print(outcome)
            elif outcome.value.status >= 500:
                time = datetime.strptime(outcome.value.time, STAMP).astimezone(UTC)
                print(f"{outcome.value.path} failed at {time:%H:%M} UTC")


def bytes_by_path(log: Path) -> pl.DataFrame:
    """The same grammar, compiled to polars expressions that read all the lines at once."""
    lines = pl.DataFrame({"text": log.read_text(encoding="utf-8").splitlines()})
    requests = Lines(REQUEST).read(lines)[Request]
    return requests.group_by("path").agg(pl.col("size").sum()).sort("path")


if __name__ == "__main__":
    follow(Path(sys.argv[1]))
    for path, size in bytes_by_path(Path(sys.argv[1])).rows():
        print(f"{size:>6} {path}")
