"""A match's result as text."""

from cardtable.games.registry import GAMES
from cardtable.runtime.wording import counted
from kibitz.cli.terminal import echo_wrapped, show_table
from stats.estimation.estimates import Measure
from stats.estimation.sequential import FALSE_ALARMS
from stats.ratings.match_result import MatchResult

_STOPPED = "by its margin. Stopping early flatters the figures above"
_SPRT_WORDS = {
    "better": f"better, {_STOPPED}",
    "worse": f"worse, {_STOPPED}",
}


def show_match(result: MatchResult) -> None:
    match, first = result.outcome.match, next(iter(result.players.values()))
    measures = {
        name: Measure(name.replace("_", " ").capitalize(), "", "rate" if "rate" in name else "mean", digits=1)
        for name in first
    }
    rows = (
        [
            player,
            *(f"{one.show(figures[name].value)}\n{one.interval(figures[name])}" for name, one in measures.items()),
        ]
        for player, figures in result.players.items()
    )
    game, games = GAMES[match.game], counted(len(result.outcome.tallies), "game")
    title = f"{game.title} ({game.describe(match.rules)}): {games}, seed {match.seed}"
    show_table(["Player", *(one.title for one in measures.values())], rows, title)
    echo_wrapped("Under each figure: its 95% interval. The margin is the score less the opponents' mean.")
    if result.penalties:
        echo_wrapped("After a forfeit, `random` played on in the seat. The scores include its play.")
    echo_wrapped(_verdict(result))


def _verdict(result: MatchResult) -> str:
    """A sentence on whether the first player is better than the rest."""
    player, figures = next(iter(result.players.items()))
    forfeited = sum(one["games"] for one in result.penalties if one["player"] == player)
    if forfeited and (figures["margin"].above(0) or (result.test and result.test.result == "better")):
        return f"No verdict: {player} forfeited {counted(forfeited, 'game')}, so its margin is partly a stand-in's."
    if result.test and result.test.decided:
        return f"Sequential test at {FALSE_ALARMS:.0%}: {player} is {_SPRT_WORDS[result.test.result]}."
    if not result.test and (figures["margin"].above(0) or figures["margin"].below(0)):
        return f"By its margin, {player} is {'better' if figures['margin'].above(0) else 'worse'} than the rest."
    untold = f"These games do not tell {player} from the rest"
    if result.test:
        untold = f"Sequential test at {FALSE_ALARMS:.0%}: {player} is not yet told from the rest"
    if more := result.more_games_needed:
        return f"{untold}. If its margin is truly {figures['margin'].value:+.2g}, about {more:,} more games would."
    return f"{untold}. More --games may."
