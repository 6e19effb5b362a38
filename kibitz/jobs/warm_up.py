"""A little of every job in one game, so that its kernels are compiled before anyone waits for them."""

from cardtable.games.registry import GAMES
from cardtable.players.parameters import Parameters
from cardtable.runtime.scratch import scratch_folder
from kibitz import api
from kibitz.jobs import samples

_BUDGET = 0.2


def warm_up(game: str) -> str:
    rules = GAMES[game].rules()
    others = ["baseline"] * (rules.players - 1)
    api.match(game, ["heuristic", *others], games=1)
    with scratch_folder() as folder:
        api.match(game, ["search:samples=1", *others], games=1, logs=folder)
        api.match(game, ["heuristic", *others], games=1, logs=folder)
        logs = api.read(*samples.folder_of(samples.LOGS).glob(f"{game}-*"))
        tuning, reviews = api.tune(logs, budget=_BUDGET), api.review(logs, budget=_BUDGET)
        api.report(logs, folder / "report.html", tuning=tuning, reviews=reviews)
    api.evaluate(Parameters.load(), logs)
    return game
