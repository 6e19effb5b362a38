"""Fitting and tuning a game's bundled parameter file, from the league alone. No real log goes in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import kibitz
from cardtable.games.registry import GAMES
from cardtable.matches.match import Match
from cardtable.players.entrants import Bundled, Entrant, entrant
from cardtable.players.parameters import Parameters, bundled_file
from cardtable.players.schema import POOLED, Profile, Section, Source, Strategy
from cardtable.runtime.records import Floats
from cardtable.runtime.workers import Workers
from league.fixtures import LEAGUES, Fixture, League
from logparse.tables import EventTables
from stats.ratings.match_result import relative_score
from stats.tuning.fitting import fit_models
from stats.tuning.method import TUNING_METHODS
from stats.tuning.search import search

SEED = 7_000
_FITS = 3  # of the models in each round, as one that learns from its own samples needs a few


@dataclass(frozen=True)
class Round:
    """One round of a league, in which the opponents stay as they are."""

    game: str
    league: League
    opponents: Sequence[Entrant]
    seed: int

    def match(self, policy: Section, place: int, seed: int) -> Match:
        rules = GAMES[self.game].rules(self.league.fixtures[place].rules)
        others = (replace(self.opponents[place], name=f"opponent {seat}") for seat in range(1, rules.players))
        return Match(self.game, rules, (Entrant("new", Bundled(self.game, "heuristic", policy)), *others), seed + place)

    def merits(self, job: tuple[Section, int, float]) -> Floats:
        """A policy's mean merit in each fixture. The job also has the seed, and how many times the usual games."""
        (policy, seed, times), merits = job, []
        for place, fixture in enumerate(self.league.fixtures):
            outcome = self.match(policy, place, seed).play(int(fixture.games * times))
            merits.append(
                (relative_score(outcome, 0, self.league.rivalry) + self.league.win * outcome["wins"][:, 0]).mean()
            )
        return np.array(merits)

    def logs(self, policy: Section, folder: Path) -> EventTables:
        for place, fixture in enumerate(self.league.fixtures):
            players, games = self.match(policy, place, 0).entrants, int(fixture.games * self.league.logged)
            kibitz.match(self.game, players, games=games, seed=self.seed + place, rules=fixture.rules, logs=folder)
        return kibitz.read(folder).tables[self.game]

    def improved(self, strategy: Strategy, games: int, folder: Path, workers: Workers) -> Strategy:
        method, tables, models = TUNING_METHODS[self.game], self.logs(strategy.policy, folder), strategy.models
        for _ in range(_FITS):
            *_, (_, models, _) = fit_models(method, tables, models, None)
        strategy = strategy.model_copy(update={"models": models})
        decisions = method.cloning.decisions(tables)
        pooled: Profile = Profile(hands=len(tables["seats"]), clone=method.cloning.fit(decisions, strategy))
        weights = np.array([fixture.weight for fixture in self.league.fixtures])
        each = sum(fixture.games for fixture in self.league.fixtures)

        def score(policies: Sequence[Section], games: int, generation: int) -> Floats:
            seed = self.seed + 100 * (generation + 1)
            merits = np.array(list(workers.map(self.merits, [(one, seed, max(games // each, 1)) for one in policies])))
            return np.asarray(np.average(merits, axis=1, weights=weights))

        proposals = [strategy.policy, *method.propose(strategy.policy, models, tables, None)]
        start = proposals[int(score(proposals, 8 * each, 900).argmax())]
        policy = search(start, score, games, 0.5, self.seed, lambda *_: None, games_each=each)
        print(f"before, proposed and after: {score([strategy.policy, start, policy], 12 * each, 901).round(2)}")
        source = Source(start="league", hands=len(tables["deals"]), games=tables["deals"]["game_id"].n_unique())
        return strategy.model_copy(
            update={"policy": policy, "source": source, "opponents": strategy.opponents | {POOLED: pooled}}
        )


def bundle(game: str, folder: Path, workers: Workers) -> None:
    league, earlier = LEAGUES[game], Path(__file__).with_name("earlier") / f"{game}.toml"
    first = entrant(game, f"heuristic:{league.first_changes}@{earlier}").new_bot
    assert isinstance(first, Bundled)
    strategy, itself = (
        Parameters.load(earlier)[game].model_copy(update={"policy": first.policy}),
        folder / "itself.toml",
    )

    def opponent(fixture: Fixture) -> Entrant:
        return entrant(game, fixture.opponent.format(earlier=earlier, itself=itself))

    for number, games in enumerate(league.searched):
        itself.write_text(Parameters({game: strategy}).text_for(itself), "utf-8")
        playing = Round(game, league, list(map(opponent, league.fixtures)), SEED + 1_000_000 * number)
        strategy = playing.improved(strategy, games, folder / f"logs-{number}", workers)
    bundled_file(game).write_text(Parameters({game: strategy}).text_for(itself), "utf-8")
