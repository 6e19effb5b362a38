"""What an Oh Hell deal gave each seat: its par, less the mean par of that seat had the hands been passed round."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from cardtable.games.bits import count
from cardtable.games.jit import Floats, Ints, Record, kernel, wide
from cardtable.games.ohhell import GAME, kernels
from cardtable.games.ohhell.table import new_state
from cardtable.players.ohhell.search import own_move
from cardtable.players.ohhell.strategy import OhHellStrategy
from cardtable.players.ohhell.tricks import expected_tricks
from logparse.tables import Tables, numbers
from stats.ohhell.seats import seats_of
from stats.review.coach import SEAT

# The par is the points at a table of the bundled players, and then at one of players like the logs'.
USUAL_WORTH = {"par": 0.2, "field_par": 0.2, "tricks": 0.0, "large_tricks": 0.0}


def fortunes(tables: Tables, strategy: OhHellStrategy) -> pl.DataFrame:
    """Where the order of play is not proved, the log's columns stand in for it."""
    rows = seats_of(tables).join(tables["deals"].select("hand_id", "rules"), on="hand_id", maintain_order="left")
    placed = pl.col("position").is_not_null().all().over("hand_id")
    rows = rows.filter(pl.col("points").is_not_null().any().over("hand_id"))
    rows = rows.sort("hand_id", pl.when(placed).then("position").otherwise("seat"))
    policies = np.array(
        [strategy.policy.record(), strategy.policy_of(strategy.clones().get(strategy.against)).record()]
    )
    parts = [rows.clear().with_columns(**dict.fromkeys(USUAL_WORTH, 0.0))]
    for (rules, players), some in rows.group_by("rules", "players", maintain_order=True):
        state = new_state(replace(GAME.rules(str(rules)), players=int(str(players))))
        hands, found = numbers(some["held"]).reshape(-1, int(str(players))), np.zeros((len(some), len(USUAL_WORTH)))
        _pars(hands, numbers(some["trump"])[:: hands.shape[1]].copy(), state, policies, found)
        parts.append(some.with_columns(**dict(zip(USUAL_WORTH, found.T, strict=True))))
    return pl.concat(parts).select(*SEAT, *USUAL_WORTH, result="points").drop_nulls("result")


@kernel
def _pars(hands: Ints, trumps: Ints, state: Record, policies: Any, found: Floats) -> None:
    public, players = state.public, hands.shape[1]
    for deal in range(len(hands)):
        for turn in range(players):
            share = (turn == 0) - 1 / players
            for column in range(2):
                for seat in range(players):
                    state.hands[seat], public.totals[seat] = hands[deal, (seat + turn) % players], 0
                kernels.begin(public, count(hands[deal, 0]), trumps[deal], wide(kernels.UNSEEN), wide(0))
                while public.phase != kernels.SCORED:
                    kernels.apply(state, own_move(public, state.hands[public.mover], policies[column]))
                for seat in range(players):
                    found[deal * players + seat, column] += share * public.totals[seat]
            for seat in range(players):
                tricks = expected_tricks(
                    policies[0].tricks, hands[deal, (seat + turn) % players], trumps[deal], players
                )
                found[deal * players + seat, 2] += share * tricks
                found[deal * players + seat, 3] += share * tricks * tricks / 4
