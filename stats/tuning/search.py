"""Improving a policy by simulation, with CMA-ES."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from cardtable.players.schema import Section
from cardtable.runtime.records import Floats

Policy = TypeVar("Policy", bound=Section)

_FEWEST_GENERATIONS, _MOST_GENERATIONS = 10, 120


def search(
    start: Policy,
    score: Callable[[Sequence[Policy], int, int], Floats],
    games: int,
    boldness: float,
    seed: int,
    progress: Callable[[int, int], None],
    games_each: int = 1,
) -> Policy:
    """The policy reached in about `games` games.

    `score` is given a generation's policies, the games for each, and the generation's number. They all meet the same
    deals, so that luck largely cancels. `boldness` scales the features' own steps. No policy plays
    fewer than `games_each`.
    """
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it warns on import that it could not draw plots
        import cma

    steps, origin = start.steps(), start.vector()
    free = steps > 0
    population = int(np.clip(np.sqrt(games / np.sqrt(games_each)) / 25, 16, 48))
    generations = min(np.sqrt(games) / 8, games / (population * games_each))
    generations = int(np.clip(generations, _FEWEST_GENERATIONS, _MOST_GENERATIONS))
    random = np.random.default_rng(seed)
    options: dict[str, Any] = {"popsize": population, "verbose": -9, "seed": np.nan, "CMA_mirrors": 0}
    options["randn"] = lambda *shape: random.standard_normal(shape)
    strategy = cma.CMAEvolutionStrategy(np.zeros(free.sum()), boldness, options)

    def policy_at(point: Floats) -> Policy:
        vector = origin.copy()
        vector[free] += steps[free] * point
        return start.with_vector(vector)

    means = []
    for generation in range(generations):
        points = strategy.ask()
        scores = score([policy_at(point) for point in points], games // (generations * population), generation)
        strategy.tell(points, list(-scores))
        means.append(strategy.mean.copy())
        progress(generation + 1, generations)
    # The mean wanders with the luck of each generation's deals, and an average of its last steps wanders less.
    return policy_at(np.mean(means[-max(generations // 6, 1) :], axis=0))
