"""Matches that are written down as they end, so that a killed search can go on from where it was."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import cast

import numpy as np
import orjson

from cardtable.runtime.records import Floats
from cardtable.runtime.user_cache import cache_folder, writable
from cardtable.runtime.workers import Answer, Chunk, Workers
from stats.tuning.simulation import PolicyMatch


class Journal(Workers):
    """Workers for `PolicyMatch.scores` that answer from the cache's record of the same search, as far as it goes.

    `search` tells it from any other, and must decide which matches are asked for. `played` is told of each one's games.
    """

    def __init__(self, workers: Workers, search: bytes, played: Callable[[int], None]) -> None:
        super().__init__(workers.count)
        self._workers, self._played = workers, played
        self._file = writable(cache_folder()) / f"search-{hashlib.sha256(search).hexdigest()[:20]}.jsonl"
        self.recorded: list[Floats] = []
        with suppress(OSError, ValueError):  # the last line may be cut short
            for line in self._file.read_bytes().splitlines():
                self.recorded.append(np.array(orjson.loads(line), float))
        self._file.write_bytes(b"".join(map(_line, self.recorded)))

    def map(self, work: Callable[[Chunk], Answer], chunks: Iterable[Chunk]) -> Iterator[Answer]:
        matches = cast(list[PolicyMatch], list(chunks))
        known, self.recorded = self.recorded[: len(matches)], self.recorded[len(matches) :]
        fresh = self._workers.map(PolicyMatch.scores, matches[len(known) :])
        for place, match in enumerate(matches):
            scores = known[place] if place < len(known) else next(fresh)
            if place >= len(known):
                with self._file.open("ab") as file:
                    file.write(_line(scores))
            self._played(len(scores) * match.opponent.rules.players)
            yield cast(Answer, scores)

    def discard(self) -> None:
        self._file.unlink(missing_ok=True)


def _line(scores: Floats) -> bytes:
    return orjson.dumps(scores.tolist(), option=orjson.OPT_APPEND_NEWLINE)
