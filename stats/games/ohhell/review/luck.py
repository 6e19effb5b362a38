"""What an Oh Hell deal gave each seat: its par, less the mean par of that seat had the hands been passed round."""

from dataclasses import replace

import numpy as np
import polars as pl

from cardtable.games.ohhell import GAME, kernels
from cardtable.games.ohhell.kernels import State
from cardtable.games.ohhell.players.search import own_move
from cardtable.games.ohhell.players.strategy import OhHellStrategy
from cardtable.games.ohhell.players.tricks import expected_tricks
from cardtable.games.ohhell.table import new_state
from cardtable.players.schema import stacked
from cardtable.rules.bits import count
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, WeightTree
from logparse.tables import EventTables, numbers
from stats.games.ohhell.positions import seats_of
from stats.models.positions import SEAT

# The par is what `heuristic` would score in the seat among the usual opponents; and then what one of those would.
# The same follow among naive opponents.
USUAL_WORTH = {"par": 0.1, "field_par": 0.1, "naive_par": 0.05, "naive_field_par": 0.05, "tricks": 0.0}


def luck_figures(tables: EventTables, strategy: OhHellStrategy) -> pl.DataFrame:
    """Each seat's figures of luck. Where the order of play is not proved, the log's columns stand in for it."""
    rows = seats_of(tables).join(tables["deals"].select("hand_id", "rules"), on="hand_id", maintain_order="left")
    placed = pl.col("position").is_not_null().all().over("hand_id")
    rows = rows.filter(pl.col("points").is_not_null().any().over("hand_id"))
    rows = rows.sort("hand_id", pl.when(placed).then("position").otherwise("seat"))
    opponents = strategy.clones().get(strategy.against), None
    policies = [stacked([strategy.policy, strategy.policy_of(clone)]) for clone in opponents]
    parts = [rows.clear().with_columns(**dict.fromkeys(USUAL_WORTH, 0.0))]
    for (rules, players), some in rows.group_by("rules", "players", maintain_order=True):
        state = new_state(replace(GAME.rules(str(rules)), players=int(str(players))))
        hands, found = numbers(some["held"]).reshape(-1, int(str(players))), np.zeros((len(some), len(USUAL_WORTH)))
        trumps = numbers(some["trump"])[:: hands.shape[1]].copy()
        for place, its_policies in enumerate(policies):
            _pars(hands, trumps, state, its_policies, figures := np.zeros((len(some), 3)))
            found[:, [2 * place, 2 * place + 1, -1]] = figures
        parts.append(some.with_columns(**dict(zip(USUAL_WORTH, found.T, strict=True))))
    return pl.concat(parts).select(*SEAT, *USUAL_WORTH, result="points").drop_nulls("result")


@kernel
def _play_out(state: State, hands: Ints, turn: int, trump: int, skilled: int, policies: WeightTree) -> None:
    public, players = state.public, len(hands)
    for seat in range(players):
        state.hands[seat], public.totals[seat] = hands[(seat + turn) % players], 0
    kernels.begin(public, count(hands[0]), trump, as_int64(kernels.UNSEEN), as_int64(0))
    while public.phase != kernels.SCORED:
        kernels.apply(state, own_move(public, state.hands[public.mover], policies[1 - (public.mover == skilled)]))


@kernel
def _pars(hands: Ints, trumps: Ints, state: State, policies: WeightTree, found: Floats) -> None:
    players, totals = hands.shape[1], state.public.totals
    for deal, trump in enumerate(trumps):
        rows = found[deal * players :]
        for turn in range(players):
            share = (turn == 0) - 1 / players
            for seat in range(players):
                _play_out(state, hands[deal], turn, trump, seat, policies)
                rows[seat, 0] += share * totals[seat]
            _play_out(state, hands[deal], turn, trump, as_int64(-1), policies)
            for seat in range(players):
                rows[seat, 1] += share * totals[seat]
                rows[seat, 2] += share * expected_tricks(
                    policies[0].tricks, hands[deal, (seat + turn) % players], trump, players
                )
