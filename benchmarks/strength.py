"""Playing strength against `baseline`, on deals that no tuning has seen."""

from pathlib import Path
from tempfile import TemporaryDirectory

import kibitz
from benchmarks.common import arguments
from cardtable.matches.workers import available_cores
from kibitz.defaults import BUDGET
from stats.estimates import Measure

SEED = 20_261_225
_RATE = Measure("", "")


def show(game: str, player: str, opponents: list[str], games: int, figure: str) -> None:
    standings = kibitz.match(game, [player, *opponents], games=games, seed=SEED, workers=available_cores())
    name = player.replace(str(Path(player.partition("@")[2]).parent) + "/", "")
    result = next(iter(standings.players.values()))[figure]
    print(f"{game}: {name} against {opponents[0]}: {figure} {_RATE.quote(result)}", flush=True)


def main() -> None:
    chosen = arguments(__doc__, logs=True)
    games, logs = 8 if chosen.tiny else 2000, kibitz.read(chosen.logs / "ohhell", chosen.logs / "gin")
    with TemporaryDirectory() as folder:
        players = ["heuristic@untuned"]
        for name, budget in [("logs-alone", 0.0), ("default-budget", BUDGET)][: 1 if chosen.tiny else 2]:
            tuning = kibitz.tune(
                logs, start=kibitz.Parameters.load("untuned"), budget=budget, workers=available_cores()
            )
            kibitz.save(tuning.parameters, file := Path(folder, f"{name}.toml"))
            players.append(f"heuristic@{file}")
        for player in [*players, "heuristic"]:
            show("ohhell", player, ["baseline"] * 3, games, "exact_bid_rate")
        for player in [*players, "heuristic", "ladder", "groups"]:
            show("gin", player, ["baseline"], games, "win_rate")
        show("gin", "heuristic", ["ladder"], games, "win_rate")


if __name__ == "__main__":
    main()
