"""What tuning and evaluation found, as text."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from shlex import join

from cardtable.games.registry import GAMES
from cardtable.runtime.wording import counted
from kibitz.cli.terminal import echo, echo_error, echo_wrapped, show_table
from stats.models.evaluation import Evaluation
from stats.tuning.method import TUNING_METHODS
from stats.tuning.tuner import Tuning

_HABITS_SHOWN = 8


def show_tuning(tuning: Tuning) -> None:
    for game, verdict in tuning.verdicts.items():
        echo(f"{GAMES[game].title}, tuned on {counted(verdict.hands, 'hand')}")
        habits = [f"{player} {habits}." for player, habits in verdict.habits.items()][:_HABITS_SHOWN]
        for line in (*verdict.paragraphs, *habits, verdict.in_brief):
            echo_wrapped(f"  - {line}")
        echo()


def show_how_to_use(tuning: Tuning, file: Path) -> None:
    """Print a `match` command to try the file, in a game whose policy was improved if there is one."""
    verdicts = [verdict for verdict in tuning.verdicts.values() if verdict.rules.playable]
    if not verdicts:
        return
    verdict = max(verdicts, key=lambda verdict: (verdict.replaced, verdict.hands))
    name, opponent = next(iter(verdict.opposition.main.items()))
    tuned = verdict.bot.partition("@")[0] or "heuristic"
    bots = [f"{tuned}@{file}", *[name + f"@{file}" * name.startswith("clone:")] * (opponent.rules.players - 1)]
    flags = replace(verdict.rules, rules=opponent.rules).flags
    echo(f"To play the file: {join(['kibitz', 'match', verdict.game, *bots, *flags])}")


def show_evaluations(evaluations: Mapping[str, Evaluation]) -> None:
    for game, evaluation in evaluations.items():
        rows = (
            [f"{measure.title} ({name})", measure.show(one.value), measure.interval(one), f"{one.n:,}"]
            for name, measure in TUNING_METHODS[game].scores.items()
            if (one := evaluation.scores[name])
        )
        show_table(
            ["Score", "Value", "95% interval", "n"],
            rows,
            f"{GAMES[game].title}: {counted(evaluation.hands, 'hand')}",
        )
        echo()


def warn_of_fitted_logs(evaluations: Mapping[str, Evaluation]) -> None:
    if files := sorted({file for evaluation in evaluations.values() for file in evaluation.fitted_on}):
        echo_error(f"The scores flatter the file: it was fitted on {len(files)} of these logs, such as {files[0]}.")
