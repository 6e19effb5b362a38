"""A match's result as text."""

from cardtable.games.registry import GAMES
from cardtable.runtime.wording import counted
from kibitz.cli.terminal import show_table, tell
from stats.estimation.estimates import Measure
from stats.estimation.sequential import FALSE_ALARMS
from stats.ratings.standings import Standings

_STOPPED = "by its margin. Stopping early flatters the figures above"
_SPRT_WORDS = {
    "better": f"better, {_STOPPED}",
    "worse": f"worse, {_STOPPED}",
    "undecided": "not yet told from the rest",
}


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
    tell("Under each figure: its 95% interval. The margin is the score less the opponents' mean.")
    if standings.penalties:
        tell("After a forfeit, `random` played on in the seat. The scores include its play.")
    tell(_verdict(standings))


def _verdict(standings: Standings) -> str:
    """On the first player, as the sequential test's is."""
    player, figures = next(iter(standings.players.items()))
    forfeited = sum(one["games"] for one in standings.penalties if one["player"] == player)
    if forfeited and (figures["margin"].above(0) or (standings.test and standings.test.result == "better")):
        return f"No verdict: {player} forfeited {counted(forfeited, 'game')}, so its margin is partly a stand-in's."
    if standings.test:
        return f"Sequential test at {FALSE_ALARMS:.0%}: {player} is {_SPRT_WORDS[standings.test.result]}."
    if figures["margin"].above(0) or figures["margin"].below(0):
        return f"By its margin, {player} is {'better' if figures['margin'].above(0) else 'worse'} than the rest."
    return f"These games do not tell {player} from the rest. More --games may, and --sprt stops as soon as they do."
