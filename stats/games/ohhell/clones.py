"""Oh Hell clones: card values fitted to someone's bids, and card scores fitted to their plays."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from cardtable.games.ohhell.players.heuristic import PLAIN
from cardtable.games.ohhell.players.strategy import OhHellClone, OhHellPolicy, OhHellStrategy
from logparse.tables import EventTables, numbers
from stats.games.ohhell import clues
from stats.games.ohhell.models import card_examples
from stats.games.ohhell.positions import hand_facts, seats_of
from stats.models.regression import Examples, fit_choice, fit_linear
from stats.tuning.method import Cloning

_PRIOR_BIDS, _PRIOR_PLAYS = 3, 0.02
_MOST_PLAYS = 30_000


@dataclass(frozen=True)
class Decisions:
    """Logged bids and plays.

    `rows` are the seats whose bid is known. `plays` are their choices of card, where the order of play is known.
    """

    rows: pl.DataFrame
    plays: pl.DataFrame

    def where(self, condition: pl.Expr) -> "Decisions":
        rows = self.rows.filter(condition)
        return Decisions(rows, self.plays.filter(pl.col("row").is_in(rows["row"].implode())))


def decisions(tables: EventTables) -> Decisions:
    seats, plays = seats_of(tables).with_row_index("row"), tables["plays"]
    others_bids = pl.col("bid").sum().over("hand_id") - pl.col("bid")
    hooked = (
        pl.col("hook") & (pl.col("seat") == pl.col("last_seat")) & pl.col("bid").is_not_null().all().over("hand_id")
    )
    seats = seats.with_columns(
        pl.col("row").cast(pl.Int64), forbidden=pl.when(hooked).then(pl.col("size") - others_bids)
    )
    facts = np.column_stack([numbers(plays[name]) for name in ("seat", "card", "position")])
    choices = np.empty((len(plays), len(clues.CHOICE)), np.int64)
    found = clues.card_choices(hand_facts(tables), numbers(seats["held"]), numbers(seats["bid"]), facts, choices)
    chosen = pl.DataFrame(choices[:found], list(clues.CHOICE), orient="row")
    return Decisions(seats.drop_nulls("bid"), chosen.hstack(seats.select("game_id", "hand_id")[chosen["row"]]))


def _play_examples(plays: pl.DataFrame) -> Examples:
    """A row for each card that could have been played: the seeking features, then the ducking ones."""
    choices = np.column_stack([numbers(plays[name]) for name in clues.CHOICE])
    rows = int(np.bitwise_count(choices[:, 1]).sum())
    features, facts = np.zeros((rows, 2 * PLAIN)), np.empty((2, rows), np.int64)
    clues.option_features(choices, features, facts)
    games, hands = (numbers(plays[name])[facts[0]] for name in ("game_id", "hand_id"))
    return Examples(features, facts[1].astype(float), games, hands, facts[0])


def fit(chosen: Decisions, _: OhHellStrategy) -> OhHellClone:
    clone = OhHellClone()
    # A bid that the hook may have forced says little of what the player wanted.
    free = chosen.rows.filter(((pl.col("bid") - pl.col("forbidden")).abs() != 1).fill_null(True))
    bids = card_examples(free if len(free) else chosen.rows, "bid")
    values = fit_linear(bids, clone.tricks.vector(), _PRIOR_BIDS)
    spread = np.std(bids.outcomes - bids.features @ values, keepdims=True)
    start = np.concatenate([clone.seeking.vector(), clone.ducking.vector()])
    seeking, ducking = np.split(fit_choice(_play_examples(chosen.plays.head(_MOST_PLAYS)), start, _PRIOR_PLAYS), 2)
    return clone.with_vector(np.concatenate([values, spread, seeking, ducking]))


def agreement(chosen: Decisions, policy: OhHellPolicy) -> pl.DataFrame:
    """Whether a clone's policy makes each logged bid and play."""
    tricks = card_examples(chosen.rows, "bid").features @ policy.tricks.vector()
    estimates = pl.lit(pl.Series(tricks)).clip(0, pl.col("size"))
    nearest = (estimates - 1e-6).round()
    step = pl.when(((estimates > nearest) & (nearest < pl.col("size"))) | (nearest == 0)).then(1).otherwise(-1)
    bid = pl.when(nearest == pl.col("forbidden")).then(nearest + step).otherwise(nearest)
    options = _play_examples(chosen.plays)
    scores = options.features @ np.concatenate([policy.seeking.vector()[:PLAIN], policy.ducking.vector()[:PLAIN]])
    scored = pl.DataFrame({"choice": options.groups, "score": scores, "chosen": options.outcomes})
    picked = scored.group_by("choice", maintain_order=True).agg(pl.col("chosen").get(pl.col("score").arg_max()))
    return pl.concat(
        [
            chosen.rows.select("game_id", "hand_id", agrees=bid == pl.col("bid")),
            chosen.plays.select("game_id", "hand_id", agrees=picked["chosen"] == 1),
        ]
    )


CLONING = Cloning(decisions, fit, agreement, fewest_hands=150)
