"""Hold'em: playing strength on deals that no tuning has seen, and range inference on real hands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import kibitz
from benchmarks.best_responses import LocalBestResponse
from benchmarks.common import arguments, in_turn
from benchmarks.rivals import TightAggressive
from benchmarks.stopwatch import Timed
from cardtable.games.holdem.engine import BLOCK
from cardtable.matches.match import Match
from cardtable.players.entrants import Entrant, entrant
from cardtable.runtime.workers import available_cores
from stats.estimation.estimates import Measure, estimate
from stats.games.holdem import models
from stats.ratings.match_result import deals_of
from stats.summary.selection import only
from stats.tuning.fitting import fit_models
from stats.tuning.method import TUNING_METHODS

SEED = 20_261_226

_WINNINGS = Measure("", "", "mean", digits=1)


@dataclass(frozen=True)
class Bench:
    logs: Path
    tiny: bool

    def play(self, players: Sequence[str | Entrant], games: int, rules: str = "") -> None:
        """A bot learns through a block of deals, so the interval is by deals or by blocks, whichever is wider."""
        games = 2 * len(players) if self.tiny else games
        outcome = kibitz.match(
            "holdem", players, games=games, seed=SEED, rules=rules, workers=available_cores()
        ).outcome
        won, deals = outcome["hundredths_of_big_blinds"][:, 0], deals_of(outcome)
        widest = max((estimate(won, by) for by in (deals, deals // BLOCK)), key=lambda one: one.high or -np.inf)
        first, *others = (one if isinstance(one, str) else one.name for one in players)
        table = f"{first} against {', '.join(others)}{f' ({rules})' if rules else ''}"
        print(f"{table}: {_WINNINGS.quote(widest)} big blinds per 100", flush=True)


def heuristic(bench: Bench) -> None:
    for opponent in ("baseline", "random", "raiser"):
        bench.play(["heuristic", opponent], 20_000)
    bench.play(["heuristic", "baseline"], 10_000, "one-three")


def sound_opponent(bench: Bench) -> None:
    rival = Entrant("tight-aggressive", TightAggressive)
    bench.play(["heuristic", rival], 40_000)
    bench.play(["heuristic", *[rival] * 5], 60_000)


def position(bench: Bench) -> None:
    """How `heuristic` enters pots, at a table of its like."""
    for seats in (2, 6):
        with TemporaryDirectory() as folder:
            kibitz.match("holdem", ["heuristic"] * seats, games=seats if bench.tiny else 3000, seed=SEED, logs=folder)
            logs = kibitz.read(folder, aliases={f"heuristic#{seat}": "heuristic" for seat in range(seats)})
        summary = kibitz.statistics(logs)["holdem"]
        label = summary.analysis.breakdowns["position"].label
        for name in ("vpip", "pfr", "three_bet"):
            shares = (f"{label(level)} {one.value:.0%}" for level, one in summary.split(None, name, "position").items())
            print(f"{seats} seats, {name}: {', '.join(shares)}")


def exploiting(bench: Bench) -> None:
    bench.play([Entrant("local best response", LocalBestResponse), "heuristic:modelling.learning=0"], 2000)


def modelling(bench: Bench) -> None:
    """Against itself with no ranges, and with ranges but nothing learnt; then each of those against the same others."""
    lesser = ("heuristic:modelling.ranges=0", "heuristic:modelling.learning=0")
    for player in lesser:
        bench.play(["heuristic", player], 20_000)
    for player in lesser:
        for opponent in ("baseline", "random", "raiser"):
            bench.play([player, opponent], 10_000)


def search(bench: Bench) -> None:
    timed = Timed(entrant("holdem", "search").new_bot)
    match = Match.between("holdem", [Entrant("", timed), "heuristic"], seed=SEED + 1)
    match.play(4)
    timed.times.clear()
    match.play(4 if bench.tiny else 100)
    print(f"search takes {1000 * np.mean(timed.times):.1f} ms a move")
    bench.play(["search", "heuristic"], 4000)


def ranges(bench: Bench) -> None:
    """Every other hand is scored: under the bundled models, and under those fitted on the rest."""
    bundled = kibitz.Parameters.load()["holdem"].models
    for folder in ("phh/pluribus", "pokerstars")[: 2 - bench.tiny]:
        tables = kibitz.read(bench.logs / "holdem" / folder).tables["holdem"]
        hands = tables["deals"].with_columns(odd=pl.int_range(pl.len()) % 2 == 1)
        seen, unseen = (only(tables, hands.filter(odd=odd)["hand_id"]) for odd in (False, True))
        *_, (fitted, _, _) = fit_models(TUNING_METHODS["holdem"], seen, bundled, None)
        for name, some in (("bundled", bundled), ("fitted", fitted)):
            for key, score in TUNING_METHODS["holdem"].evaluate(unseen, some).items():
                if score:
                    print(f"{folder}, {name}: {key} {models.SCORES[key].quote(score)}")


PARTS: dict[str, Callable[[Bench], None]] = {
    one.__name__: one for one in (heuristic, sound_opponent, position, exploiting, modelling, search, ranges)
}


def main() -> None:
    chosen = arguments(__doc__, logs=True, parts=list(PARTS))
    for part in in_turn(chosen.only):
        PARTS[part](Bench(chosen.logs, chosen.tiny))


if __name__ == "__main__":
    main()
