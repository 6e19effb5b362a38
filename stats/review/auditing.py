"""Luck and fairness in one game's logs, within a budget."""

from collections.abc import Sequence
from functools import partial

import polars as pl

from cardtable.players.schema import POOLED
from logparse.tables import Tables
from stats.review import fairness, luck, peeking
from stats.review.coach import COACHES
from stats.review.effort import Effort
from stats.review.hands import hands_in, in_chunks, usable_seats, within
from stats.review.results import Audit
from stats.selection import sample

_ON_LUCK = 0.4  # of the budget
_FEW_PLAYERS = 8  # each is set against a clone of its own opponents; more share one of everyone


def audit(game: str, tables: Tables, effort: Effort, players: Sequence[str] = ()) -> Audit:
    """Of the dealing, and of the players named or else all."""
    effort.tell(game, "weighing luck")
    deals, wanted = tables["deals"], pl.col("player").is_in(list(players)) if players else pl.col("player") != POOLED
    share = _ON_LUCK * effort.budget * COACHES[game].weighed_a_second / len(deals)
    split = luck.split(game, sample(tables, max(share, 1 / deals["game_id"].n_unique())), effort.parameters[game])
    own, gains = split.filter(wanted), _gains(game, tables, effort.share(1 - _ON_LUCK), wanted)
    checks = [
        *fairness.of_dealing(tables, split),
        *fairness.of_luck(own),
        *fairness.of_peeking(gains, COACHES[game].allowance),
    ]
    return Audit(
        luck.fortunes(own), luck.share_of_games_needed(own), own["hand_id"].n_unique(), fairness.flagged(checks)
    )


def _gains(game: str, tables: Tables, effort: Effort, wanted: pl.Expr) -> pl.DataFrame:
    speed = COACHES[game].checked_a_second
    seats = within(usable_seats(game, tables, effort.seed).filter("open", wanted), effort.budget * speed)
    seats = seats.filter(pl.len().over("player") >= fairness.FEWEST_HANDS)
    logged, few, jobs = hands_in(game, tables, seats["hand_id"]), seats["player"].n_unique() <= _FEW_PLAYERS, []
    for rows in seats.sort("player", maintain_order=True).partition_by("player") if few else [seats]:
        grader = effort.grader(game, tables, rows["player"][0] if few else None)
        jobs += [partial(peeking.gains, grader, chunk) for chunk in in_chunks(rows, logged, speed // 2)]
    return pl.concat([peeking.GAINS.to_frame(), *effort.run(game, "looking for peeking", jobs)])
