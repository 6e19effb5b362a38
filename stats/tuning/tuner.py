"""Tuning a whole parameter file."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePath
from typing import Any, TypeAlias

import polars as pl

from cardtable.games.chance import derive
from cardtable.games.errors import UsageError, unknown
from cardtable.games.jit import Floats
from cardtable.games.registry import GAMES
from cardtable.matches.registry import ENGINES
from cardtable.matches.workers import Workers
from cardtable.players.entrants import Bundled
from cardtable.players.parameters import Parameters
from cardtable.players.schema import POOLED, LogFile, Profile, Section, Source, Strategy
from logparse.corpus import Progress
from logparse.ledger import Ledger
from logparse.tables import Tables
from stats.registry import ANALYSES
from stats.rules import AskedRules, ChosenRules, choose_rules
from stats.selection import only
from stats.sharing import quietly, side_by_side
from stats.summary import Summary
from stats.tuning.cloning import CloneCheck, fit_clones
from stats.tuning.fitting import fit_models
from stats.tuning.search import search
from stats.tuning.table import Bout, Opponent, games_a_second, merits
from stats.tuning.trial import try_out
from stats.tuning.verdict import Verdict, changes

AnyStrategy: TypeAlias = Strategy[Any, Any, Any]

MOST_OPPONENTS = 4
MOST_PROFILES = 200  # in each game, of the players with the most hands

_TRIAL_SECONDS, _TRIAL_SHARE = 1.5, 0.08  # a larger budget looks for smaller gains, which take more games to prove
_CHOICE_SECONDS = 0.5  # at least, for each of the policies chosen among
_SEARCH, _CHOICE, _TRIAL = range(3)


@dataclass(frozen=True)
class Tuning:
    parameters: Parameters
    verdicts: Mapping[str, Verdict]


@dataclass(frozen=True)
class Tuner:
    """`budget` is the search's simulation for each game, in about seconds of one core. It buys a fixed number of
    games, so one seed gives one file.

    With a `player`, the models are fitted to that player alone, and its own clone is not among the opponents. With
    `against`, that player's clone is the only opponent. Games are played under the `rules` asked for, or else under
    the commonest in those players' hands.
    """

    start: Parameters
    player: str | None = None
    against: str | None = None
    budget: float = 0.0
    seed: int = 0
    workers: Workers = field(default_factory=lambda: Workers(1))
    progress: Progress = quietly
    rules: AskedRules = ""

    def tune(self, tables: Mapping[str, Tables], summaries: Mapping[str, Summary], ledger: Ledger) -> Tuning:
        """A game that the logs lack, or that a named player is not in, keeps its starting values."""
        named = {name for name in (self.player, self.against) if name is not None}
        everyone = list(dict.fromkeys(player for summary in summaries.values() for player in summary.players))
        for name in named - set(everyone):
            raise unknown("player", name, everyone)
        strategies, verdicts = dict(self.start.strategies), {}
        games = [game for game, summary in summaries.items() if named <= set(summary.players)]
        portable = replace(self, workers=Workers(1), progress=quietly)
        rules = choose_rules({game: tables[game] for game in games}, self.rules, [*named])
        jobs = [partial(portable._tune_with, rules[game], dict(tables[game]), summaries[game]) for game in games]
        done = side_by_side(jobs, self.workers, self.progress, "Tuning the games")
        for game, (strategy, verdict) in zip(games, done, strict=True):
            strategies[game] = strategy.model_copy(update={"source": self._source(verdict, tables[game], ledger)})
            verdicts[game] = verdict
        if summaries and not verdicts:
            raise UsageError(f"{self.player} and {self.against} do not play the same game")
        return Tuning(Parameters(strategies, "tuned"), verdicts)

    def _tune_with(
        self, rules: ChosenRules, tables: Tables, summary: Summary, workers: Workers, progress: Progress
    ) -> tuple[AnyStrategy, Verdict]:
        return replace(self, workers=workers, progress=progress)._tune_game(rules, tables, summary)

    def _tune_game(self, rules: ChosenRules, tables: Tables, summary: Summary) -> tuple[AnyStrategy, Verdict]:
        game = rules.game
        analysis, start, title = ANALYSES[game], self.start[game], GAMES[game].title
        models, fitted, checks = start.models, start.models, []
        for step in fit_models(analysis, tables, start.models, self.player):
            models, fitted, check = step
            checks.append(check)
            self.progress(f"{title}: fitting models", len(checks), len(analysis.models))
        decisions = analysis.cloning.decisions(tables)
        strategy, clones = self._with_clones(rules, start.model_copy(update={"models": models}), decisions, summary)
        opponents = self._opponents(rules, strategy, clones, tables)
        table = list(opponents.values())

        # Logs with no decision of a kind that the policy makes, such as no-limit hands, give a search no purpose.
        budget = self.budget if len(decisions.rows) else 0
        speed = games_a_second(game, rules.rules)
        proposals = analysis.propose(start.policy, fitted, tables, self.player)
        proposed, policy = self._best(game, proposals, table, budget, speed)
        self.progress(f"{title}: trying the new policy", 0, 1)
        games = int(max(_TRIAL_SECONDS, _TRIAL_SHARE * budget) * speed)
        counter = self.against is not None
        seed = self._seed(game, _TRIAL)
        trial = try_out(policy, start.policy, table, games, seed, analysis.rivalry, self.workers, counter)

        deals = tables["deals"]
        if self.player is not None:
            deals = deals.join(tables["seats"].filter(player=self.player), on="hand_id", how="semi")
        origin = self.start.origin if self.start.origin in ("bundled", "untuned") else "starting"
        moved = changes(start.policy, proposed, policy)
        verdict = Verdict(
            game, origin, len(deals), deals["game_id"].n_unique(), checks, clones, [*opponents], moved, trial, rules
        )
        return strategy.model_copy(update={"policy": policy}) if verdict.replaced else strategy, verdict

    def _with_clones(
        self, rules: ChosenRules, strategy: AnyStrategy, decisions: Any, summary: Summary
    ) -> tuple[AnyStrategy, list[CloneCheck]]:
        """The logs' players replace the starting file's, but for a pooled clone that these logs are too few to give."""
        game, hands = rules.game, summary.hands_of
        busiest = set(sorted(hands, key=lambda name: -hands[name])[:MOST_PROFILES]) | {self.player, self.against}
        profiles: dict[str, Profile[Any]] = {
            name: Profile(hands=hands[name], habits=_habits(summary, name)) for name in hands if name in busiest
        }
        checks = []
        for clone, check in fit_clones(ANALYSES[game].cloning, decisions, strategy, rules.hands):
            profile = profiles.get(check.player, Profile(hands=check.hands))
            profiles[check.player] = profile.model_copy(update={"clone": clone})
            checks.append(check)
            self.progress(f"{GAMES[game].title}: cloning players", len(checks), len(profiles))
        if not checks and POOLED in strategy.opponents:
            profiles[POOLED] = strategy.opponents[POOLED]
        if self.against is not None and not profiles[self.against].clone:
            fewest = ANALYSES[game].cloning.fewest_hands
            raise UsageError(
                f"{self.against} cannot be cloned: that takes {fewest} hands in which its choices are known"
            )
        return strategy.model_copy(update={"opponents": profiles, "against": self.against or POOLED}), checks

    def _opponents(
        self, rules: ChosenRules, strategy: AnyStrategy, clones: Sequence[CloneCheck], tables: Tables
    ) -> dict[str, Opponent]:
        """The clones of those with the most hands; failing any, the pooled one; failing that, `baseline`."""
        game, seats = rules.game, (only(tables, rules.hands) if len(rules.hands) else tables)["seats"]
        seated = {POOLED, *seats["player"].unique()}
        cloned = [check.player for check in clones if check.player in seated]
        others = [name for name in cloned if name not in (POOLED, self.player)][:MOST_OPPONENTS]
        names = [self.against] if self.against else others or cloned[:1]
        opponents = {}
        for name in names:
            size = _usual_size(seats, name) if rules.size_varies and name in seated else rules.rules.players
            clone = Bundled(game, "heuristic", strategy.policy_of(strategy.clones()[name]))
            opponents[f"clone:{name}"] = Opponent(clone, replace(rules.rules, players=size))
        return opponents or {"baseline": Opponent(Bundled(game, "baseline", strategy.policy), rules.rules)}

    def _best(
        self, game: str, proposals: Sequence[Section], opponents: Sequence[Opponent], budget: float, speed: float
    ) -> tuple[Section, Section]:
        """The best proposal; and what a search from it reaches, if that does better on further deals."""
        analysis, start = ANALYSES[game], self.start[game].policy
        untuned = start == Parameters.load("untuned")[game].policy
        progress = partial(self.progress, f"{GAMES[game].title}: searching for a policy")
        progress(0, 1)
        Bout(start, opponents[0], 1, 0, 0).merits()  # compiled once, here, for all the workers

        def score(purpose: int, policies: Sequence[Section], games: int, generation: int = 0) -> Floats:
            seed = derive(self._seed(game, purpose), generation) // 2
            # Where bots learn through a block of deals, a few games with each opponent would teach them nothing.
            in_turn = purpose == _SEARCH and games // len(opponents) < 2 * (ENGINES[game].block - 1)
            met = [opponents[generation % len(opponents)]] if in_turn else opponents
            return merits(policies, met, games, seed, analysis.rivalry, self.workers).mean(axis=1)  # type: ignore[no-any-return]

        games = int(budget * speed)
        to_choose = max(games // 20, int(_CHOICE_SECONDS * speed))
        proposed = proposals[int(score(_CHOICE, proposals, to_choose).argmax())]
        if not games:
            return proposed, proposed
        boldness = 1.0 if untuned else 0.5
        found = search(proposed, partial(score, _SEARCH), games, boldness, self._seed(game, _SEARCH), progress)
        of_proposed, of_found = score(_CHOICE, [proposed, found], to_choose, 1)
        return proposed, found if of_found > of_proposed else proposed

    def _seed(self, game: str, purpose: int) -> int:
        """A function of the starting policy too, so that tuning a tuned file again meets new deals."""
        weights = self.start[game].policy.vector().tobytes()
        return derive((self.seed + zlib.crc32(weights)) % 2**63, purpose) // 2

    def _source(self, verdict: Verdict, tables: Tables, ledger: Ledger) -> Source:
        used = set(tables["seats"]["file"].unique())
        files = [one for one in ledger.files if one.file in used]
        logs = tuple(LogFile(name=ledger.labels[one.file], sha256=one.sha256) for one in files)
        start = PurePath(self.start.origin).name
        rules, hands, games = verdict.rules.text, verdict.hands, verdict.games
        return Source(start=start, rules=rules, hands=hands, games=games, verdict=str(verdict), logs=logs)


def _usual_size(seats: pl.DataFrame, player: str) -> int:
    """The size of table at which the player, or everyone, most often sat."""
    seats = seats.select("player", size=pl.len().over("hand_id"))
    return int((seats if player == POOLED else seats.filter(player=player))["size"].mode().sort()[0])


def _habits(summary: Summary, player: str) -> dict[str, float]:
    return {name: round(one.value, 4) for name in summary.analysis.measures if (one := summary.get(player, name))}
