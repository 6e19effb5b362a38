"""Bradley-Terry strengths by maximum likelihood, and their covariance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cardtable.runtime.records import Floats, Ints
from stats.ratings.contests import Contests

# Each player is given this many drawn games with one imagined opponent, so that an unbeaten one has a finite strength.
PRIOR_DRAWS = 1.0

_TRUST = 2.0  # the weight of the model's own variance against that observed: as much as eight even games have
_CLOSE = 1e-12  # to the greatest log likelihood


class Pool(NamedTuple):
    """Players who are linked by contests. Their strengths are in log odds, and have a mean of 0."""

    players: Ints
    strengths: Floats
    covariance: Floats


def fit(contests: Contests) -> Iterator[Pool]:
    count = len(contests.names)
    wins, strengths = np.zeros((count, count)), np.zeros(count)
    for first, second, won, weight in contests.pairs():
        np.add.at(wins, (contests.players[first], contests.players[second]), weight * won)
        np.add.at(wins, (contests.players[second], contests.players[first]), weight * (1 - won))
    labels = _first_of_pool(wins)
    fits = []
    for players in (np.flatnonzero(labels == label) for label in np.unique(labels)):
        table = np.pad(wins[np.ix_(players, players)], (0, 1), constant_values=PRIOR_DRAWS / 2)
        table[-1, -1] = 0
        fitted = _strengths(table)
        strengths[players] = fitted[:-1] - fitted[:-1].mean()
        fits.append((players, table, fitted))
    dispersions = _dispersions(contests, strengths)
    for players, table, fitted in fits:
        yield Pool(players, strengths[players], _covariance(table, fitted, dispersions[players]))


def _strengths(wins: Floats) -> Floats:
    """The likeliest strengths, by Newton's method. The imagined opponent comes last, and is held at 0."""
    games, strengths = wins + wins.T, np.zeros(len(wins))

    def loss(some: Floats) -> float:
        return float((wins * np.logaddexp(0, some - some[:, None])).sum())

    while True:
        chances = _chance(strengths[:, None] - strengths)
        slope, information = (wins - games * chances).sum(axis=1)[:-1], _by_player(games * chances * (1 - chances))
        step, before = np.append(np.linalg.solve(information, slope), 0.0), loss(strengths)
        while loss(strengths + step) > before:
            step /= 2
        strengths += step
        if before - loss(strengths) < _CLOSE:
            return strengths


def _by_player(links: Floats) -> Floats:
    """The information about the real players' strengths, from that in each pair's games."""
    return np.asarray(np.diag(links.sum(axis=1)) - links)[:-1, :-1]


def _chance(lead: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-lead)))


def _dispersions(contests: Contests, strengths: Floats) -> Floats:
    """How much each player's results vary from cluster to cluster, over what independent wins and losses would.

    Ties, mirrored deals and large tables all move it from 1.
    """
    surprises, variances = np.zeros((2, len(contests.players)))
    for first, second, won, weight in contests.pairs():
        chance = _chance(strengths[contests.players[first]] - strengths[contests.players[second]])
        for rows, sign in ((first, 1), (second, -1)):
            surprises[rows] += sign * weight * (won - chance)
            variances[rows] += weight * chance * (1 - chance)
    count = len(contests.names)
    keys, groups = np.unique(contests.clusters * count + contests.players, return_inverse=True)
    observed = np.bincount(keys % count, np.bincount(groups, surprises) ** 2, count)
    # The fit has used up one of each player's clusters.
    clusters = np.bincount(keys % count, minlength=count)
    return (observed + _TRUST) / (contests.by_player(variances) * (1 - 1 / clusters) + _TRUST)


def _covariance(wins: Floats, strengths: Floats, dispersions: Floats) -> Floats:
    """The sandwich covariance, in which a pair's information is scaled by the greater of its two dispersions.

    The imagined opponent comes last. It is held still, and the strengths are then taken about their mean.
    """
    chances, scales = _chance(strengths[:, None] - strengths), np.append(dispersions, 1.0)
    information = (wins + wins.T) * chances * (1 - chances)
    bread, meat = _by_player(information), _by_player(information * np.maximum.outer(scales, scales))
    inverse = np.linalg.inv(bread)
    centred = inverse - inverse.mean(axis=0)
    return np.asarray(centred @ meat @ centred.T)


def _first_of_pool(wins: Floats) -> Ints:
    """For each player, the lowest number among those that a chain of contests links it to."""
    met, labels = wins + wins.T > 0, np.arange(len(wins))
    while (labels != (lowest := np.where(met, labels, labels[:, None]).min(axis=1))).any():
        labels = lowest
    return labels
