"""Results as text."""

from collections.abc import Mapping

from cardtable.games.registry import GAMES
from kibitz.cli.terminal import note, say, show_table
from stats.estimates import Measure
from stats.evaluation import Evaluation
from stats.registry import ANALYSES
from stats.sequential import FALSE_ALARMS
from stats.standings import Standings
from stats.tuning.tuner import Tuning
from stats.wording import counted

_STOPPED = "by its margin. Stopping early flatters the figures above"
_SPRT_WORDS = {
    "better": f"better, {_STOPPED}",
    "worse": f"worse, {_STOPPED}",
    "undecided": "not yet told from the rest",
}


def show_tuning(tuning: Tuning) -> None:
    for game, verdict in tuning.verdicts.items():
        say(f"{GAMES[game].title}, tuned on {counted(verdict.hands, 'hand')}")
        for check in (*verdict.models, *verdict.clones):
            say(f"  - {check}")
        say(f"  - {verdict}")
        say()


def show_evaluations(evaluations: Mapping[str, Evaluation]) -> None:
    for game, evaluation in evaluations.items():
        rows = (
            [f"{measure.title} ({name})", measure.show(one.value), measure.interval(one), f"{one.n:,}"]
            for name, measure in ANALYSES[game].scores.items()
            if (one := evaluation.scores[name])
        )
        show_table(
            ["Score", "Value", "95% interval", "n"],
            rows,
            f"{GAMES[game].title}: {counted(evaluation.hands, 'hand')}",
        )
        say()


def warn_of_fitted_logs(evaluations: Mapping[str, Evaluation]) -> None:
    if files := sorted({file for evaluation in evaluations.values() for file in evaluation.fitted_on}):
        note(f"The scores flatter the file: it was fitted on {len(files)} of these logs, such as {files[0]}.")


def show_standings(standings: Standings) -> None:
    match, first = standings.outcome.match, next(iter(standings.players.values()))
    measures = {
        name: Measure(name.replace("_", " ").capitalize(), "", "rate" if "rate" in name else "mean", digits=1)
        for name in first
    }
    rows = (
        [
            player,
            *(f"{one.show(figures[name].value)}\n{one.interval(figures[name])}" for name, one in measures.items()),
        ]
        for player, figures in standings.players.items()
    )
    game, games = GAMES[match.game], counted(len(standings.outcome.tallies), "game")
    title = f"{game.title} ({game.describe(match.rules)}): {games}, seed {match.seed}"
    show_table(["Player", *(one.title for one in measures.values())], rows, title)
    say("Under each figure: its 95% interval. The margin is the score less the opponents' mean.")
    if standings.test:
        first_player, result = next(iter(standings.players)), standings.test.result
        say(f"Sequential test at {FALSE_ALARMS:.0%}: {first_player} is {_SPRT_WORDS[result]}.")
