"""A system log, with the traditional time or the one that newer systems write.

An indented line goes with the one above.

kibitz report examples/system.log --grammar examples/system_log.py -o system.html
"""

from datetime import datetime
from typing import NamedTuple

from logparse.grammar import REST_OF_RECORD, Grammar, Records, chars_except, integer, record, timestamp


class Message(NamedTuple):
    time: datetime
    host: str
    program: str
    pid: int | None
    text: str


def message(time: Grammar[datetime]) -> Grammar[Message]:
    return record(
        Message,
        "{time} {host} {program}{pid}: {text}",
        time=time,
        host=chars_except(" ", "a host"),
        program=chars_except("[:", "a program's name"),
        pid=("[" >> integer("a process id", most_digits=10) << "]").optional(),
        text=REST_OF_RECORD,
    )


TRADITIONAL = message(timestamp("%b %d %H:%M:%S", zone="UTC", year="latest"))
PRECISE = message(timestamp("%Y-%m-%dT%H:%M:%S.%f%z"))
MESSAGES = Records(TRADITIONAL | PRECISE, start=r"\S")
