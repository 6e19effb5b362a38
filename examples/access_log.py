"""A web server's access log, in the common or the combined format.

kibitz sql "select path, sum(size) from request group by 1" examples/access.log --grammar examples/access_log.py
"""

from datetime import datetime
from typing import NamedTuple

from logparse.grammar import Grammar, chars_except, integer, literal, one_of, quoted, record, timestamp


class Request(NamedTuple):
    host: str
    user: str
    time: datetime
    method: str
    path: str
    status: int
    size: int | None
    referrer: str | None = None
    agent: str | None = None


WORD = chars_except(' "', "a word")
COMMON = '{host} {_identity} {user} [{time}] "{method} {path} {_protocol}" {status} {size}'
FIELDS: dict[str, Grammar[object]] = {
    "host": WORD.label("a host"),
    "_identity": WORD,
    "user": WORD,
    "time": timestamp("%d/%b/%Y:%H:%M:%S %z"),
    "method": one_of(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"], "a method such as GET"),
    "path": WORD.label("a path"),
    "_protocol": WORD,
    "status": integer("a status such as 200", most_digits=3),
    "size": (integer(most_digits=18) | literal("-")).label("a size in bytes"),
}
COMBINED_LINE = record(Request, COMMON + " {referrer} {agent}", **FIELDS, referrer=quoted(), agent=quoted())
COMMON_LINE = record(Request, COMMON, **FIELDS)
