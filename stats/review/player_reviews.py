"""From logs to each player's leaks and costliest mistakes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import polars as pl

from cardtable.players.schema import POOLED
from stats.estimation.estimates import estimate
from stats.logged_rules import rules_of
from stats.models.positions import SEAT
from stats.review.coach import COACHES
from stats.review.data import RIVALS, ReviewData
from stats.review.grading import Grader, Mistake
from stats.review.hands import Hand, hands_a_game, hands_in, in_chunks, within
from stats.review.leaks import Costs, Leak
from stats.review.options import ReviewOptions
from stats.review.races import share_that_counts
from stats.review.results import PlayerReview, Replay
from stats.summary.listing import seat_rows

MAIN_PLAYERS = 6
_FEWEST_MOVES = 300  # for each, or a small budget would be spread too thin to show anything
_MINOR = 20  # one with this many times fewer hands than the busiest is no main player
_EXAMPLES = 2  # of each leak
_SECOND_LOOKS = 2  # for each mistake that is to be listed


@dataclass(frozen=True)
class Graded:
    """A player's first grades, in some of its `hands`."""

    player: str
    rival: str
    hands: int
    grader: Grader
    costs: Costs
    logged: Mapping[int, Hand]
    ungradable: int = 0
    exploits: Sequence[Leak] = ()


class _Suspect(NamedTuple):
    """A move that graded badly, and is to be measured again."""

    hand: Hand
    seat: int
    choice: int
    played: int
    better: int


def review_players(
    data: ReviewData, players: Sequence[str], hands: Mapping[str, int], share: float = 1.0
) -> dict[str, PlayerReview]:
    """Review the players named, or else the main ones, in a `share` of the budget.

    `hands` counts each one's, where the tables are only a sample.
    """
    game, tables, options, seats = data.game, data.tables, data.options, data.seats
    speed = COACHES[game].graded_a_second
    moves = share * options.budget * speed
    names = list(dict.fromkeys(players)) or _main_players(seats, moves)
    chosen = within(seats.filter(pl.col("player").is_in(names)), moves)
    logged = hands_in(game, tables, chosen["hand_id"])
    own = {name: chosen.filter(player=name) for name in names if name in chosen["player"]}
    graders = {name: data.judge(name) for name in own}
    work = [(name, chunk) for name in own for chunk in in_chunks(own[name], logged, speed // 2)]
    done = options.run(game, "grading decisions", [partial(graders[name].grade, chunk) for name, chunk in work])
    graded, rival = [], "heuristic" if COACHES[game].expects_sound_play else "search"
    for name, its_seats in own.items():
        grades = pl.concat(one for (whose, _), one in zip(work, done, strict=True) if whose == name)
        played = tables["seats"].filter(player=name)
        costs = _as_a_race(data, name, Costs(grades, its_seats, hands_a_game(tables, played)))
        in_all = hands.get(name, len(played))
        ungradable = round(in_all * (1 - len(seats.filter(player=name)) / len(played)))
        exploits = _exploits(data, name, costs, logged)
        graded.append(Graded(name, rival, in_all, graders[name], costs, logged, ungradable, exploits))
    return concluded(game, graded, options)


def _as_a_race(data: ReviewData, player: str, costs: Costs) -> Costs:
    """The costs, allowing for a game that would be shorter or longer once the mistakes were mended."""
    if not COACHES[data.game].winner_takes_all:
        return costs
    results = seat_rows(data.game, data.tables).filter(player=player)["result"].drop_nulls().to_numpy()
    target = rules_of(data.game, data.tables, players=[player]).rules.options()["target"]
    share = share_that_counts(results, costs.grades["gain"].to_numpy().sum() / len(costs.seats), target)
    return replace(costs, hands_a_game=share * costs.hands_a_game)


def _exploits(data: ReviewData, player: str, costs: Costs, logged: Mapping[int, Hand]) -> list[Leak]:
    """Where the player's moves were sound, and others would pay better against these opponents."""
    if not (COACHES[data.game].expects_sound_play and data.clone(player)):
        return []
    seats, grader = costs.seats[: len(costs.seats) // 2 + 1], data.grader(player)
    sound = set(costs.grades.filter(fault="").select(*SEAT, "choice").rows())
    chunks = in_chunks(seats, logged, COACHES[data.game].graded_a_second)
    done = data.options.run(data.game, "looking for exploits", [partial(grader.grade, one, sound) for one in chunks])
    return replace(costs, grades=pl.concat(done), seats=seats).leaks()


def concluded(game: str, graded: Sequence[Graded], options: ReviewOptions) -> dict[str, PlayerReview]:
    """Each player's review. The worst grades are measured again, as picking the worst inflates them."""
    graded, jobs = [one for one in graded if len(one.costs.grades)], []
    for one in graded:
        worst = _suspects(one, pl.col("cost") >= COACHES[game].least_cost, _SECOND_LOOKS * options.top)
        most = 3 * _EXAMPLES * bool(options.top)
        leaks = [(leak, _suspects(one, leak.cases, most)) for leak in one.costs.leaks()]
        jobs.append(partial(_confirmed, one.grader, one.player, worst, leaks, options.top))
    player_reviews, confirmed = {}, options.run(game, "measuring mistakes again", jobs)
    for one, (mistakes, with_examples, replays) in zip(graded, confirmed, strict=True):
        costs, grades = one.costs, one.costs.grades
        player_reviews[one.player] = PlayerReview(
            one.player,
            one.rival,
            one.hands,
            graded=len(costs.seats),
            decisions=len(grades),
            agreement=estimate(grades["fault"] == "", grades["game_id"], hands=grades["hand_id"], kind="rate"),
            against_clone=one.grader.strategy.against == RIVALS,
            cost=costs.a_game(),
            leaks=with_examples,
            mistakes=mistakes,
            replays=replays,
            ungradable=one.ungradable,
            exploits=one.exploits,
            costs_by_seat={(hand, seat): cost for hand, seat, cost in grades.group_by(SEAT).agg(pl.sum("gain")).rows()},
        )
    return player_reviews


def _main_players(seats: pl.DataFrame, moves: float) -> list[str]:
    most = min(max(int(moves / _FEWEST_MOVES), 2), MAIN_PLAYERS)
    counts = seats.filter(pl.col("player") != POOLED)["player"].value_counts()
    counts = counts.filter(pl.col("count") * _MINOR >= pl.col("count").max())
    return counts.sort("count", "player", descending=[True, False])["player"][:most].to_list()


def _suspects(graded: Graded, chosen: pl.Expr, most: int) -> list[_Suspect]:
    """The chosen moves that graded worst. One that is missed turn after turn is listed once."""
    worst = graded.costs.grades.filter(chosen).sort("cost", descending=True, maintain_order=True)
    worst = worst.unique([*SEAT, "played", "better"], keep="first", maintain_order=True)
    rows = worst.head(most).select(*SEAT, "choice", "played", "better").rows()
    return [_Suspect(graded.logged[hand], *rest) for hand, *rest in rows]


def _confirmed(
    grader: Grader, player: str, worst: Sequence[_Suspect], leaks: Sequence[tuple[Leak, Sequence[_Suspect]]], top: int
) -> tuple[list[Mistake], list[Leak], list[Replay]]:
    """The costliest mistakes, the leaks with their examples, and a replay of each of those hands."""

    def costliest(suspects: Sequence[_Suspect], enough: int, surely: bool) -> list[Mistake]:
        found = islice(filter(None, (grader.confirm(*suspect, surely=surely) for suspect in suspects)), enough)
        return sorted((replace(mistake, player=player) for mistake in found), key=lambda mistake: -mistake.cost)

    mistakes = costliest(worst, len(worst), surely=True)[:top]
    with_examples = [replace(leak, examples=costliest(its, _EXAMPLES, surely=False)) for leak, its in leaks]
    hands = {one.hand.deal.hand_id: one.hand for one in chain(worst, *(its for _, its in leaks))}
    seats = dict.fromkeys((one.hand_id, one.seat) for one in chain(mistakes, *(one.examples for one in with_examples)))
    replays = [Replay(hands[hand], seat, grader.card_chances(hands[hand], seat)) for hand, seat in seats]
    return mistakes, with_examples, replays
