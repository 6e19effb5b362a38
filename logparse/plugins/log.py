"""`Log`: one file as a format of your own reads it."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

import orjson
import polars as pl

from logparse.formats.times import read_times
from logparse.games.hand import Hand
from logparse.grammar import GrammarError
from logparse.pipeline import names
from logparse.pipeline.problems import Cause, Diagnostics


@dataclass
class Log:
    """One file as a format reads it: its `text` and `path`, and the ways to say what it holds.

    Lines and columns count from 1.
    """

    text: str
    path: PurePath
    _source: int
    _diagnostics: Diagnostics
    _rows: dict[type[Hand], list[dict[str, object]]]
    _games: dict[Hashable, int] = field(default_factory=dict)

    def add(self, line: int, hand: Hand) -> None:
        """Add the hand that starts on that line."""
        if type(hand) not in self._rows:
            raise TypeError(f"expected {' or '.join(one.__name__ for one in self._rows)}, found {type(hand).__name__}")
        try:
            game = self._games.setdefault(hand.game, len(self._games))
            self._rows[type(hand)].append(hand.row() | {"source": self._source, "hand": line, "game": game})
        except ValueError as error:
            self.error(line, str(error))

    def error(self, line: int, message: str, column: int = 1) -> None:
        """Report a fault that costs a hand."""
        self._diagnostics.lose(self._source, line, Cause(message, column))

    def warn(self, line: int, message: str, column: int = 1) -> None:
        """Report something odd, which costs nothing."""
        self._diagnostics.add(self._source, line, "warning", Cause(message, column))

    def skip(self, reason: str) -> None:
        """Count a hand that is sound but enters no figure. `reason` names its kind, as in "an unfinished hand"."""
        self._diagnostics.skip(pl.DataFrame({"source": [self._source]}), reason)

    def stray(self) -> None:
        """Count a line that is no part of the format."""
        self._diagnostics.counts[self._source, "stray"] += 1

    @contextmanager
    def reading(self, line: int, what: str = "") -> Iterator[None]:
        """Turn a `ValueError`, or a value that is missing or of the wrong type, into an error about `what`."""
        start = f"{what}: " if what else ""
        try:
            yield
        except GrammarError as error:
            self.error(line, start + error.cause, error.column)
        except ValueError as error:
            self.error(line, f"{start}{error}")
        except KeyError as error:
            self.error(line, f"{start}{error} is missing or not known")
        except IndexError:
            self.error(line, f"{start}a list is too short, or a number too large")
        except (TypeError, AttributeError) as error:
            self.error(line, f"{start}a value is of the wrong type ({error})")

    def json(self) -> Any:
        """The file's JSON. If it is damaged, that is reported and this gives None."""
        start = max(self.text.find("{"), 0)  # after any title
        try:
            return orjson.loads(re.sub(r"[^\n]", " ", self.text[:start]) + self.text[start:])
        except orjson.JSONDecodeError as error:
            self.error(error.lineno, f"this is not JSON: {error.msg}", error.colno)
            return None

    def lines_with(self, text: str) -> Iterator[int]:
        """The lines on which a text occurs, for the hands of a document. They rise for ever, even within one line."""
        line, counted, last = 1, 0, 0
        for found in re.finditer(re.escape(text), self.text):
            line, counted = line + self.text.count("\n", counted, found.start()), found.start()
            yield (last := max(line, last + 1))
        while True:
            yield (last := last + 1)

    def players(self, given: Sequence[str] | int) -> list[str]:
        """Names for the seats. One name in two of them gets their numbers, and mere seats are named after the file."""
        if isinstance(given, int):
            return [f"{names.stem(self.path)}/{seat}" for seat in range(given)]
        given = [names.composed(name) for name in given]
        return [f"{name}#{seat}" if given.count(name) > 1 else name for seat, name in enumerate(given)]

    def times(self, texts: Mapping[int, str]) -> dict[int, int | None]:
        """The Unix seconds of dates, by their lines. An unreadable or ambiguous one is None, with a warning."""
        rows = pl.DataFrame(list(texts.items()), {"line": pl.Int32, "text": pl.String}, orient="row")
        rows = rows.with_columns(source=pl.lit(self._source, pl.Int32))
        return dict(zip(texts, read_times(rows, "text", self._diagnostics, "%Y-%m-%d %H:%M:%S"), strict=True))
