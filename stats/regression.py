"""Fits that shrink toward starting weights, so that little data moves them little."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cardtable.games.jit import Floats, Ints


@dataclass(frozen=True)
class Examples:
    """A row of `features` for each outcome, with the game and hand that it comes from.

    Rows may come in `groups`, numbered from 0 in order, whose chances must add up to the group's `places`.
    """

    features: Floats
    outcomes: Floats
    games: Ints
    hands: Ints
    groups: Ints | None = None
    places: Floats | None = None

    def where(self, chosen: Any) -> "Examples":
        some = Examples(self.features[chosen], self.outcomes[chosen], self.games[chosen], self.hands[chosen])
        if self.groups is None or self.places is None:
            return some
        kept, groups = np.unique(self.groups[chosen], return_inverse=True)
        return replace(some, groups=groups, places=self.places[kept])


def _stiffness(features: Floats, prior_rows: float) -> Floats:
    """The starting weights count as this many rows in which the feature is 1, or its usual size if larger."""
    squares: Floats = np.einsum("ij,ij->j", features, features) / max(len(features), 1)
    return squares.clip(1, None) * float(prior_rows)  # type: ignore[no-any-return]


def predict_linear(examples: Examples, weights: Floats) -> Floats:
    return examples.features @ weights


def fit_linear(examples: Examples, start: Floats, prior_rows: float = 30) -> Floats:
    features = examples.features
    curvature = features.T @ features + np.diag(_stiffness(features, prior_rows))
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
    """Newton's method, with each step halved until it helps."""
    features, outcomes = examples.features, examples.outcomes
    stiffness = _stiffness(features, prior_rows)

    def judged(weights: Floats) -> tuple[float, Floats]:
        chances = predict_logistic(examples, weights)
        likelihoods = np.where(outcomes == 1, chances, 1 - chances).clip(1e-12)
        return float(stiffness @ (weights - start) ** 2 / 2 - np.log(likelihoods).sum()), chances

    weights, (loss, chances) = start, judged(start)
    for _ in range(25):
        slope = features.T @ (outcomes - chances) - stiffness * (weights - start)
        step = np.linalg.solve(_curvature(examples, chances * (1 - chances)) + np.diag(stiffness), slope)
        if step @ slope < 0.05:
            break
        while (tried := judged(weights + step))[0] > loss and np.abs(step).max() > 1e-6:
            step /= 2
        weights, (loss, chances) = weights + step, tried
    return weights


def _curvature(examples: Examples, spreads: Floats) -> Floats:
    weighted = examples.features * spreads[:, None]
    curvature: Floats = examples.features.T @ weighted
    if examples.groups is None or not len(spreads):
        return curvature
    # What all the rows of a group share is absorbed by its total, and teaches nothing.
    starts = np.flatnonzero(np.diff(examples.groups, prepend=-1))
    shared = np.add.reduceat(weighted, starts)
    return curvature - shared.T @ (shared / (np.add.reduceat(spreads, starts)[:, None] + 1e-9))
