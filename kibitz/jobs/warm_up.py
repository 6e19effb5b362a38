"""Compiling a game's kernels before anyone waits for them."""

import os
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import cast

from cardtable.games.registry import BUILT_IN, GAMES
from cardtable.matches.engine import ENGINES
from cardtable.matches.match import Match
from cardtable.runtime.jit import Kernel
from cardtable.runtime.scratch import scratch_folder
from cardtable.runtime.workers import Workers
from cardtable.runtime.writing import NOTICES
from kibitz.defaults import REVIEW_TOP
from kibitz.jobs import matching, samples
from kibitz.jobs.analysing import AnalysedLogs, analyse
from logparse.pipeline.reading import read
from stats.review.results import Review

_BUDGET = 0.2
_LOWEST_PRIORITY = 19


def warm_up(game: str) -> str:
    """Do a little of every job in one game."""
    _play(game)
    with scratch_folder() as folder:
        _play(game, "search:samples=1", folder)
        _play(game, logs=folder)
        logs = _samples(f"{game}-*")
        tuning = logs.tune(None, None, _BUDGET, 0, "", None)
        logs.write_report(folder / "report.html", _reviewed(logs), tuning)
    logs.evaluate()
    return game


@contextmanager
def compiling_ahead(games: Collection[str]) -> Iterator[None]:
    """While the block runs, compile the games' tuning and review on any idle core, unless that was done before."""
    # The later games take longest, so they start first.
    loops = {game: ENGINES[game].compiled for game in reversed(BUILT_IN) if game in games}
    new = [game for game, loop in loops.items() if loop and not cast(Kernel, loop.play_out).is_cached]
    if not new:
        yield
        return
    with scratch_folder() as folder:
        helper = Workers(1)
        try:
            helper.submit(partial(_when_idle, folder), new)
            yield
        finally:
            helper.kill()


def _when_idle(scratch: Path, games: list[str]) -> None:
    if hasattr(os, "nice"):
        os.nice(_LOWEST_PRIORITY)
    tempfile.tempdir, NOTICES.disabled = str(scratch), True  # it may be ended at any moment, and has nothing to say
    for game in games:
        _play(game)
    for game in games:
        _reviewed(_samples(f"{game}-kibitz"))


def _play(game: str, bot: str = "heuristic", logs: Path | None = None) -> None:
    matching.play(Match.between(game, [bot, *["baseline"] * (GAMES[game].rules().players - 1)]), 1, logs)


def _samples(folders: str) -> AnalysedLogs:
    return analyse(read(samples.folder_of(samples.LOGS).glob(folders)), form=True)


def _reviewed(logs: AnalysedLogs) -> dict[str, Review]:
    return logs.review(logs.options(_BUDGET, REVIEW_TOP))
