"""Sharing out long jobs, one for each game."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from cardtable.matches.workers import Workers
from logparse.corpus import Progress

Answer = TypeVar("Answer")


def quietly(_doing: str, _done: int, _total: int) -> None:
    pass


def side_by_side(
    jobs: Sequence[Callable[[Workers, Progress], Answer]], workers: Workers, progress: Progress, doing: str
) -> list[Answer]:
    """With a job for every worker, each does one alone, since much of a job cannot be split. Otherwise all help."""
    if workers.count == 1 or len(jobs) < workers.count:
        return [job(workers, progress) for job in jobs]
    answers: list[Answer] = []
    progress(doing, 0, len(jobs))
    for answer in workers.map(_alone, jobs):
        answers.append(answer)
        progress(doing, len(answers), len(jobs))
    return answers


def _alone(job: Callable[[Workers, Progress], Answer]) -> Answer:
    return job(Workers(1), quietly)
