"""Tuning a whole parameter file."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import PurePath
from typing import Any

from cardtable.games.chance import derive
from cardtable.games.errors import unknown
from cardtable.games.jit import Floats
from cardtable.games.registry import GAMES
from cardtable.matches.workers import Workers
from cardtable.players.entrants import Bundled
from cardtable.players.parameters import Parameters
from cardtable.players.schema import LogFile, Profile, Section, Source
from logparse.corpus import Progress
from logparse.ledger import Ledger
from logparse.tables import Tables
from stats.estimates import Measure
from stats.registry import ANALYSES
from stats.summary import Summary
from stats.tuning.fitting import ModelCheck, fit_models
from stats.tuning.search import search
from stats.tuning.table import Bout, mean_merits
from stats.tuning.trial import Trial, try_out

GAIN = Measure("Gain", "Points a game over the starting policy.", "mean", digits=1)

_TRIAL_SECONDS = 1.5
_SEARCH, _CHOICE, _TRIAL = range(3)


@dataclass(frozen=True)
class Verdict:
    game: str
    start: str
    hands: int
    games: int
    models: Sequence[ModelCheck]
    trial: Trial
    searched: bool

    @property
    def replaced(self) -> bool:
        return self.trial.result == "better"

    def __str__(self) -> str:
        trial = self.trial
        ending = {
            "better": "It proved better, and replaces the starting policy.",
            "worse": "It proved worse, so the starting policy is kept.",
            "unproven": "That does not prove it better, so the starting policy is kept.",
        }[trial.result]
        against = trial.gain_against_baseline
        return (
            f"On {trial.games:,} fresh mirrored games the new policy gained {trial.gain.value:+.1f} points a game "
            f"({GAIN.interval(trial.gain)}) on the {self.start} one, and {against.value:+.1f} "
            f"({GAIN.interval(against)}) in play against baseline. {ending}"
        )

    def as_json(self) -> dict[str, Any]:
        policy = asdict(self.trial) | {
            "result": self.trial.result,
            "replaced": self.replaced,
            "searched": self.searched,
        }
        models = {check.key: asdict(check) for check in self.models}
        return {
            "hands": self.hands,
            "games": self.games,
            "models": models,
            "policy": policy,
            "verdict": str(self),
        }


@dataclass(frozen=True)
class Tuning:
    parameters: Parameters
    verdicts: Mapping[str, Verdict]


@dataclass(frozen=True)
class Tuner:
    """`budget` is the search's simulation for each game, in about seconds of one core. It buys a fixed number of
    games, so one seed gives one file. With a `player`, the models are fitted to that player alone.
    """

    start: Parameters
    player: str | None = None
    budget: float = 0.0
    seed: int = 0
    workers: Workers = field(default_factory=lambda: Workers(1))
    progress: Progress = lambda *_: None

    def tune(self, tables: Mapping[str, Tables], summaries: Mapping[str, Summary], ledger: Ledger) -> Tuning:
        """Games that the logs or the player lack keep their starting values."""
        everyone = [player for summary in summaries.values() for player in summary.players]
        if self.player is not None and self.player not in everyone:
            raise unknown("player", self.player, everyone)
        strategies, verdicts = dict(self.start.strategies), {}
        for game, summary in summaries.items():
            if self.player is None or self.player in summary.players:
                models, policy, verdicts[game] = self._tune_game(game, tables[game])
                source = self._source(verdicts[game], tables[game], ledger)
                opponents = self.start[game].opponents | _profiles(summary)
                update = {"source": source, "models": models, "policy": policy, "opponents": opponents}
                strategies[game] = self.start[game].model_copy(update=update)
        return Tuning(Parameters(strategies, "tuned"), verdicts)

    def _tune_game(self, game: str, tables: Tables) -> tuple[Section, Section, Verdict]:
        analysis, start, title = ANALYSES[game], self.start[game], GAMES[game].title
        models, fitted, checks = start.models, start.models, []
        for done, step in enumerate(fit_models(analysis, tables, start.models, self.player), 1):
            models, fitted, check = step
            checks.append(check)
            self.progress(f"{title}: fitting models", done, len(analysis.models))
        policy, searched = self._best(game, analysis.propose(start.policy, fitted, tables, self.player))
        self.progress(f"{title}: trying the new policy", 0, 1)
        games = max(int(_TRIAL_SECONDS * analysis.games_a_second), 1000)
        trial = try_out(game, policy, start.policy, games, self._seed(_TRIAL), analysis.rivalry, self.workers)
        self.progress(f"{title}: trying the new policy", 1, 1)
        deals = tables["deals"]
        if self.player is not None:
            deals = deals.join(tables["seats"].filter(player=self.player), on="hand_id", how="semi")
        name = self.start.origin if self.start.origin in ("bundled", "untuned") else "starting"
        verdict = Verdict(game, name, len(deals), deals["game_id"].n_unique(), checks, trial, searched)
        return models, policy if verdict.replaced else start.policy, verdict

    def _best(self, game: str, proposals: Sequence[Section]) -> tuple[Section, bool]:
        """The best proposal or, if that does better on further deals, what a search from it reaches."""
        analysis, start = ANALYSES[game], self.start[game].policy
        untuned = start == Parameters.load("untuned")[game].policy
        # The untuned policy plays as `baseline` does, only slower.
        opponents = [Bundled(game, kind, start) for kind in (["baseline"] if untuned else ["baseline", "heuristic"])]
        Bout(start, opponents[0], 1, 0).play()  # compiled once, here, for all the workers

        def score(purpose: int, policies: Sequence[Section], games: int, generation: int = 0) -> Floats:
            seed = derive(self._seed(purpose), generation) // 2
            return mean_merits(policies, opponents, games, seed, analysis.rivalry, self.workers)

        games = int(self.budget * analysis.games_a_second)
        to_choose = max(games // 20, analysis.games_a_second // 2)
        self.progress(f"{GAMES[game].title}: searching for a policy", 0, 1)
        proposed = proposals[int(score(_CHOICE, proposals, to_choose).argmax())]
        if not games:
            return proposed, False
        progress = partial(self.progress, f"{GAMES[game].title}: searching for a policy")
        found = search(proposed, partial(score, _SEARCH), games, 1.0 if untuned else 0.4, self._seed(_SEARCH), progress)
        of_proposed, of_found = score(_CHOICE, [proposed, found], to_choose, 1)
        return (found, True) if of_found > of_proposed else (proposed, False)

    def _seed(self, purpose: int) -> int:
        """A function of the starting file too, so that tuning a tuned file again meets new deals."""
        weights = b"".join(strategy.policy.vector().tobytes() for strategy in self.start.strategies.values())
        return derive((self.seed + zlib.crc32(weights)) % 2**63, purpose) // 2

    def _source(self, verdict: Verdict, tables: Tables, ledger: Ledger) -> Source:
        used = {name for table in ("seats", "deals") for name in tables[table]["file"].unique()}
        logs = tuple(LogFile(name=one.file, sha256=one.sha256) for one in ledger.files if one.file in used)
        start = PurePath(self.start.origin).name
        return Source(start=start, hands=verdict.hands, games=verdict.games, verdict=str(verdict), logs=logs)


def _profiles(summary: Summary) -> dict[str, Profile]:
    hands = dict(summary.counts.select("player", "hands").rows())
    return {
        player: Profile(
            hands=hands[player],
            habits={
                name: round(one.value, 4) for name in summary.analysis.measures if (one := summary.get(player, name))
            },
        )
        for player in sorted(hands)
    }
