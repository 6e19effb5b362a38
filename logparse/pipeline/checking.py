"""How a file is read, line by line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from logparse.files.log_text import LogText, lines_of
from logparse.formats.registry import Formats
from logparse.grammar import GrammarError, Lines
from logparse.pipeline.corpus import Options, scan
from logparse.pipeline.ledger import FileAccount
from logparse.pipeline.problems import Problem
from logparse.pipeline.sources import Source

MOST_LINES = 20_000  # of each file: parsy reads them one by one
_LONGEST_SHOWN = 2000


@dataclass(frozen=True)
class CheckedLine:
    line: int
    text: str
    read_as: str
    problems: Sequence[Problem]


@dataclass(frozen=True)
class CheckedFile:
    account: FileAccount
    lines: Sequence[CheckedLine]


def check(path: Path, formats: Formats) -> list[CheckedFile]:
    with scan([path], Options(formats)) as corpus:
        _, ledger = corpus.replay(lambda *_: None)
        problems: dict[tuple[str, int], list[Problem]] = defaultdict(list)
        for problem in ledger.problems:
            problems[problem.file, problem.line].append(problem)
        return [
            CheckedFile(
                account,
                [CheckedLine(*line, problems[source.name, line[0]]) for line in _lines(source, formats)],
            )
            for source, account in zip(corpus.sources, ledger.files, strict=True)
        ]


def _lines(source: Source, formats: Formats) -> Iterator[tuple[int, str, str]]:
    if not source.blocks:
        return
    text = source.blocks[0].text()
    grammars, whole = formats[source.format].grammars(text), formats[source.format].readings
    readings = whole("\n".join(text.split("\n", MOST_LINES)[:MOST_LINES])) if whole else None
    for _, number, line in lines_of([LogText(0, source.path, text)]).head(MOST_LINES).rows():
        shown = line[:_LONGEST_SHOWN]
        yield number, shown, _read_as(shown, grammars) if readings is None else readings.get(number, "(continued)")


def _read_as(line: str, grammars: Sequence[Lines[object]]) -> str:
    errors = []
    for grammar in grammars:
        try:
            return repr(grammar.parse(line))
        except GrammarError as error:
            errors.append(error)
    nearest = max(errors, key=lambda error: error.index, default=None)
    return f"no record: at column {nearest.column}, {nearest.cause}" if nearest else "(the format lists no grammar)"
