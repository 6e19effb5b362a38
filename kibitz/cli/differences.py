"""The changes between two sets of logs, as text."""

from collections.abc import Mapping

from cardtable.games.registry import GAMES
from cardtable.runtime.wording import counted
from kibitz.cli.terminal import echo, echo_wrapped, show_table
from stats.estimation.estimates import Measure
from stats.summary.analysis import ANALYSES
from stats.summary.differences import Changes, Difference

_PLAYERS_SHOWN, _NAMES_SHOWN = 12, 6
_HEADINGS = ("", "Before", "After", "Change", "95% interval", "Real?")


def show_changes(games: Mapping[str, Changes]) -> None:
    """Print each player's headline figures, and any other that really changed."""
    for game, changes in games.items():
        analysis, players = ANALYSES[game], changes.players
        ranked = sorted(players, key=lambda player: not any(one.real for one in players[player].values()))
        for player in ranked[:_PLAYERS_SHOWN]:
            shown = {name: one for name, one in players[player].items() if one.real or name in analysis.headline}
            rows = (_row(analysis.measures[name], one) for name, one in shown.items())
            show_table(_HEADINGS, rows, f"{GAMES[game].title}: {player}")
            echo()
        if len(ranked) > _PLAYERS_SHOWN:
            echo(f"... and {counted(len(ranked) - _PLAYERS_SHOWN, 'more player')}, whom --json lists.")
        for when, names in (("before", changes.only_before), ("after", changes.only_after)):
            if names:
                echo_wrapped(f"Only {when}: {', '.join(names[:_NAMES_SHOWN])}{', ...' * (len(names) > _NAMES_SHOWN)}.")
        if compared := sum(map(len, players.values())):
            echo_wrapped(
                f"A change is real if it stands out among all {compared:,} figures compared. The games needed are "
                "more in each set, if the change is truly as large as it seems.\n"
            )


def _row(measure: Measure, one: Difference) -> list[str]:
    def signed(change: float) -> str:
        return "+" * (change > 0) + measure.show(change)

    interval = "none" if one.low is None or one.high is None else f"{signed(one.low)} to {signed(one.high)}"
    needed = one.more_games_needed
    verdict = "yes" if one.real else f"needs {needed:,} games" if needed and needed < 10**6 else "not shown"
    return [measure.title, measure.show(one.before), measure.show(one.after), signed(one.change), interval, verdict]
