"""Grammars for the seven real system logs, with each time as its text."""

from logparse.grammar import ANYTHING, REST, SPACES, chars_except, integer, literal, record, timestamp, until

WORD = chars_except(" ", "a word")
DAY = timestamp("%F").text()


def line(template, **fields):
    return record(dict, template, **fields, Content=REST)


GRAMMARS = {
    "Android": line(
        "{Date} {Time}{Pid}{Tid} {Level} {Component}{Content}",
        Date=timestamp("%m-%d", year=2017).text(),
        Time=WORD,
        Pid=SPACES >> integer(),
        Tid=SPACES >> integer(),
        Level=WORD,
        Component=until(": "),
    ),
    "HDFS": line(
        "{Date} {Time} {Pid} {Level} {Component}{Content}",
        Date=WORD,
        Time=WORD,
        Pid=integer(),
        Level=WORD,
        Component=until(": "),
    ),
    "Hadoop": line(
        "{Date} {Time} {Level} [{Process}{Component}{Content}",
        Date=DAY,
        Time=WORD,
        Level=WORD,
        Process=until("] "),
        Component=until(": "),
    ),
    "HealthApp": line(
        "{Time}|{Component}{Pid}|{Content}",
        Time=timestamp("%Y%m%d-%H:%M:%S:%L").text(),
        Component=until("|"),
        Pid=integer(),
    ),
    "Spark": line(
        "{Date} {Time} {Level} {Component}{Content}", Date=WORD, Time=WORD, Level=WORD, Component=until(": ")
    ),
    "Windows": line(
        "{Date} {Time}{Level}{Component}{_gap}{Content}",
        Date=DAY,
        Time=until(", "),
        Level=WORD,
        Component=SPACES >> WORD,
        _gap=literal("    "),
    ),
    "Zookeeper": line(
        "{Date} {Time} - {Level}{_gap}[{Node}{Component}@{Id}] - {Content}",
        Date=DAY,
        Time=WORD,
        Level=WORD,
        _gap=SPACES,
        Node=until(":"),
        Component=ANYTHING,
        Id=integer(),
    ),
}
