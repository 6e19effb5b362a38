"""The commands that find a hand, show it, and compare two sets of logs."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from kibitz.defaults import HANDS_TOP, REVIEW_BUDGET

if TYPE_CHECKING:
    from kibitz.cli.log_reader import LogReader
    from stats.summary.selection import Selection


def hands(
    sort: Annotated[
        Literal["result", "cost", "pot", "time"] | None,
        Option(help="The largest or latest first. cost is of the mistakes made.", show_default="as in the logs"),
    ] = None,
    reverse: Annotated[bool, Option("--reverse", help="The other way: the worst losses first.")] = False,
    top: Annotated[int, Option(min=0, help="The most to list. 0 is all.")] = HANDS_TOP,
    budget: Annotated[float, Option(min=0.01, max=1e6, metavar="SECONDS", help="To grade, for cost.")] = REVIEW_BUDGET,
    *,
    selection: "Selection",
    reader: "LogReader",
) -> None:
    """List hands, each with the place by which `replay` finds it."""
    from cardtable.players.parameters import Parameters
    from kibitz.cli import hand_lists
    from kibitz.jobs.finding_hands import list_hands
    from stats.review.options import ReviewOptions

    with reader.open() as (corpus, pool):
        grading = ReviewOptions(Parameters.load(), budget, 0, workers=pool, progress=corpus.options.progress)
        rows, ledger = list_hands(corpus, selection, sort, reverse, top, grading)
        reader.account(ledger)
        if rows.is_empty():
            reader.give_up_on(selection, corpus, ledger)
    if reader.result(ledger, {"hands": hand_lists.as_json(rows)} if reader.as_json else {}):
        hand_lists.show_hands(rows, cut=len(rows) == top)


def replay(
    place: Annotated[str, Argument(metavar="FILE:LINE", help="Any line of the hand.")],
    paths: Annotated[
        list[Path] | None, Argument(metavar="[PATH...]", help="Where to look, if in a store or a larger log.")
    ] = None,
    out: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="A page to step through it in.")] = None,
    player: Annotated[str | None, Option(metavar="NAME", help="From whose seat the page shows it.")] = None,
    *,
    reader: "LogReader",
) -> None:
    """Show one hand in the terminal, or write it as a page."""
    from kibitz.cli import hand_lists
    from kibitz.cli.terminal import echo, show_json
    from kibitz.jobs import report_file
    from kibitz.jobs.finding_hands import Place

    wanted = Place.of(place)
    with replace(reader, paths=paths or [wanted.container]).open() as (corpus, _):
        hand = wanted.hand_in(corpus)
        if out:
            report_file.write_replay(out, hand, player, corpus.inputs)
    if reader.as_json:
        show_json(hand_lists.hand_as_json(hand) | ({"outputs": {"report": out}} if out else {}))
    elif out:
        echo(f"Wrote {out}")
    else:
        hand_lists.show_hand(hand)


def diff(
    paths: Annotated[tuple[Path, Path], Argument(metavar="BEFORE AFTER", help="Each is a log, a folder or a store.")],
    *,
    selection: "Selection",
    reader: "LogReader",
) -> None:
    """How each player's figures changed between two sets of logs, and what of that is real."""
    from kibitz.cli.differences import show_changes
    from kibitz.cli.terminal import NOTHING_USABLE, fail, show_json
    from stats.summary.differences import differences

    summaries, totals = [], {}
    for side, path in zip(("before", "after"), paths, strict=True):
        with replace(reader, paths=[path]).analysed(selection=selection, room=0) as logs:
            summaries.append(logs.summaries)
            totals[side] = logs.ledger.totals()
    found = differences(*summaries)
    if reader.as_json:
        show_json({"games": {game: changes.as_json() for game, changes in found.items()}, "totals": totals})
    else:
        show_changes(found)
    if not any(changes.players for changes in found.values()):
        fail("no player is in both. To compare two names, join them: --alias OLD=NEW", NOTHING_USABLE)
