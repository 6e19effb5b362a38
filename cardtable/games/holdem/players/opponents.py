"""What is learnt of each opponent, at the table or through a log.

An opponent is the model of `habits` with two corrections. Its biases shift the odds until it folds, bets and
raises as often as it has been seen to. Its randomness is the share of its moves that pay no heed to its cards.
The kernels take anything with the fields of `OpponentModels`, and an opponent's place in them.
"""

from typing import NamedTuple, Protocol

import numpy as np

from cardtable.games.holdem.betting import CALL, FOLD, RAISE
from cardtable.games.holdem.players import habits
from cardtable.games.holdem.players.habits import BETTING, FOLDING, STAGES, Choice
from cardtable.games.holdem.players.holdings import Small
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats

_RANDOMNESS = np.array([0.03, 0.25, 0.6, 1.0])  # the shares that are considered, and how likely each is at first
_RANDOMNESS_PRIOR = np.array([0.8, 0.12, 0.04, 0.04])
_BIAS_PRIOR = 4.0  # one over the variance of biases among players

RANDOMNESS_LEVELS = len(_RANDOMNESS)


class HasOpponentModels(Protocol):
    """Anything with the fields of `OpponentModels`, as a player's memory has."""

    @property
    def biases(self) -> Floats: ...

    @property
    def certainty(self) -> Floats: ...

    @property
    def counts(self) -> Floats: ...

    @property
    def evidence(self) -> Floats: ...

    @property
    def randomness(self) -> Floats: ...


class OpponentModels(NamedTuple):
    biases: Floats  # by opponent, stage, and fold, bet or raise
    certainty: Floats  # of each bias
    counts: Floats  # by opponent, stage, `upward` and move
    evidence: Floats  # the log likelihood of each randomness
    randomness: Floats


def new_opponent_models(opponents: int) -> OpponentModels:
    by_move = np.zeros((opponents, STAGES, 3))
    counts, evidence = np.zeros((opponents, STAGES, 3, 3)), np.zeros((opponents, RANDOMNESS_LEVELS))
    return OpponentModels(
        by_move, by_move.copy(), counts, evidence, np.full(opponents, _RANDOMNESS @ _RANDOMNESS_PRIOR)
    )


@kernel
def blind_chances(known: HasOpponentModels, who: int, choice: Choice) -> tuple[float, float, float]:
    """How often the opponent has made each move, leaning on its other stages where this one has few."""
    here = known.counts[who, choice.stage, choice.upward]
    folds, calls, raises = 0.2 * (choice.upward != BETTING), 0.2, 0.2
    for stage in range(STAGES):
        weight = 1.0 if stage == choice.stage else 4 / (8 + here[FOLD] + here[CALL] + here[RAISE])
        folds += weight * known.counts[who, stage, choice.upward, FOLD]
        calls += weight * known.counts[who, stage, choice.upward, CALL]
        raises += weight * known.counts[who, stage, choice.upward, RAISE]
    total = folds + calls + raises
    if choice.may_raise:
        return folds / total, calls / total, raises / total
    return folds / total, (calls + raises) / total, 0.0


@kernel
def blend(range_weight: float, predicted: tuple[float, ...], blind: tuple[float, ...]) -> tuple[float, float, float]:
    """The chances of the moves, when the share `range_weight` of them follow the model."""
    return (
        range_weight * predicted[FOLD] + (1 - range_weight) * blind[FOLD],
        range_weight * predicted[CALL] + (1 - range_weight) * blind[CALL],
        range_weight * predicted[RAISE] + (1 - range_weight) * blind[RAISE],
    )


@kernel
def read_move(
    known: HasOpponentModels,
    who: int,
    choice: Choice,
    card_odds: Floats,
    grades: Small,
    weights: Floats,
    move: int,
    range_weight: float,
) -> tuple[tuple[float, float, float], tuple[float, float, float]]:
    """Narrow a range by a move, keeping its total. Gives the moves' chances under the model, and blind."""
    predicted, blind = habits.predict_moves(choice, card_odds, grades, weights), blind_chances(known, who, choice)
    overall = blend(range_weight, predicted, blind)[move]
    habits.narrow(
        choice, card_odds, grades, weights, move, range_weight / overall, (1 - range_weight) * blind[move] / overall
    )
    return predicted, blind


@kernel
def note_move(
    known: HasOpponentModels, who: int, choice: Choice, predicted: tuple[float, ...], move: int, pace: float
) -> None:
    known.counts[who, choice.stage, choice.upward, move] += pace * choice.may_raise
    for kind, its_move in ((as_int64(FOLDING), as_int64(FOLD)), (choice.upward, as_int64(RAISE))):
        # One step of Newton's method on all the moves seen so far.
        chance = predicted[its_move]
        known.certainty[who, choice.stage, kind] += pace * chance * (1 - chance) / 2
        step = pace / (_BIAS_PRIOR + known.certainty[who, choice.stage, kind])
        known.biases[who, choice.stage, kind] += step * ((move == its_move) - chance)


@kernel
def note_fit(known: HasOpponentModels, who: int, predicted: float, blind: float, pace: float) -> None:
    """Take in the chance that the model gave a move, beside the chance that it had anyway."""
    for level in range(len(_RANDOMNESS)):
        known.evidence[who, level] += pace * np.log((1 - _RANDOMNESS[level]) * predicted + _RANDOMNESS[level] * blind)


@kernel
def judge_randomness(known: HasOpponentModels, who: int) -> None:
    evidence, best, total, mean = known.evidence[who], -np.inf, 0.0, 0.0
    for level in range(len(_RANDOMNESS)):
        best = max(best, evidence[level])
    for level in range(len(_RANDOMNESS)):
        weight = _RANDOMNESS_PRIOR[level] * np.exp(evidence[level] - best)
        total += weight
        mean += weight * _RANDOMNESS[level]
    known.randomness[who] = mean / total
