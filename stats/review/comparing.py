"""Two bots shown the same positions: where they disagree, and what that is worth."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial

import polars as pl

from cardtable.games.penalties import ForfeitError
from cardtable.matches import hooks
from cardtable.matches.protocol.messages import Start, salt_of
from cardtable.matches.seated_bots import start_bot
from cardtable.players.entrants import Entrant, with_distinct_names
from cardtable.players.roster import Bot
from cardtable.runtime.errors import UsageError
from cardtable.runtime.seeds import derive
from logparse.tables import EventTables
from stats.logged_rules import ChosenRules
from stats.review.coach import COACHES, Decision
from stats.review.data import ReviewData
from stats.review.grading import GRADES, Grader
from stats.review.hands import Hand, hands_a_game, hands_in, in_chunks, within
from stats.review.leaks import Costs
from stats.review.options import ReviewOptions
from stats.review.player_reviews import Graded, concluded
from stats.review.results import Review

_QUICKER = 2  # times, than grading: nothing has to find the better move


def games_to_compare(game: str, budget: float) -> int:
    """How many games give the positions that the budget can weigh."""
    return int(_QUICKER * budget * COACHES[game].graded_a_second / COACHES[game].moves_a_game) + 4


def compare(rules: ChosenRules, tables: EventTables, bots: Sequence[Entrant], options: ReviewOptions) -> Review:
    """Compare two bots in the logs' positions.

    Each bot's `cost` is what it loses by not making the other's moves, so the two are opposite.
    """
    game = rules.game
    speed, (first, second) = _QUICKER * COACHES[game].graded_a_second, with_distinct_names(bots)
    data = ReviewData(game, tables, options)
    usable = data.seats
    seats = within(usable.filter("whole").with_columns(player=pl.lit("")), options.budget * speed)
    if seats.is_empty():
        return Review(game, rules, {})
    logged, grader = hands_in(game, tables, seats["hand_id"]), data.grader()
    jobs = [partial(_weigh, grader, (first, second), chunk) for chunk in in_chunks(seats, logged, speed // 2)]
    costs = Costs(pl.concat(options.run(game, "asking both bots", jobs)), seats, hands_a_game(tables, tables["seats"]))
    names = {"played": "better", "better": "played", "played_name": "better_name", "better_name": "played_name"}
    swapped = costs.grades.with_columns(-pl.col("cost", "gain"), fault="opposite", **names)
    graded = [
        Graded(first.name, second.name, len(usable), grader, costs, logged),
        Graded(second.name, first.name, len(usable), grader, replace(costs, grades=swapped), logged),
    ]
    return Review(game, rules, concluded(game, graded, options))


def _weigh(grader: Grader, entrants: Sequence[Entrant], seats: Sequence[tuple[Hand, int]]) -> pl.DataFrame:
    rows: list[tuple[object, ...]] = []
    for hand, seat in seats:
        choices = [(choice, one) for choice, one in enumerate(hand.choices(seat)) if one.whole]
        with ExitStack() as stack:
            # One seed for both, so that they break ties alike.
            seed = derive(derive(grader.seed, hand.deal.hand_id), seat)
            bots = [stack.enter_context(_seated(one, hand, choices[0][1], seed)) for one in entrants if choices]
            rows += grader.weigh(hand, choices, partial(_moves, entrants, bots))
    return pl.DataFrame(rows, GRADES, orient="row")


@contextmanager
def _seated(who: Entrant, hand: Hand, decision: Decision, seed: int) -> Iterator[Bot]:
    names = [hand.players[seat] for seat in decision.seats]
    try:
        bot = start_bot(who, Start(hand.game, decision.rules, decision.view.seat, names, salt_of(seed)), seed)
    except ForfeitError as forfeit:
        raise UsageError(f"{who.name} did not start: {forfeit.reason}") from None
    try:
        yield bot
    finally:
        hooks.close(bot)


def _moves(entrants: Sequence[Entrant], bots: Sequence[Bot], decision: Decision) -> list[int]:
    moves, event = [], decision.event
    for who, bot in zip(entrants, bots, strict=True):
        try:
            moves.append(int(bot.choose(decision.view)))
        except ForfeitError as forfeit:
            place = f" at {event.file}, line {event.line}" * bool(event.file)
            raise UsageError(f"{who.name} failed in the position{place}: {forfeit.reason}") from None
    return moves
