"""The one pass over the logs with which each analysis starts, and the analyses that can follow it."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from cardtable.games.registry import GAMES, PerGame
from cardtable.matches.programs.limits import Limits
from cardtable.players.entrants import Entrant
from cardtable.players.parameters import Parameters
from cardtable.runtime.errors import UsageError
from cardtable.runtime.progress import Progress, quietly
from cardtable.runtime.wording import counted
from cardtable.runtime.workers import Workers
from cardtable.runtime.writing import NOTICES
from kibitz.defaults import BUDGET, GAMES_IN_FULL, KNOB_BUDGET, REPORT_BUDGET, REPORT_TOP
from kibitz.jobs import comparing, report_file
from kibitz.jobs.kept_sums import replay_or_recall
from logparse.pipeline.corpus import Corpus
from logparse.pipeline.ledger import Ledger
from logparse.pipeline.names import FIELD, composed
from logparse.pipeline.reading import Reading, joined
from logparse.store.writer import Store, TableSaver
from logparse.tables import EventTables
from reports.replayer.builder import SCENE_BUILDERS
from stats.logged_rules import AskedRules
from stats.models import evaluation
from stats.review import auditing, game_review
from stats.review.coach import COACHES
from stats.review.data import ReviewData
from stats.review.options import ReviewOptions
from stats.review.results import Audit, Review
from stats.summary.analysis import ANALYSES
from stats.summary.highlights import Highlights
from stats.summary.selection import Selection, sample
from stats.summary.summaries import Summary, Tallier, Tally, summaries
from stats.tuning.knob_file import knobs_from, read_knobs
from stats.tuning.knobs import OwnBot
from stats.tuning.method import TUNING_METHODS
from stats.tuning.tuner import Tuner, Tuning

# How many hands are kept in memory, in multiples of each game's `most_hands_sampled`. Past that, games are sampled.
ROOM_TO_FIT, ROOM_TO_EVALUATE = 1, 5


@dataclass(frozen=True)
class AnalysedLogs:
    """What one pass over some logs gave, by game: each one's number of `hands`, its summary and a sample of its tables.

    `pseudonyms` is None unless the players' names are hidden.
    """

    ledger: Ledger
    hands: Mapping[str, int]
    summaries: Mapping[str, Summary]
    samples: Mapping[str, EventTables]
    parameters: Parameters
    selection: Selection
    workers: Workers
    progress: Progress
    pseudonyms: Mapping[str, str] | None
    left_out: Mapping[str, int]  # hands that count only in the statistics
    highlights: Mapping[str, Highlights]

    def of_games_with(self, *parts: PerGame[Any], required: bool = True) -> "AnalysedLogs":
        """These logs without the games that lack one of the parts, of which the user is told.

        Raises `UsageError` if that leaves no game and one is `required`.
        """
        lacking: dict[str, UsageError] = {
            game: its.lacking(game) for its in reversed(parts) for game in self.samples if game not in its
        }
        for game, hands in self.left_out.items():
            some = f"{counted(hands, 'hand')} of {GAMES[game].title} {ANALYSES[game].not_in_full}"
            why = UsageError(f"{some} can be counted, but not reviewed or tuned on")
            if game in self.samples:
                NOTICES.warning("Left out: %s.", why)
            else:
                lacking[game] = why
        if required and lacking and self.samples.keys() <= lacking.keys():
            raise next(iter(lacking.values()))
        for error in lacking.values():
            NOTICES.warning("Left out: %s.", error)
        samples = {game: one for game, one in self.samples.items() if game not in lacking}
        summaries = {game: one for game, one in self.summaries.items() if game not in lacking}
        return replace(self, samples=samples, summaries=summaries, left_out={})

    def name(self, player: str | None) -> str | None:
        """What a player is called in the results."""
        return player and (self.pseudonyms or {}).get(composed(player), composed(player))

    def budget(self, given: float | None, usual: float) -> float:
        """The budget for each game. Unless it is given, logs of many games take no longer than those of a few."""
        return usual * min(GAMES_IN_FULL / max(len(self.summaries), 1), 1) if given is None else given

    def tune(
        self,
        player: str | None,
        against: str | None,
        budget: float | None,
        seed: int,
        rules: AskedRules,
        own: OwnBot | None,
    ) -> Tuning:
        player, against = self.name(player), self.name(against)
        budget = (KNOB_BUDGET if own else BUDGET) if budget is None else budget
        tuner = Tuner(self.parameters, player, against, budget, seed, self.workers, self.progress, rules, own)
        logs = self.of_games_with(TUNING_METHODS)
        return tuner.tune(logs.samples, logs.summaries, self.ledger) if logs.samples else Tuning(self.parameters, {})

    def options(
        self, budget: float, top: int, seed: int = 0, rules: AskedRules = "", judge: Parameters | None = None
    ) -> ReviewOptions:
        """The options of a review in which `search` reads the parameters of the `judge`, or else the bundled ones."""
        return ReviewOptions(judge or Parameters.load(), budget, top, seed, self.workers, self.progress, rules)

    def review(self, options: ReviewOptions, players: Sequence[str] = ()) -> dict[str, Review]:
        """Review the `players`, or else those of the selection, or else the main ones."""
        counts = {game: summary.hands_of for game, summary in self.summaries.items()}
        if not options.budget:
            return {}
        return game_review.review(
            self.of_games_with(COACHES).samples, options, players or self.selection.players, counts
        )

    def review_for_report(
        self, budget: float | None, seed: int = 0, rules: AskedRules = "", player: str | None = None
    ) -> dict[str, Review]:
        """The short review that a report has, of the games that can be reviewed. `budget` is None for the usual."""
        logs = self if budget == 0 else self.of_games_with(COACHES, SCENE_BUILDERS, required=False)
        options = logs.options(logs.budget(budget, REPORT_BUDGET), REPORT_TOP, seed, rules)
        return logs.review(options, [name] if (name := self.name(player)) else [])

    def compare(self, bots: Sequence[str | Entrant], options: ReviewOptions, placed: bool = True) -> dict[str, Review]:
        return comparing.compare(self.of_games_with(COACHES).samples, bots, options, placed)

    def audit(self, budget: float, seed: int) -> dict[str, Audit]:
        options, players = self.options(budget, 0, seed), self.selection.players
        samples = self.of_games_with(COACHES).samples
        return {game: auditing.audit(ReviewData(game, tables, options), players) for game, tables in samples.items()}

    def evaluate(self) -> dict[str, evaluation.Evaluation]:
        return evaluation.evaluate(self.parameters, self.of_games_with(TUNING_METHODS).samples, self.ledger)

    def write_report(
        self,
        path: Path,
        reviews: Mapping[str, Review],
        tuning: Tuning | None = None,
        back: str = "",
        unfinished: bool = False,
    ) -> None:
        from reports.pages.report import Contents, render  # altair is slow to import

        self.progress("Drawing the report", 0, 1)
        contents = Contents(
            self.summaries, self.ledger, self.parameters, self.selection, tuning, reviews, self.highlights, unfinished
        )
        report_file.write_report(path, render(contents, anonymous=self.pseudonyms is not None, back=back))


def analyse(
    logs: Corpus | Reading,
    parameters: Parameters | None = None,
    selection: Selection | None = None,
    *,
    summarise: bool = True,
    form: bool = False,
    room: int = ROOM_TO_FIT,
    store: Store | None = None,
    anonymise: bool = False,
    workers: Workers | None = None,
) -> AnalysedLogs:
    """Go through the logs once, for all that is wanted of them.

    With `form`, the result has what a report needs. The `store` is left alone if no hand is usable.
    """
    parameters, selection = parameters or Parameters.load(), selection or Selection()
    progress: Progress = quietly
    names = None
    if isinstance(logs, Corpus):
        progress, names = logs.options.progress, _pseudonyms(logs) if anonymise else None
        logs, selection = _renamed(logs, selection, names or {})
    tallier = Tallier(parameters, selection, form) if summarise else None
    hands = {game: logs.hands(game) for game in GAMES}
    one_pass = _Pass(selection, tallier, hands, room, store.saver if store else None)
    replay = logs.replay
    if isinstance(logs, Corpus) and not (room or store or anonymise):
        replay = partial(replay_or_recall, logs)
    by_game, ledger = replay(one_pass)
    if store and by_game:
        store.save({game: [batch.saved for batch in batches] for game, batches in by_game.items()})
    samples = {game: [batch.sample for batch in batches if batch.sample] for game, batches in by_game.items()}
    highlights = {game: [one.highlights for one in batches if one.highlights] for game, batches in by_game.items()}
    return AnalysedLogs(
        ledger,
        {game: sum(batch.hands for batch in batches) for game, batches in by_game.items()},
        summaries({game: [batch.tally for batch in batches] for game, batches in by_game.items()}),
        {game: joined(its) for game, its in samples.items() if its},
        parameters,
        selection,
        workers or Workers(1),
        progress,
        names,
        {game: some for game, batches in by_game.items() if (some := sum(batch.left_out for batch in batches))},
        {game: Highlights.joined(its) for game, its in highlights.items() if its},
    )


def own_bot(bot: str | None, knobs: Path | Mapping[str, object] | None, limits: Limits | None) -> OwnBot | None:
    """The user's bot that is to be tuned, if any. `knobs` are a file, or its content."""
    if bot is None and knobs is None:
        return None
    if bot is None or knobs is None:
        raise UsageError("to tune a bot of your own, give both --bot BOT and --knobs FILE")
    return OwnBot(bot, read_knobs(knobs) if isinstance(knobs, Path) else knobs_from(knobs), limits or Limits())


def hands_by_player(logs: Corpus | Reading) -> Counter[str]:
    counts, _ = logs.replay(_hands_by_player)
    return sum((one for batches in counts.values() for one in batches), Counter[str]())


class _Batch(NamedTuple):
    """What the pass makes of one batch of hands."""

    hands: int
    tally: Tally | None
    sample: EventTables
    saved: dict[str, Path]
    left_out: int = 0
    highlights: Highlights | None = None


@dataclass(frozen=True)
class _Pass:
    selection: Selection
    tallier: Tallier | None
    hands: Mapping[str, int]  # of each game, in all the batches
    room: int
    saver: TableSaver | None

    def __call__(self, game: str, tables: EventTables) -> _Batch:
        hands, saved = len(tables["deals"]), self.saver(game, tables) if self.saver else {}
        if (chosen := self.selection.apply(game, tables)) is None:
            return _Batch(hands, None, {}, saved)
        # Under a selection the hands that remain may be few, however many there were.
        among = self.hands[game] if chosen is tables else 0
        tally = self.tallier.of_chosen(game, chosen, among) if self.tallier else None
        highlights = Highlights.of(game, chosen) if self.tallier and self.tallier.form else None
        if not self.room:
            return _Batch(hands, tally, {}, saved, 0, highlights)
        usable = ANALYSES[game].in_full(chosen)
        kept = len(usable["deals"])
        sampled = self._sample(game, usable, hands) if kept else {}
        return _Batch(hands, tally, sampled, saved, len(chosen["deals"]) - kept, highlights)

    def _sample(self, game: str, chosen: EventTables, hands: int) -> EventTables:
        """Of the chosen hands, as many as the whole batch of `hands` is allowed."""
        allowed = self.room * ANALYSES[game].most_hands_sampled * hands / self.hands[game]
        return dict(sample(chosen, allowed / len(chosen["deals"])))


def _pseudonyms(corpus: Corpus) -> dict[str, str]:
    """`Player 1` for the one with the most hands, and so on."""
    hands = hands_by_player(corpus)
    # Ties go by chance, as the alphabet would give something away.
    names = sorted(set(hands) - {FIELD}, key=lambda name: (-hands[name], secrets.randbits(32)))
    return {name: f"Player {place}" for place, name in enumerate(names, 1)}


def _renamed(corpus: Corpus, selection: Selection, names: Mapping[str, str]) -> tuple[Corpus, Selection]:
    aliases = {**names, **{old: names.get(new, new) for old, new in corpus.options.aliases.items()}}
    players, opponents = ([names.get(one, one) for one in some] for some in (selection.players, selection.opponents))
    renamed = replace(corpus, options=replace(corpus.options, aliases=aliases))
    return renamed, replace(selection, players=players, opponents=opponents)


def _hands_by_player(_game: str, tables: EventTables) -> Counter[str]:
    return Counter(dict(tables["seats"]["player"].value_counts().rows()))
