"""Luck and fairness in one game's logs, within a budget."""

from collections.abc import Sequence
from functools import partial

import polars as pl

from cardtable.players.schema import POOLED
from stats.review import fairness, luck, peeking
from stats.review.coach import COACHES
from stats.review.data import ReviewData
from stats.review.hands import hands_in, in_chunks, within
from stats.review.results import Audit
from stats.summary.analysis import ANALYSES
from stats.summary.selection import by_kind, commonest_kind, sample

_ON_LUCK = 0.4  # of the budget
_FEW_PLAYERS = 8  # each is set against a clone of its own opponents; more share one of everyone


def audit(data: ReviewData, players: Sequence[str] = (), share: float = 1.0) -> Audit:
    """Test the dealing and the players named, or else all, in a `share` of the budget."""
    game, tables, options, budget = data.game, data.tables, data.options, share * data.options.budget
    options.tell(game, "weighing luck")
    deals, wanted = tables["deals"], pl.col("player").is_in(list(players)) if players else pl.col("player") != POOLED
    weighed = _ON_LUCK * budget * COACHES[game].weighed_a_second / len(deals)
    split = luck.split(game, sample(tables, max(weighed, 1 / deals["game_id"].n_unique())), options.parameters[game])
    own, gains = split.filter(wanted), _gains(data, (1 - _ON_LUCK) * budget, wanted)
    checks = [
        *fairness.of_dealing(tables, split),
        *fairness.of_luck(own),
        *fairness.of_peeking(gains, COACHES[game].allowance),
    ]
    kinds = by_kind(tables, ANALYSES[game].kind)  # results of different kinds are not to be added
    own = own.join(kinds[commonest_kind(kinds, players)]["deals"], on="hand_id", how="semi", maintain_order="left")
    return Audit(
        luck.luck_and_skill(own), luck.share_of_games_needed(own), own["hand_id"].n_unique(), fairness.flagged(checks)
    )


def _gains(data: ReviewData, budget: float, wanted: pl.Expr) -> pl.DataFrame:
    game, tables, options = data.game, data.tables, data.options
    speed = COACHES[game].checked_a_second
    seats = within(data.seats.filter("open", wanted), budget * speed)
    seats = seats.filter(pl.len().over("player") >= fairness.FEWEST_HANDS)
    logged, few, jobs = hands_in(game, tables, seats["hand_id"]), seats["player"].n_unique() <= _FEW_PLAYERS, []
    for rows in seats.sort("player", maintain_order=True).partition_by("player") if few else [seats]:
        grader = data.grader(rows["player"][0] if few else None)
        jobs += [partial(peeking.gains, grader, chunk) for chunk in in_chunks(rows, logged, speed // 2)]
    return pl.concat([peeking.GAINS.to_frame(), *options.run(game, "looking for peeking", jobs)])
