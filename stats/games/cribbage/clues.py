"""Kernels that take logged positions through the players' own features and inference."""

import numpy as np

from cardtable.games.cribbage.players import discarding, pegging
from cardtable.games.cribbage.players.groups import group_features
from cardtable.games.cribbage.players.inference import hidden_hands
from cardtable.games.cribbage.scoring import (
    above_lowest,
    copies,
    extended,
    fitting,
    lowest_rank,
    one,
    peg_points,
    pips,
    ranks_of,
)
from cardtable.players.schema import copy_into
from cardtable.rules.bits import count, has, pick
from cardtable.rules.cards import DECK
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints, RecordArray, WeightTree
from stats.games.cribbage.positions import LoggedDiscard, LoggedPlay

RIVALS = 7  # random groups of cards that each real one is told from
KEEPING_WIDTH = len(discarding.Keeping._fields)

# Each of these fills in rows of `features`, and of `facts` with the position's number and the outcome, and counts them.


@kernel
def group_examples(discards: RecordArray[LoggedDiscard], kept: bool, features: Floats, facts: Ints) -> int:
    stream, rows = np.zeros(1, np.int64), 0
    for place, discard in enumerate(discards):
        real = discard.dealt & ~discard.laid if kept else discard.laid
        for rival in range(1 + RIVALS):
            cards = 0 if rival else real
            while count(cards) < count(real):
                cards |= 1 << pick(stream, DECK & ~cards)
            group_features(ranks_of(cards), discard.dealing == 1, features[rows])
            facts[rows, 0], facts[rows, 1], rows = place, rival == 0, rows + 1
    return rows


@kernel
def discard_options(discards: RecordArray[LoggedDiscard], crib: WeightTree, features: Floats, facts: Ints) -> int:
    rows = 0
    for place, discard in enumerate(discards):
        for laid in discarding.pairs_in(discard.dealt):
            copy_into(features[rows], discarding.keeping(discard.dealt, laid, discard.dealing == 1, crib))
            group_features(ranks_of(discard.dealt & ~laid), discard.dealing == 1, features[rows, KEEPING_WIDTH:])
            facts[rows, 0], facts[rows, 1], rows = place, laid == discard.laid, rows + 1
    return rows


@kernel
def play_options(plays: RecordArray[LoggedPlay], features: Floats, facts: Ints) -> int:
    """Fill in a row for each rank that could be played, where there was a choice."""
    rows = 0
    for place, play in enumerate(plays):
        ranks = ranks_of(play.hand)
        options = fitting(ranks, play.public.count)
        options *= above_lowest(options) != 0
        while options:
            rank, options = lowest_rank(options), above_lowest(options)
            copy_into(features[rows], pegging.plain(play.public.line, play.public.count, rank, ranks - one(rank)))
            facts[rows, 0], facts[rows, 1], rows = place, rank == play.card % 13, rows + 1
    return rows


@kernel
def judge_safety(plays: RecordArray[LoggedPlay], found: Floats) -> None:
    """Fill in each play's points but for a go, the reply that it risked, and the least that any card risked."""
    for row, play in enumerate(plays):
        public, ranks, played = play.public, ranks_of(play.hand), play.card % 13
        options, possible = fitting(ranks, public.count), pegging.possible_ranks(public, play.hand, play.laid)
        found[row, 0], found[row, 2] = peg_points(extended(public.line, played), public.count + pips(played)), np.inf
        while options:
            rank, options = lowest_rank(options), above_lowest(options)
            risk = pegging.foresight(public, rank, ranks - one(rank), possible).reply
            found[row, 2] = min(found[row, 2], risk)
            if rank == played:
                found[row, 1] = risk


@kernel
def judge_reading(
    plays: RecordArray[LoggedPlay], kept: WeightTree, styles: Floats, found: Floats, bands: Floats
) -> None:
    """For each: the unseen cards, and the squared errors of the model's chances and of equal ones.

    `bands` takes, by tenth of the chance: the cards, those that were held, and the sum of their chances.
    """
    for row, play in enumerate(plays):
        if not play.theirs or ranks_of(play.theirs) & pegging.passed_over(play.public):  # or they said go wrongly
            continue
        unseen = pegging.unseen_cards(play.public, play.hand, play.laid)
        groups, chances = hidden_hands(play.public, play.hand, play.laid, kept, styles)
        expected, total, left = np.zeros(13), 0.0, ranks_of(unseen)
        for place, group in enumerate(groups):
            total += chances[0, place]
            while group:
                expected[lowest_rank(group)] += chances[0, place] * copies(group, lowest_rank(group))
                group = above_lowest(group)
        for card in range(52):
            if has(unseen, card):
                chance, held = expected[card % 13] / total / copies(left, card % 13), has(play.theirs, card)
                found[row, 0] += 1
                found[row, 1] += (chance - held) ** 2
                found[row, 2] += (count(play.theirs) / count(unseen) - held) ** 2
                band = bands[row, min(int(10 * chance), 9)]
                band[0], band[1], band[2] = band[0] + 1, band[1] + held, band[2] + chance


@kernel
def kept_features(discards: RecordArray[LoggedDiscard], features: Floats) -> None:
    for row, discard in enumerate(discards):
        group_features(ranks_of(discard.dealt & ~discard.laid), discard.dealing == 1, features[row])
