"""The main job: from logs to a report with its review, a tuned parameter file and an event store."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cardtable.players.parameters import Parameters
from cardtable.runtime.workers import Workers
from cardtable.runtime.writing import NOTICES
from kibitz.defaults import BUDGET
from kibitz.jobs import outputs
from kibitz.jobs.analysing import AnalysedLogs, analyse
from kibitz.jobs.warm_up import compiling_ahead
from logparse.pipeline.corpus import Corpus
from logparse.store.writer import Store
from stats.logged_rules import AskedRules
from stats.review.results import Review
from stats.summary.summaries import Summary
from stats.tuning.knobs import OwnBot
from stats.tuning.method import TUNING_METHODS
from stats.tuning.tuner import Tuning


class RunFiles(NamedTuple):
    report: Path
    strategy: Path
    events: Path

    @classmethod
    def under(cls, folder: Path) -> "RunFiles":
        return cls(folder / "report.html", folder / "strategy.toml", folder / "events")


@dataclass(frozen=True)
class Run:
    """What the main job found, and the files that it wrote."""

    logs: AnalysedLogs
    tuning: Tuning
    reviews: Mapping[str, Review]
    outputs: RunFiles

    @property
    def statistics(self) -> Mapping[str, Summary]:
        return self.logs.summaries


def run(
    corpus: Corpus,
    files: RunFiles,
    *,
    start: Parameters,
    player: str | None,
    against: str | None,
    budget: float | None,
    review_budget: float | None,
    seed: int,
    rules: AskedRules,
    own: OwnBot | None,
    anonymise: bool,
    workers: Workers,
    after_reading: Callable[[AnalysedLogs], None],
) -> Run:
    """Do the main job.

    `corpus` must have been scanned with `files.events` as its store. `after_reading` may raise to end the job.
    """
    outputs.check_paths([*corpus.inputs, start.origin], report=files.report, strategy=files.strategy)
    with compiling_ahead({part.game for part in corpus.parts} if workers.count > 1 else ()):
        logs = analyse(
            corpus, start, form=True, store=Store(files.events, corpus), anonymise=anonymise, workers=workers
        )
        after_reading(logs)
        if budget != 0 and not files.report.exists():
            logs.write_report(files.report, {}, unfinished=True)
            NOTICES.warning("The statistics can be read now, in %s. The review and the tuning follow.", files.report)
        tuning = logs.of_games_with(TUNING_METHODS, required=False).tune(
            player, against, budget if own else logs.budget(budget, BUDGET), seed, rules, own
        )
        outputs.write_parameters(files.strategy, tuning.parameters)
        reviews = logs.review_for_report(review_budget, seed, rules, player)
        logs.write_report(files.report, reviews, tuning)
    return Run(logs, tuning, reviews, files)
