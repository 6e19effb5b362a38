"""Results as text."""

from collections.abc import Mapping
from decimal import Decimal

from cardtable.games.registry import GAMES
from kibitz.cli.ratings import show_record
from kibitz.cli.terminal import note, say, show_table
from stats.estimates import Estimate, Measure
from stats.evaluation import Evaluation
from stats.registry import ANALYSES
from stats.sequential import FALSE_ALARMS
from stats.standings import Standings
from stats.summary import Summary
from stats.tuning.tuner import Tuning
from stats.wording import counted

_FINDINGS_SHOWN = 3
_STOPPED = "by its margin. Stopping early flatters the figures above"
_SPRT_WORDS = {
    "better": f"better, {_STOPPED}",
    "worse": f"worse, {_STOPPED}",
    "undecided": "not yet told from the rest",
}


def _cell(measure: Measure, estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    return f"{measure.show(estimate.value)}\n{measure.interval(estimate)}\nn={estimate.n:,}"


def _amounts(by_unit: Mapping[str, str]) -> str:
    return "\n".join(f"{Decimal(amount):+,f} {unit.replace('_', ' ')}" for unit, amount in by_unit.items())


def _title(summary: Summary) -> str:
    return f"{GAMES[summary.game].title}: {counted(summary.hands, 'hand')} in {counted(summary.games, 'game')}"


def show_findings(summary: Summary) -> None:
    for finding in summary.findings()[:_FINDINGS_SHOWN]:
        say(f"  - {finding.sentence}")


def show_overview(summaries: Mapping[str, Summary]) -> None:
    for summary in summaries.values():
        say(_title(summary))
        show_findings(summary)
        say()


def show_statistics(summaries: Mapping[str, Summary]) -> None:
    for summary in summaries.values():
        measures = {name: summary.analysis.measures[name] for name in summary.analysis.headline}
        hands = dict(summary.counts.select("player", "hands").rows())
        sums = sorted({name for money in summary.money.values() for name in money})
        rows = (
            [
                player,
                f"{hands[player]:,}",
                *(_cell(one, summary.get(player, name)) for name, one in measures.items()),
                *(_amounts(summary.money[player].get(name, {})) for name in sums),
            ]
            for player in summary.players
        )
        titles = [*(one.title for one in measures.values()), *map(str.capitalize, sums)]
        show_table(["Player", "Hands", *titles], rows, _title(summary))
        show_findings(summary)
        show_record(summary.record)
        say()
    say("Under each figure: its 95% interval and its number of cases. The report and --json have the breakdowns.")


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
