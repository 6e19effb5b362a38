"""Fitting the model of play to logged choices.

Where a seat's cards are unknown, its moves are scored over all the cards that it might have held. Fitting to the
shown hands alone would find that nobody ever folds.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from cardtable.games.holdem.betting import CALL, FOLD, RAISE
from cardtable.games.holdem.players import habits
from cardtable.games.holdem.players.habits import (
    BETTING,
    CARD_ODDS_SHAPE,
    FOLDING,
    RAISING,
    SITUATIONS,
    STAGES,
    TRAIT_COUNT,
    Choice,
)
from cardtable.games.holdem.players.holdings import GRADES, HOLDING_COUNT, TRAITS, Small, grade_holdings, place_of
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints
from stats.games.holdem.choices import Choices, Columns, choice_at, fill_prior
from stats.models.regression import Evaluation, descend

SHAPE = (3, SITUATIONS + TRAIT_COUNT, STAGES)

_MOST_HIDDEN = 15_000  # choices after the flop with unknown cards. Each takes a pass over all the holdings.
_EVERY_GRADE = np.arange(GRADES, dtype=np.uint8)


class _Grades(NamedTuple):
    """For each choice: the grade of known cards, or else the row of `on_boards` that has every holding's."""

    of_choice: Ints
    on_boards: Small


class _Expected(NamedTuple):
    """Each choice's chances and traits, averaged over the cards that the seat may have held."""

    predicted: Floats  # each move's chance, given the seat's earlier moves
    chances: Floats  # of a fold and of a raise, given them all
    surprises: Floats  # what happened, less those
    traits: Floats
    by_grade: Floats  # the surprises again, added up by stage, by fold, bet or raise, and by grade


def predict(choices: Choices, weights: Floats) -> Floats:
    """Each move's chance, from the seat's cards if they are known, and otherwise from its earlier moves."""
    return _expected(choices.columns, _grades(choices.columns), weights)[1].predicted


def fit(choices: Choices, start: Floats, prior_precision: float = 1.0) -> Floats:
    hidden = choices.rows.select(((pl.col("hole") == 0) & (pl.col("board") > 0)).sum()).item()
    if hidden > _MOST_HIDDEN:  # whole hands are left out, as which cards are known depends on the play
        place = pl.col("hand_id").rank("dense") * (_MOST_HIDDEN / hidden)
        choices = choices.where(place % 1 < _MOST_HIDDEN / hidden)
    if choices.rows.is_empty():
        return start
    columns, grades = choices.columns, _grades(choices.columns)

    def evaluate(weights: Floats) -> Evaluation:
        loss, expected = _expected(columns, grades, weights)
        return loss, lambda: _shape(columns, expected)

    return descend(start, np.full(len(start), prior_precision), evaluate, close=0.5 + len(choices.rows) / 20_000)


def _shape(columns: Columns, expected: _Expected) -> tuple[Floats, Floats]:
    """The loss's slope, and a curvature that takes a range for one holding of its mean traits."""
    slope, curvature = np.zeros(SHAPE), np.zeros(SHAPE + SHAPE)
    stages = (columns.street > 0).astype(int) + (columns.street > 2)
    for stage in range(STAGES):
        slope[:, SITUATIONS:, stage] = expected.by_grade[stage] @ TRAITS[min(stage, 1)]
        for upward in (BETTING, RAISING):
            rows = (stages == stage) & (columns.owed == (upward == RAISING))
            features, chances = np.hstack([columns.situations[rows], expected.traits[rows]]), expected.chances[rows].T
            for one, kind in enumerate((FOLDING, upward)):
                slope[kind, :SITUATIONS, stage] += expected.surprises[rows, one] @ features[:, :SITUATIONS]
                for other, other_kind in enumerate((FOLDING, upward)):
                    spread = chances[one] * ((one == other) - chances[other])
                    curvature[kind, :, stage, other_kind, :, stage] += features.T @ (features * spread[:, None])
    return slope.ravel(), curvature.reshape(slope.size, -1)


def _grades(columns: Columns) -> _Grades:
    hidden = columns.hole == 0
    boards, places = np.unique(columns.board, return_inverse=True)
    wanted = np.isin(np.arange(len(boards)), places[hidden])
    slots = np.where(wanted, np.cumsum(wanted) - 1, wanted.sum())  # the last is scratch
    grades = _Grades(slots[places], np.empty((wanted.sum() + 1, HOLDING_COUNT), np.uint8))
    _fill_grades(columns, np.argsort(places, kind="stable"), grades)
    return grades


@kernel
def _fill_grades(columns: Columns, by_board: Ints, grades: _Grades) -> None:
    values, board = np.empty(HOLDING_COUNT, np.int32), -1
    for row in by_board:
        on_board = grades.on_boards[grades.of_choice[row]]
        if columns.board[row] != board:
            board = columns.board[row]
            grade_holdings(board, on_board, values)
        if columns.hole[row]:
            grades.of_choice[row] = on_board[place_of(columns.hole[row])]


def _expected(columns: Columns, grades: _Grades, weights: Floats) -> tuple[float, _Expected]:
    rows, model, card_odds = len(columns.move), weights.reshape(SHAPE).copy(), np.empty(CARD_ODDS_SHAPE)
    expected = _Expected(*(np.zeros((rows, width)) for width in (3, 2, 2, TRAIT_COUNT)), np.zeros(CARD_ODDS_SHAPE))  # type: ignore[call-arg]
    habits.fill_card_odds(model, card_odds)
    return _weigh_seats(columns, grades, model, card_odds, _EVERY_GRADE, expected), expected


@kernel
def _weigh_seats(
    columns: Columns, grades: _Grades, model: Floats, card_odds: Floats, every_grade: Small, expected: _Expected
) -> float:
    """Fill in `expected`, and give the loss: the negative logarithm of the chance of all the moves."""
    loss, room, shares, biases = 0.0, np.empty(HOLDING_COUNT), np.zeros(GRADES), np.zeros((STAGES, 3))
    for seat in range(len(columns.starts) - 1):
        first, end = columns.starts[seat], columns.starts[seat + 1]
        room[0] = 1.0
        weights = room[:1] if columns.hole[first] else fill_prior(columns.board[end - 1], room)
        for row in range(first, end):
            choice, move = choice_at(columns, row, model, biases), columns.move[row]
            held = _held(grades, every_grade, row, len(weights))
            predicted = habits.predict_moves(choice, card_odds, held, weights)
            for each in range(3):
                expected.predicted[row, each] = predicted[each]
            habits.narrow(choice, card_odds, held, weights, move, 1 / (predicted[move] + 1e-200), 0.0)
            loss -= np.log(predicted[move] + 1e-200)
        for row in range(first, end):
            choice, held = choice_at(columns, row, model, biases), _held(grades, every_grade, row, len(weights))
            for place in range(len(weights)):
                shares[held[place]] += weights[place]
            for grade in held if len(held) == 1 else every_grade:
                if shares[grade]:
                    _count_in(expected, row, choice, card_odds, as_int64(grade), shares[grade], columns.move[row])
                    shares[grade] = 0.0
    return loss


@kernel
def _held(grades: _Grades, every_grade: Small, row: int, holdings: int) -> Small:
    """The grades in a range of one known holding, of the starting hands, or of every holding."""
    place = grades.of_choice[row]
    return (
        every_grade[place : place + 1]
        if holdings == 1
        else every_grade
        if holdings == GRADES
        else grades.on_boards[place]
    )


@kernel
def _count_in(
    expected: _Expected, row: int, choice: Choice, card_odds: Floats, grade: int, share: float, move: int
) -> None:
    unbarred = Choice(choice.stage, choice.upward, choice.fold_odds, choice.raise_odds, True)
    folding, calling, raising = habits.chances(unbarred, card_odds, grade)
    # A call where no raise was allowed may have been meant for one.
    raised = raising / (calling + raising) if move == CALL and not choice.may_raise else 1.0 * (move == RAISE)
    for column, kind, chance, happened in (
        (as_int64(0), as_int64(FOLDING), folding, 1.0 * (move == FOLD)),
        (as_int64(1), choice.upward, raising, raised),
    ):
        expected.chances[row, column] += share * chance
        expected.surprises[row, column] += share * (happened - chance)
        expected.by_grade[choice.stage, kind, grade] += share * (happened - chance)
    for trait in range(TRAIT_COUNT):
        expected.traits[row, trait] += share * TRAITS[min(choice.stage, 1), grade, trait]
