"""The one pass over the logs with which each analysing command starts, and the report with which some end."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cardtable.players.parameters import Parameters
from cardtable.runtime.errors import suggestion
from cardtable.runtime.progress import Progress
from cardtable.runtime.workers import Workers
from cardtable.runtime.writing import refuse_overwriting
from kibitz.cli.session import Session
from kibitz.cli.terminal import note
from kibitz.defaults import GAMES_IN_FULL
from kibitz.jobs import analysing, outputs
from logparse.pipeline.corpus import Corpus
from logparse.store.writer import Store
from stats.logged_rules import AskedRules
from stats.review.options import Effort
from stats.review.results import Review
from stats.summary.selection import Selection
from stats.summary.summaries import Tallier
from stats.tuning.tuner import Tuner, Tuning

_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Studied:
    """`pseudonyms` is None unless the players' names are hidden."""

    study: analysing.Study
    tallier: Tallier
    workers: Workers
    progress: Progress
    pseudonyms: Mapping[str, str] | None

    def name(self, player: str | None) -> str | None:
        return player and (self.pseudonyms or {}).get(player, player)

    def tune(self, player: str | None, against: str | None, budget: float, seed: int, rules: AskedRules) -> Tuning:
        player, against = self.name(player), self.name(against)
        tuner = Tuner(self.tallier.parameters, player, against, budget, seed, self.workers, self.progress, rules)
        return tuner.tune(self.study.samples, self.study.summaries, self.study.ledger)

    def allowed(self, given: float | None, usual: float) -> float:
        """The budget for each game. Unless it is given, logs of many games take no longer than those of a few."""
        return usual * min(GAMES_IN_FULL / len(self.study.summaries), 1) if given is None else given

    def effort(
        self, budget: float, top: int, seed: int = 0, parameters: Parameters | None = None, rules: AskedRules = ""
    ) -> Effort:
        return Effort(parameters or Parameters.load(), budget, top, seed, self.workers, self.progress, rules)

    def write_report(self, path: Path, reviews: Mapping[str, Review], tuning: Tuning | None = None) -> None:
        from reports.pages.report import Contents, render  # altair is slow to import

        self.progress("Drawing the report", 0, 1)
        study, tallier, anonymous = self.study, self.tallier, self.pseudonyms is not None
        contents = Contents(study.summaries, study.ledger, tallier.parameters, tallier.selection, tuning, reviews)
        outputs.write_report(path, render(contents, anonymous))

    def as_json(self) -> dict[str, Any]:
        return {"games": {game: summary.as_json(iter) for game, summary in self.study.summaries.items()}} | self.key()

    def key(self) -> dict[str, Any]:
        return {} if self.pseudonyms is None else {"pseudonyms": self.pseudonyms}


@contextmanager
def studying(
    session: Session,
    parameters: str,
    selection: Selection | None = None,
    *,
    report: Path | None = None,
    strategy: Path | None = None,
    room: int = analysing.ROOM_TO_FIT,
    store: Path | None = None,
    prune: bool = False,
    anonymise: bool = False,
) -> Iterator[Studied]:
    """Tells what was read, and exits if nothing of it can be used.

    `report` and `strategy` are the files that the command will write, which are checked before the long work.
    """
    models, selection = Parameters.load(parameters), selection or Selection()
    with session.open(store=store, prune=prune) as (corpus, pool):
        for path, check in ((report, outputs.check_report_path), (strategy, outputs.check_parameters_path)):
            if path:
                refuse_overwriting(path, [*corpus.inputs, *(session.plugins or ()), Path(parameters)])
                check(path)
        asked, names = selection.players, analysing.pseudonyms(corpus) if anonymise else None
        if names:
            players, opponents = ([names.get(one, one) for one in some] for some in (asked, selection.opponents))
            selection = replace(selection, players=players, opponents=opponents)
        tallier = Tallier(models, selection, form=report is not None)
        kept = Store(store, corpus) if store else None
        named = analysing.renamed(corpus, names or {})
        study = analysing.study(named, tallier, room=room, store=kept)
        session.account(study.ledger)
        _account_for(selection, study, session, named)
        if names:
            shown = [name for name in asked if name in names] or list(names)[:_NAMES_SHOWN]
            note(f"Names are hidden: {', '.join(f'{name} is {names[name]}' for name in shown)}. --json has the key.")
        yield Studied(study, tallier, pool, corpus.options.progress, names)


def _account_for(selection: Selection, study: analysing.Study, session: Session, corpus: Corpus) -> None:
    if selection.describe():
        chosen = sum(summary.hands for summary in study.summaries.values())
        undated = " A hand whose log has no time passes no date." * bool(selection.since or selection.until)
        note(f"{chosen:,} of them fit ({selection.describe()}).{undated}")
        if not chosen:
            session.give_up(study.ledger, f"no hand fits; {_why_none_fits(selection, corpus)}")
        seen = {player for summary in study.summaries.values() for player in summary.hands_of}
        for player in (one for one in selection.players if one not in seen):
            note(f"{player!r} is in none of those.")


def _why_none_fits(selection: Selection, corpus: Corpus) -> str:
    names = [*selection.players, *selection.opponents]
    known = [name for name, _ in analysing.hands_by_player(corpus).most_common()] if names else []
    if strangers := [name for name in names if name not in known]:
        busiest = ", ".join(known[:_NAMES_SHOWN])
        return f"there is no player {strangers[0]!r}{suggestion(strangers[0], known)}. Those with most hands: {busiest}"
    return "`kibitz stats` with no filter lists the games and players"
