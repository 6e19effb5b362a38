"""Regressions that shrink toward starting weights, so that little data moves them little."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TypeAlias

import numpy as np

from cardtable.runtime.records import Bools, Floats, Ints

# A loss, and a function that gives the slope downhill from there and the curvature.
Evaluation: TypeAlias = tuple[float, Callable[[], tuple[Floats, Floats]]]


@dataclass(frozen=True)
class Examples:
    """A row of `features` for each outcome, with the game and hand that it comes from.

    Rows may come in `groups`, numbered from 0 in order, whose chances add up to the group's `places`, or to 1. Where
    the rows were drawn unevenly, `offsets` are added to their scores to make up for it.
    """

    features: Floats
    outcomes: Floats
    games: Ints
    hands: Ints
    groups: Ints | None = None
    places: Floats | None = None
    offsets: Floats | None = None

    def where(self, chosen: Bools | Ints) -> "Examples":
        some = Examples(self.features[chosen], self.outcomes[chosen], self.games[chosen], self.hands[chosen])
        if self.groups is None:
            return some
        kept, groups = np.unique(self.groups[chosen], return_inverse=True)
        places = None if self.places is None else self.places[kept]
        return replace(
            some, groups=groups, places=places, offsets=None if self.offsets is None else self.offsets[chosen]
        )


def _prior_precision(features: Floats, prior_rows: float) -> Floats:
    """The prior's precision: the start counts as this many rows in which a feature is 1, or its usual size."""
    squares: Floats = np.einsum("ij,ij->j", features, features) / max(len(features), 1)
    return squares.clip(1, None) * float(prior_rows)  # type: ignore[no-any-return]


def predict_linear(examples: Examples, weights: Floats) -> Floats:
    return examples.features @ weights


def fit_linear(examples: Examples, start: Floats, prior_rows: float = 30) -> Floats:
    features = examples.features
    curvature = features.T @ features + np.diag(_prior_precision(features, prior_rows))
    return start + np.linalg.solve(curvature, features.T @ (examples.outcomes - features @ start))


def _logistic(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores.clip(-30, 30))
    return odds / (1 + odds)


def predict_logistic(examples: Examples, weights: Floats) -> Floats:
    scores, groups, places = examples.features @ weights, examples.groups, examples.places
    if groups is None or places is None:
        return _logistic(scores)
    scores = scores.clip(-20, 20)
    for _ in range(30):
        chances = _logistic(scores)
        lacking = places - np.bincount(groups, chances, len(places))
        if np.abs(lacking).max(initial=0) < 1e-3:
            break
        slope = np.bincount(groups, chances * (1 - chances), len(places)) + 1e-9
        scores += (lacking / slope).clip(-1.5, 1.5)[groups]
    return chances


def fit_logistic(examples: Examples, start: Floats, prior_rows: float = 10) -> Floats:
    def judged(weights: Floats) -> tuple[float, Floats, Floats]:
        chances = predict_logistic(examples, weights)
        likelihoods = np.where(examples.outcomes == 1, chances, 1 - chances).clip(1e-14)
        return float(-np.log(likelihoods).sum()), chances, chances * (1 - chances)

    return _newton(examples, start, _prior_precision(examples.features, prior_rows), judged)


def _newton(
    examples: Examples, start: Floats, prior_precision: Floats, judged: Callable[[Floats], tuple[float, Floats, Floats]]
) -> Floats:
    """`judged` gives the loss, and each row's chance and share of the curvature."""

    def evaluate(weights: Floats) -> Evaluation:
        loss, chances, spreads = judged(weights)
        return loss, lambda: (examples.features.T @ (examples.outcomes - chances), _curvature(examples, spreads))

    return descend(start, prior_precision, evaluate)


def descend(
    start: Floats, prior_precision: Floats, evaluate: Callable[[Floats], Evaluation], close: float = 0.05
) -> Floats:
    """The weights with the least loss under a normal prior around `start`, to within about `close`."""
    from scipy.optimize import OptimizeResult, minimize

    @lru_cache(maxsize=2)
    def at(weights: tuple[float, ...]) -> Evaluation:
        loss, derivatives = evaluate(np.array(weights))
        return loss + float(prior_precision @ (weights - start) ** 2 / 2), cache(derivatives)

    def stop_when_close(intermediate_result: OptimizeResult) -> None:
        losses.append(intermediate_result.fun)
        if 0 < losses[-2] - losses[-1] < close:  # a step that is rejected gains nothing
            raise StopIteration

    losses = [at(tuple(start))[0]]
    found = minimize(
        lambda weights: at(tuple(weights))[0],
        start,
        method="dogleg",
        jac=lambda weights: prior_precision * (weights - start) - at(tuple(weights))[1]()[0],
        hess=lambda weights: at(tuple(weights))[1]()[1] + np.diag(prior_precision),
        callback=stop_when_close,
        options={"initial_trust_radius": 10, "maxiter": 60, "gtol": 1e-8},
    )
    return np.asarray(found.x)


def _curvature(examples: Examples, spreads: Floats) -> Floats:
    weighted = examples.features * spreads[:, None]
    curvature: Floats = examples.features.T @ weighted
    if examples.groups is None or not len(spreads):
        return curvature
    # What all the rows of a group share is absorbed by its total, and teaches nothing.
    starts = np.flatnonzero(np.diff(examples.groups, prepend=-1))
    shared = np.add.reduceat(weighted, starts)
    return curvature - shared.T @ (shared / (np.add.reduceat(spreads, starts)[:, None] + 1e-9))


def predict_choice(examples: Examples, weights: Floats) -> Floats:
    """The chance of each row being the one chosen of its group."""
    scores, groups = (
        examples.features @ weights + (0 if examples.offsets is None else examples.offsets),
        examples.groups,
    )
    if groups is None or not len(scores):
        return scores
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    odds: Floats = np.exp(scores - np.maximum.reduceat(scores, starts)[groups])
    return odds / np.bincount(groups, odds)[groups]


def fit_choice(examples: Examples, start: Floats, prior_rows: float = 10) -> Floats:
    """A conditional logit: of each group, the one row whose outcome is 1 was chosen."""

    def judged(weights: Floats) -> tuple[float, Floats, Floats]:
        chances = predict_choice(examples, weights)
        return float(-np.log(chances[examples.outcomes == 1].clip(1e-300)).sum()), chances, chances

    return _newton(examples, start, np.full(len(start), float(prior_rows)), judged)
