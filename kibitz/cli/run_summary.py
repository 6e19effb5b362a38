"""What `run` prints: one screen, with the rest left to the report."""

from shlex import join

from cardtable.games.registry import GAMES
from cardtable.runtime.wording import counted
from kibitz.cli import results
from kibitz.cli.terminal import echo, echo_wrapped
from kibitz.jobs.main_job import Run
from stats.summary.summaries import FEW_HANDS, Summary


def show_run(done: Run, player: str | None) -> None:
    for game, summary in done.statistics.items():
        review, verdict = done.reviews.get(game), done.tuning.verdicts.get(game)
        echo(f"{GAMES[game].title}: {summary.extent}. {_standing(summary, player)}".rstrip())
        if review and review.first_change:
            name, leak = review.first_change
            cost = review.unit.shown(leak.cost).value
            echo_wrapped(f"  Change first: {name} {leak.name}, at about {cost:.0f} {review.unit.rate}.")
        if review and review.audit and review.audit.flags:
            echo(f"  Fairness: {counted(len(review.audit.flags), 'test')} raised a flag.")
        if verdict:
            echo_wrapped(f"  {verdict.in_a_line}")
    echo(f"\nOpen {done.outputs.report}. Also written: {done.outputs.strategy} and {done.outputs.events}.")
    if reviewed := next((name for review in done.reviews.values() for name in review.players), None):
        echo(f"One player in depth: {join(['kibitz', 'review', str(done.outputs.events), '--player', reviewed])}")
    results.show_how_to_use(done.tuning, done.outputs.strategy)


def _standing(summary: Summary, player: str | None) -> str:
    """The place of the player named, or of the logs' owner; or else who leads."""
    who = player if player in summary.hands_of else summary.players[0]
    measure, own = summary.analysis.measures[name := summary.analysis.headline[0]], summary.get(who, name)
    figure = f"{measure.show(own.value)} {measure.title.lower()}" if own else ""
    if who in summary.heroes or len(summary.players) == 1:
        return f"{who} has {figure}." * bool(figure)
    if summary.hands_of[who] < FEW_HANDS:
        return f"{who} has too few to be ranked." if who == player else "Nobody has enough to be ranked."
    place = summary.players.index(who) + 1
    return f"{who} is number {place:,} of {len(summary.players):,}" + f", with {figure}" * bool(figure) + "."
