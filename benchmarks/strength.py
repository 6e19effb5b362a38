"""Playing strength, on deals that no tuning has seen. `--only` picks some of the parts."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import kibitz
from benchmarks.best_responses import BestOneCardBids
from benchmarks.common import arguments, in_turn
from benchmarks.rivals import Reckless, gin_only
from benchmarks.stopwatch import Timed
from cardtable.matches.match import Match
from cardtable.players.entrants import Entrant, entrant
from cardtable.runtime.workers import available_cores
from kibitz.defaults import BUDGET
from stats.estimation.estimates import Measure, estimate
from stats.ratings.match_result import MatchResult, deals_of, relative_score

SEED = 20_261_225
FIGURES = {"ohhell": "exact_bid_rate", "gin": "win_rate", "cribbage": "win_rate"}

_RATE, _MEAN = Measure("", ""), Measure("", "", "mean", digits=1)


@dataclass(frozen=True)
class Bench:
    logs: Path
    tiny: bool
    folder: Path

    def play(
        self, game: str, player: str | Entrant, opponent: str | Entrant, games: int, rules: str = ""
    ) -> MatchResult:
        players = [player, *[opponent] * (3 if game == "ohhell" else 1)]
        games = 2 if self.tiny else games
        standings = kibitz.match(game, players, games=games, seed=SEED, rules=rules, workers=available_cores())
        (name, figures), (other, _), *_ = standings.players.items()
        results = f"{FIGURES[game]} {_RATE.quote(figures[FIGURES[game]])}, score {_MEAN.quote(figures['mean_score'])}"
        if game == "gin" and (knocks := standings.outcome["knocks"][:, 0].sum()):
            results += f", undercut on {standings.outcome['undercuts'][:, 1].sum() / knocks:.0%} of {knocks:.0f} knocks"
        print(f"{game} {rules}: {name} against {other}: {results}".replace(f"{self.folder}/", ""), flush=True)
        return standings

    def tuned(self, name: str, *logs: Path, budget: float = 0.0, **options: Any) -> Path:
        tuning = kibitz.tune(kibitz.read(*logs), budget=budget * (not self.tiny), workers=available_cores(), **options)
        kibitz.save(tuning.parameters, file := self.folder / f"{name}.toml")
        return file

    def marjj(self) -> Entrant:
        file = self.folder / "real.toml"
        return entrant("gin", f"clone:MARJJ@{file if file.exists() else self.tuned('real', self.logs / 'gin/eaai')}")

    def seconds_a_move(self, game: str, player: Entrant) -> float:
        """Over all of a player's moves in a few games, in this process, after one game to warm up."""
        timed = Timed(player.new_bot)
        match = Match.between(game, [Entrant("", timed), *["baseline"] * (3 if game == "ohhell" else 1)], seed=SEED + 1)
        for index in range(2 if self.tiny else 7):
            match.play_game(index)
            timed.times[: len(timed.times) * (index == 0)] = []
        return sum(timed.times) / len(timed.times)


def heuristics(bench: Bench) -> None:
    untuned, logs = kibitz.Parameters.load("untuned"), (bench.logs / "ohhell", bench.logs / "gin")
    budgets = {"logs-alone": 0.0, "default-budget": BUDGET}
    files = [] if bench.tiny else [bench.tuned(name, *logs, start=untuned, budget=one) for name, one in budgets.items()]
    for game in ("ohhell", "gin"):
        for player in ("heuristic@untuned", *(f"heuristic@{file}" for file in files), "heuristic"):
            bench.play(game, player, "baseline", 2000)


def gin_rules(bench: Bench) -> None:
    for rules in ("eaai", "oklahoma", "monash"):
        bench.play("gin", "heuristic", "baseline", 6000, rules)
    bench.play("gin", "heuristic", bench.marjj(), 6000)


def one_card(bench: Bench) -> None:
    """Games of ten one-card hands."""
    players = "heuristic", Entrant("the best play", BestOneCardBids)
    ours, best = (bench.play("ohhell", one, "baseline", 2000, "rotate=on,sizes=1" + "-1" * 9) for one in players)
    wins = (f"{one.outcome['wins'][:, 0].mean():.1%}" for one in (ours, best))
    short = estimate(best.outcome["score"][:, 0] - ours.outcome["score"][:, 0], deals_of(ours.outcome))
    print(f"games won: {' and '.join(wins)}; the best play gains {Measure('', '', 'mean').quote(short)} points a game")


def ohhell_search(bench: Bench) -> None:
    from benchmarks.ismcts import Ismcts, calibrated_simulations  # no other part needs OpenSpiel

    search = entrant("ohhell", "search:samples=8" if bench.tiny else "search")
    seconds = bench.seconds_a_move("ohhell", search)
    simulations = calibrated_simulations(seconds, lambda rival: bench.seconds_a_move("ohhell", rival))
    rival = Ismcts(simulations).entrant()
    print(f"search takes {1000 * seconds:.1f} ms a move; ISMCTS, with {simulations} simulations, ", end="")
    print(f"{1000 * bench.seconds_a_move('ohhell', rival):.1f} ms")
    ours, theirs = (bench.play("ohhell", player, "baseline", 100).outcome for player in (search, rival))
    ratio = estimate(ours["score"][:, 0], deals_of(ours), weights=theirs["score"][:, 0], kind="ratio")
    print(f"search scores {Measure('', '', 'ratio').quote(ratio)} times what ISMCTS does with the same cards")


def gin_search(bench: Bench) -> None:
    search = entrant("gin", "search:samples=8" if bench.tiny else "search")
    print(f"search takes {1000 * bench.seconds_a_move('gin', search):.1f} ms a move")
    for opponent, games in (("baseline", 120), (bench.marjj(), 400)):
        bench.play("gin", search, opponent, games)


def counters(bench: Bench) -> None:
    """Tune on the logs of an opponent that the bundled file has never met, then play the opponent itself."""
    for game, opponent in (
        ("ohhell", Entrant("reckless", Reckless)),
        ("gin", gin_only()),
        ("gin", entrant("gin", "groups")),
    ):
        players: list[str | Entrant] = ["baseline", *[opponent] * (3 if game == "ohhell" else 1)]
        kibitz.match(
            game, players, games=30 if bench.tiny else 100, seed=1, logs=(logs := bench.folder / opponent.name)
        )
        file = bench.tuned(opponent.name, logs, budget=BUDGET, against=opponent.name + "#1" * (game == "ohhell"))
        games = 400 if game == "ohhell" else 4000
        new, old = (bench.play(game, player, opponent, games).outcome for player in (f"heuristic@{file}", "heuristic"))
        rivalry = float(game == "gin")
        gain = estimate(relative_score(new, 0, rivalry) - relative_score(old, 0, rivalry), deals_of(new))
        print(f"{game}: tuning gains {_MEAN.quote(gain)} points a game")


PARTS: dict[str, Callable[[Bench], None]] = {
    one.__name__: one for one in (heuristics, gin_rules, one_card, ohhell_search, gin_search, counters)
}


def main() -> None:
    chosen = arguments(__doc__, logs=True, parts=list(PARTS))
    with TemporaryDirectory() as folder:
        for part in in_turn(chosen.only):
            PARTS[part](Bench(chosen.logs, chosen.tiny, Path(folder)))


if __name__ == "__main__":
    main()
