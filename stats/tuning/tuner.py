"""Tuning a whole parameter file."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePath

import numpy as np

from cardtable.games.registry import GAMES
from cardtable.matches.engine import ENGINES
from cardtable.matches.programs.frameworks import BuildError
from cardtable.players.entrants import Bundled
from cardtable.players.parameters import Parameters
from cardtable.players.schema import POOLED, LogFile, Profile, Section, Source, Strategy
from cardtable.runtime.errors import UsageError, unknown
from cardtable.runtime.progress import Progress, quietly
from cardtable.runtime.records import Floats
from cardtable.runtime.seeds import derive
from cardtable.runtime.workers import Workers, side_by_side
from cardtable.runtime.writing import NOTICES
from logparse.pipeline.ledger import Ledger
from logparse.tables import EventTables
from stats.logged_rules import AskedRules, ChosenRules, choose_rules
from stats.summary.summaries import Summary
from stats.tuning.cloning import CloneCheck, fit_clones
from stats.tuning.fitting import fit_models
from stats.tuning.journal import Journal
from stats.tuning.knobs import KnobResult, KnobSearch, OwnBot
from stats.tuning.method import TUNING_METHODS, Decisions
from stats.tuning.opponents import Opposition, opposition
from stats.tuning.search import search
from stats.tuning.simulation import PolicyMatch, games_a_second, policy_scores
from stats.tuning.trial import Trial, try_out
from stats.tuning.verdict import Change, Verdict, changes

MOST_PROFILES = 200  # in each game, of the players with the most hands

_TRIAL_SECONDS, _TRIAL_SHARE = 1.5, 0.08  # a larger budget looks for smaller gains, which take more games to prove
_CHOICE_SECONDS = 0.5  # at least, for each of the policies chosen among
_KNOB_SEARCH_SHARE, _KNOB_TRIAL_SHARE = 0.55, 0.1  # a trial plays its share of the games four and a half times
_FEWEST_TRIAL_DEALS = 16
_SEARCH, _CHOICE, _TRIAL = range(3)


@dataclass(frozen=True)
class Tuning:
    """The tuned parameters, with each game's verdict."""

    parameters: Parameters
    verdicts: Mapping[str, Verdict]


@dataclass(frozen=True)
class Tuner:
    """Tunes a parameter file.

    `budget` is the search's simulation for each game, in about seconds of one core. It buys a fixed number of games, so
    one seed gives one file.

    With a `player`, the models are fitted to that player alone, and its own clone is not among the opponents. With
    `against`, that player's clone is the only opponent. Games are played under the `rules` asked for, or else under the
    commonest in those players' hands. With a bot of the user's `own`, its knobs are searched in place of the policy.
    """

    start: Parameters
    player: str | None = None
    against: str | None = None
    budget: float = 0.0
    seed: int = 0
    workers: Workers = field(default_factory=lambda: Workers(1))
    progress: Progress = quietly
    rules: AskedRules = ""
    own: OwnBot | None = None

    def tune(self, tables: Mapping[str, EventTables], summaries: Mapping[str, Summary], ledger: Ledger) -> Tuning:
        """Tune each game of the logs that the named players are in. A starting file's other games are carried over."""
        named = {name for name in (self.player, self.against) if name is not None}
        everyone = list(dict.fromkeys(player for summary in summaries.values() for player in summary.players))
        for name in named - set(everyone):
            raise unknown("player", name, everyone)
        strategies, verdicts = {} if self.start.is_built_in else dict(self.start.strategies), {}
        games = [game for game, summary in summaries.items() if named <= set(summary.players)]
        portable = replace(self, workers=Workers(1), progress=quietly)
        rules = choose_rules({game: tables[game] for game in games}, self.rules, [*named])
        if self.own:
            games = _played_by(self.own, rules)
            done = [self._tune_game(rules[game], tables[game], summaries[game]) for game in games]
        else:
            jobs = [partial(portable._tune_with, rules[game], dict(tables[game]), summaries[game]) for game in games]
            done = side_by_side(jobs, self.workers, self.progress, "Tuning the games")
        for game, (strategy, verdict) in zip(games, done, strict=True):
            strategies[game] = strategy.model_copy(update={"source": self._source(verdict, tables[game], ledger)})
            verdicts[game] = verdict
        if summaries and not verdicts:
            raise UsageError(f"{self.player} and {self.against} do not play the same game")
        return Tuning(Parameters(strategies, "tuned"), verdicts)

    def _tune_with(
        self, rules: ChosenRules, tables: EventTables, summary: Summary, workers: Workers, progress: Progress
    ) -> tuple[Strategy, Verdict]:
        return replace(self, workers=workers, progress=progress)._tune_game(rules, tables, summary)

    def _tune_game(self, rules: ChosenRules, tables: EventTables, summary: Summary) -> tuple[Strategy, Verdict]:
        game = rules.game
        method, start, title = TUNING_METHODS[game], self.start[game], GAMES[game].title
        models, fitted, checks = start.models, start.models, []
        for step in fit_models(method, tables, start.models, self.player):
            models, fitted, check = step
            checks.append(check)
            self.progress(f"{title}: fitting models", len(checks), len(method.models))
        decisions = method.cloning.decisions(tables)
        strategy, clones = self._with_clones(rules, start.model_copy(update={"models": models}), decisions, summary)
        met = opposition(rules, strategy, clones, tables["seats"], decisions.rows, self.player, self.against)
        strategy = strategy.model_copy(update={"against": self._expected(game, clones, met)})

        deals = tables["deals"]
        if self.player is not None:
            deals = deals.join(tables["seats"].filter(player=self.player), on="hand_id", how="semi")
        origin = self.start.origin if self.start.origin in ("bundled", "untuned") and not self.own else "starting"
        judged = partial(Verdict, game, origin, len(deals), deals["game_id"].n_unique(), checks, clones, met)
        habits = {check.player: said for check in clones if (said := summary.habits(check.player))}
        if self.own:
            knobs, moved, trial = self._tune_knobs(self.own, rules, met)
            verdict = judged(moved, trial, rules, habits, self.own.bot, knobs)
            values = {one.name: one.found if verdict.replaced else one.start for one in knobs}
            return strategy.model_copy(update={"knobs": values}), verdict
        policy, moved, trial = self._tune_policy(rules, fitted, tables, met)
        verdict = judged(moved, trial, rules, habits)
        return strategy.model_copy(update={"policy": policy}) if verdict.replaced else strategy, verdict

    def _tune_policy(
        self, rules: ChosenRules, fitted: Section, tables: EventTables, met: Opposition
    ) -> tuple[Section, list[Change], Trial]:
        game, games = rules.game, 0
        start = proposed = policy = self.start[game].policy
        if rules.playable:
            speed = games_a_second(game, rules.rules)
            proposals = TUNING_METHODS[game].propose(start, fitted, tables, self.player)
            proposed, policy = self._best(game, proposals, met, speed)
            games = int(max(_TRIAL_SECONDS, _TRIAL_SHARE * self.budget) * speed)
        self.progress(f"{GAMES[game].title}: trying the new policy", 0, 1)
        trial = try_out(policy, start, met, games, self._seed(game, _TRIAL), self.workers, self.against is not None)
        return policy, changes(start, proposed, policy), trial

    def _tune_knobs(
        self, own: OwnBot, rules: ChosenRules, met: Opposition
    ) -> tuple[list[KnobResult], list[Change], Trial]:
        game, method, program, played = rules.game, TUNING_METHODS[rules.game], own.program(rules.game), 0
        speed = method.programs_games_a_second * games_a_second(game, rules.rules) / method.games_a_second
        games, opponents = int(self.budget * speed), [*met.main.values()]

        def show(more: int) -> None:
            nonlocal played
            played += more
            self.progress(f"{GAMES[game].title}: games of {own.bot}", played, max(games, played))

        clones = [(one.rules, one.bot.policy.vector().tolist()) for one in opponents if isinstance(one.bot, Bundled)]
        search = repr((own, program.digest(), program.parameters, clones, games, self.seed, self.against))
        journal = Journal(self.workers, search.encode(), show)
        if journal.recorded:
            NOTICES.warning("Going on from where an earlier search of %s was stopped.", own.bot)
        seed, trial_seed = self._seed(game, _SEARCH), self._seed(game, _TRIAL)
        knobs = KnobSearch(program, own.knobs, opponents, int(_KNOB_SEARCH_SHARE * games), seed, journal).run()
        moved = [Change(f"knobs.{one.name}", "", one.start, one.found, 1.0, "the search") for one in knobs]
        moved = [change for change in moved if change.before != change.after]
        to_try = max(int(_KNOB_TRIAL_SHARE * games), _FEWEST_TRIAL_DEALS * rules.rules.players) * bool(moved)
        tuned = program.with_knobs({one.name: one.found for one in knobs})
        trial = try_out(tuned, program, met, to_try, trial_seed, journal, self.against is not None)
        journal.discard()
        return knobs, moved, trial

    def _with_clones(
        self, rules: ChosenRules, strategy: Strategy, decisions: Decisions, summary: Summary
    ) -> tuple[Strategy, list[CloneCheck]]:
        """The strategy with the logs' players as its opponents. A pooled clone stays if these logs give none."""
        game, hands = rules.game, summary.hands_of
        busiest = set(sorted(hands, key=lambda name: -hands[name])[:MOST_PROFILES]) | {self.player, self.against}
        profiles: dict[str, Profile] = {
            name: Profile(hands=hands[name], habits=_habits(summary, name)) for name in hands if name in busiest
        }
        checks = []
        for clone, check in fit_clones(TUNING_METHODS[game].cloning, decisions, strategy, rules.hands):
            profile = profiles.get(check.player, Profile(hands=check.hands))
            profiles[check.player] = profile.model_copy(update={"clone": clone})
            checks.append(check)
            self.progress(f"{GAMES[game].title}: cloning players", len(checks), len(profiles))
        if not checks and POOLED in strategy.opponents:
            profiles[POOLED] = strategy.opponents[POOLED]
        if self.against is not None and not profiles[self.against].clone:
            fewest = TUNING_METHODS[game].cloning.fewest_hands
            raise UsageError(
                f"{self.against} cannot be cloned: that takes {fewest} hands in which its choices are known"
            )
        return strategy.model_copy(update={"opponents": profiles}), checks

    def _expected(self, game: str, clones: Sequence[CloneCheck], met: Opposition) -> str:
        """The clone that `search` is to expect: the pooled one, unless it is known not to play like the opponents."""
        if self.against is not None:
            return self.against
        misleading = clones[0].is_poor or met.mostly_unknown if clones else not self.start[game].against
        return "" if misleading else POOLED

    def _best(self, game: str, proposals: Sequence[Section], met: Opposition, speed: float) -> tuple[Section, Section]:
        """The best proposal; and what a search from it reaches, if that does better on further deals.

        The clones and the general opponents count equally, unless the policy is a counter.
        """
        method, start = TUNING_METHODS[game], self.start[game].policy
        untuned = start == Parameters.load("untuned")[game].policy
        progress = partial(self.progress, f"{GAMES[game].title}: searching for a policy")
        progress(0, 1)
        groups = [[*met.clones.values()], [] if self.against else [*met.general.values()]]
        groups = [group for group in groups if group]
        PolicyMatch(start, groups[0][0], 1, 0, 0).scores()  # compiled once, here, for all the workers

        def score(purpose: int, policies: Sequence[Section], games: int, generation: int = 0) -> Floats:
            seed = derive(self._seed(game, purpose), generation) // 2
            games //= len(groups)
            means = []
            for place, group in enumerate(groups):
                # Where bots learn through a block of deals, a few games with each opponent would teach them nothing.
                in_turn = purpose == _SEARCH and games // len(group) < 2 * (ENGINES[game].block - 1)
                opponents = [group[generation % len(group)]] if in_turn else group
                means.append(
                    policy_scores(policies, opponents, games, seed + 100 * place, method.rivalry, self.workers).mean(
                        axis=1
                    )
                )
            return np.mean(means, axis=0)  # type: ignore[no-any-return]

        games = int(self.budget * speed)
        to_choose = max(games // 20, int(_CHOICE_SECONDS * speed))
        proposed = proposals[int(score(_CHOICE, proposals, to_choose).argmax())]
        if not games:
            return proposed, proposed
        boldness = 1.0 if untuned else 0.5
        found = search(proposed, partial(score, _SEARCH), games, boldness, self._seed(game, _SEARCH), progress)
        of_proposed, of_found = score(_CHOICE, [proposed, found], to_choose, 1)
        return proposed, found if of_found > of_proposed else proposed

    def _seed(self, game: str, purpose: int) -> int:
        """A seed that depends on the starting policy too, so that tuning a tuned file again meets new deals."""
        weights = repr(self.own.start).encode() if self.own else self.start[game].policy.vector().tobytes()
        return derive((self.seed + zlib.crc32(weights)) % 2**63, purpose) // 2

    def _source(self, verdict: Verdict, tables: EventTables, ledger: Ledger) -> Source:
        used = set(tables["seats"]["file"].unique())
        files = [one for one in ledger.files if one.file in used]
        logs = tuple(LogFile(name=ledger.labels[one.file], sha256=one.sha256) for one in files)
        start = PurePath(self.start.origin).name
        rules, hands, games = verdict.rules.text if verdict.rules.playable else "", verdict.hands, verdict.games
        trials = tuple(trial for knob in verdict.knobs for trial in knob.trials)
        return Source(
            start=start, rules=rules, hands=hands, games=games, verdict=str(verdict), logs=logs, knob_trials=trials
        )


def _played_by(own: OwnBot, rules: Mapping[str, ChosenRules]) -> list[str]:
    """The games that the bot can play. If there is none, the likeliest reason is raised."""
    failures = {}
    for game, chosen in rules.items():
        try:
            if not chosen.playable:
                raise UsageError(chosen.remark)
            own.check(game, chosen.rules)
        except UsageError as error:
            failures[game] = error
    if failures and len(failures) == len(rules):
        raise max(failures.values(), key=lambda error: isinstance(error, BuildError))
    return [game for game in rules if game not in failures]


def _habits(summary: Summary, player: str) -> dict[str, float]:
    return {name: round(one.value, 4) for name in summary.analysis.measures if (one := summary.get(player, name))}
