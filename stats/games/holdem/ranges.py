"""Each player's range, given its moves, and how well that foretold the cards that came to light.

The hands are read in order, as one at the table would read them: what is known of a player comes from its earlier
hands alone, and a range never depends on the cards that it is scored on.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from cardtable.games.holdem.betting import CALL, PREFLOP, RAISE
from cardtable.games.holdem.players import habits, opponents
from cardtable.games.holdem.players.holdings import (
    GRADES,
    HOLDING_COUNT,
    STARTING_GRADES,
    TRAITS,
    Small,
    grade_holdings,
    place_of,
)
from cardtable.games.holdem.players.opponents import OpponentModels
from cardtable.games.holdem.players.strategy import HoldemModels
from cardtable.games.holdem.ranking import STARTING_HANDS, starting_hand
from cardtable.players.schema import copy_into
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints
from logparse.tables import EventTables, numbers
from stats.estimation.estimates import WHO, Breakdown, Measure, Observations
from stats.games.holdem.choices import Choices, Columns, choice_at, choices_of, fill_prior
from stats.models.positions import SEAT
from stats.summary.analysis import BY_TENTH, tenth
from stats.summary.selection import sample

FEWEST_FOR_GRID = 30  # hands

_SHARE = 0.4  # of the hands that other games' models are judged on, as each takes passes over all the holdings
_GRID_CLUSTERS = 10

_NO_BOARD = 4  # the row of grades after the four streets', in which each starting hand is its own grade

MEASURES = {
    "range_bits": Measure(
        "Readability",
        "Over the hands shown, the bits that the player's moves gave away: at 1, its inferred range made the true "
        "cards twice as likely as chance.",
        "mean",
    ),
    "range_rank": Measure(
        "Rank of the shown hand",
        "The share of possible holdings that the inferred range put below the one shown. Chance gives 50%.",
    ),
    "shown_strength": Measure("Strength shown", "The share of holdings that the shown one beat at its last move."),
    "inferred_strength": Measure("Strength inferred", "The same, as its inferred range foretold."),
    "inferred_vpip": Measure(
        "Inferred VPIP",
        "How often a starting hand is played. Cards that the log does not give are spread over the inferred range.",
        weight="inferred_deals",
    ),
    "inferred_pfr": Measure("Inferred PFR", "The same for raising before the flop.", weight="inferred_deals"),
}
BREAKDOWNS = {
    "inferred_hand": Breakdown("Starting hand", STARTING_HANDS.__getitem__),
    "strength_band": Breakdown("Inferred strength", BY_TENTH.label),
}


class _Score(NamedTuple):
    range_bits: float
    range_rank: float
    shown_strength: float
    inferred_strength: float


class _Findings(NamedTuple):
    scores: Floats  # a `_Score` for each seat whose cards are known
    errors: Floats  # for each choice, the Brier score of the move from the range, and from the player's counts alone
    grids: Floats  # for each of the `cells`, by starting hand: how often it was dealt, played and raised


@dataclass(frozen=True)
class Inference:
    """How well ranges are inferred.

    `seats` are those with known cards, and their scores. `moves` has each choice's `error` and `blind_error`.
    """

    seats: pl.DataFrame
    moves: pl.DataFrame
    grids: pl.DataFrame


def infer(choices: Choices, models: HoldemModels) -> Inference:
    hands = pl.len().over("player")
    seats = choices.seats.with_columns(
        who=2 * (pl.col("player").cast(pl.String).rank("dense").cast(pl.Int64) - 1) + pl.col("fixed"),
        # A row for each starting hand of each seat would be far too many, so the games are put in a few clusters.
        cluster=pl.when(hands >= FEWEST_FOR_GRID).then(pl.col("game_id").rank("dense") % _GRID_CLUSTERS),
    )
    cells = seats.select("player", "cluster").drop_nulls().unique(maintain_order=True).with_row_index("cell")
    seats = seats.join(cells, on=["player", "cluster"], how="left", maintain_order="left")
    both, card_odds = (
        np.array([models.no_limit.record(), models.limit.record()]),
        np.empty((2, *habits.CARD_ODDS_SHAPE)),
    )
    for model, its_odds in zip(both, card_odds, strict=True):
        habits.fill_card_odds(model, its_odds)
    found = _Findings(
        np.zeros((len(seats), len(_Score._fields))), np.zeros((len(choices.rows), 2)), np.zeros((len(cells), GRADES, 3))
    )
    who = numbers(seats["who"])
    opponent_models = opponents.new_opponent_models(who.max(initial=0) + 1)
    _read_seats(choices.columns, who, numbers(seats["cell"]), opponent_models, both, card_odds, found)

    scored = seats.select(*WHO, "seat", "fixed", "hole", "shown", "seen_dealt")
    scored = scored.with_columns(**dict(zip(_Score._fields, found.scores.T, strict=True))).filter(pl.col("hole") > 0)
    moves = choices.rows.select("game_id", *SEAT, error=found.errors[:, 0], blind_error=found.errors[:, 1])
    totals = dict(zip(("inferred_deals", "inferred_vpip", "inferred_pfr"), found.grids.reshape(-1, 3).T, strict=True))
    grids = cells.select("player", game_id="cluster", hand_id="cluster")[np.repeat(np.arange(len(cells)), GRADES)]
    return Inference(scored, moves, grids.with_columns(inferred_hand=np.tile(np.arange(GRADES), len(cells)), **totals))


def observations(tables: EventTables, models: HoldemModels, share: float) -> list[Observations]:
    inferred = infer(choices_of(sample(tables, _SHARE * share)), models)
    shown = inferred.seats.filter("shown").with_columns(strength_band=tenth(pl.col("inferred_strength")))
    return [
        Observations(shown, {"": _Score._fields, "strength_band": ["shown_strength", "inferred_strength"]}),
        Observations(inferred.grids, {"inferred_hand": ["inferred_vpip", "inferred_pfr"]}),
    ]


@kernel
def _read_seats(
    columns: Columns,
    players: Ints,
    cells: Ints,
    opponent_models: OpponentModels,
    models: Floats,
    card_odds: Floats,
    found: _Findings,
) -> None:
    """Follow each seat's range through its hand. A player's number is odd in fixed limit, and picks the model."""
    on_boards, boards = np.empty((_NO_BOARD + 1, HOLDING_COUNT), np.uint8), np.full(4, -1)
    room, prior, values = np.empty(HOLDING_COUNT), np.empty(HOLDING_COUNT), np.empty(HOLDING_COUNT, np.int32)
    for grade in range(GRADES):
        on_boards[_NO_BOARD, grade] = grade
    for seat in range(len(players)):
        who, first, end = players[seat], columns.starts[seat], columns.starts[seat + 1]
        board, hole, its_odds = columns.board[end - 1], columns.hole[first], card_odds[who % 2]
        weights, range_weight, grades = (
            fill_prior(board, room),
            1 - opponent_models.randomness[who],
            on_boards[_NO_BOARD],
        )
        truth = 0 if hole == 0 else place_of(hole) if board else starting_hand(hole)
        played = raised = False
        for row in range(first, end):
            street, move = columns.street[row], columns.move[row]
            if board and boards[street] != columns.board[row]:
                boards[street] = columns.board[row]
                grade_holdings(boards[street], on_boards[street], values)
            grades, choice = (
                on_boards[street if board else _NO_BOARD],
                choice_at(columns, row, models[who % 2], opponent_models.biases[who]),
            )
            predicted, blind = opponents.read_move(
                opponent_models, who, choice, its_odds, grades, weights, move, range_weight
            )
            overall = opponents.blend(range_weight, predicted, blind)
            for each in range(3):
                found.errors[row, 0] += (overall[each] - (each == move)) ** 2
                found.errors[row, 1] += (blind[each] - (each == move)) ** 2
            opponents.note_move(opponent_models, who, choice, predicted, move, 1.0)
            # This reaches the player's randomness only once the hand is done.
            fitting = habits.chances(choice, its_odds, as_int64(grades[truth])) if hole else predicted
            opponents.note_fit(opponent_models, who, fitting[move], blind[move], 1.0)
            raised |= street == PREFLOP and move == RAISE
            played |= raised or (street == PREFLOP and move == CALL and columns.owed[row] > 0)
        opponents.judge_randomness(opponent_models, who)
        if hole:
            copy_into(found.scores[seat], _score(weights, fill_prior(board, prior), grades, truth, as_int64(board > 0)))
        if cells[seat] >= 0:
            _add_to_grid(found.grids[cells[seat]], weights, hole, played, raised)


@kernel
def _score(weights: Floats, prior: Floats, grades: Small, truth: int, flopped: int) -> _Score:
    lift, below, strength = weights[truth] / prior[truth], 0.0, 0.5
    for place in range(len(weights)):
        matching = lift * prior[place]
        below += (
            prior[place] * (int(weights[place] < matching * (1 - 1e-9)) + (weights[place] < matching * (1 + 1e-9))) / 2
        )
        strength += weights[place] * TRAITS[flopped, grades[place], 0]
    return _Score(np.log2(lift), below, TRAITS[flopped, grades[truth], 0] + 0.5, strength)


@kernel
def _add_to_grid(grid: Floats, weights: Floats, hole: int, played: bool, raised: bool) -> None:
    for place in range(1 if hole else len(weights)):
        cell = starting_hand(hole) if hole else place if len(weights) == GRADES else as_int64(STARTING_GRADES[place])
        share = 1.0 if hole else weights[place]
        grid[cell, 0] += share
        grid[cell, 1] += share * played
        grid[cell, 2] += share * raised
