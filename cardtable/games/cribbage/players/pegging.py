"""Choosing a card to peg. Suits do not matter here, so hands are packed ranks."""

from typing import Annotated, NamedTuple

import numpy as np

from cardtable.games.cribbage.kernels import Public
from cardtable.games.cribbage.scoring import (
    LIMIT,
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
from cardtable.players.schema import Feature, weigh
from cardtable.rules.bits import count
from cardtable.rules.cards import DECK
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import WeightTree

ALL_RANKS = sum(4 << 4 * rank for rank in range(13))


class Plain(NamedTuple):
    """The features of a pegged card that are quick enough to work out for every card of a search."""

    points: Annotated[float, Feature("Each point that it scores now", 1.0, 0.05)]
    rank: Annotated[float, Feature("Its rank, from 0 for an ace to 1 for a king", 0.12, 0.1)]
    lead_rank: Annotated[float, Feature("Its rank again, if it leads", step=0.1)]
    lead_low: Annotated[float, Feature("It leads below five", step=0.1)]
    lead_five: Annotated[float, Feature("It leads a five", step=0.1)]
    leaves_ten: Annotated[float, Feature("It makes the count 5 or 21", step=0.1)]
    leaves_fifteen: Annotated[float, Feature("It makes the count 6 to 14", step=0.1)]
    leaves_eleven: Annotated[float, Feature("It makes the count 11", step=0.1)]
    leaves_limit: Annotated[float, Feature("It makes the count 22 to 30", step=0.1)]
    squeeze: Annotated[float, Feature("A tenth for each pip that it puts the count above 21", step=0.1)]
    opens_run: Annotated[float, Feature("Each rank that would make a run with it and the card before", step=0.1)]
    pairs: Annotated[float, Feature("It pairs the card before, with room for a third", step=0.1)]
    has_twin: Annotated[float, Feature("I hold another, with room for three", step=0.1)]
    answers_fifteen: Annotated[float, Feature("I could pair the card that makes 15 on it", step=0.1)]
    keeps_fitting: Annotated[float, Feature("It puts the count above 21, and I still hold a card that fits", step=0.1)]


class Foresight(NamedTuple):
    """The features of what may follow a card, as means over the cards that a greedy opponent may hold."""

    reply: Annotated[float, Feature("The points of their reply", step=0.05)]
    answer: Annotated[float, Feature("The points of my best card after that", step=0.05)]
    go: Annotated[float, Feature("The chance that they cannot play, short of 31", step=0.1)]
    their_go: Annotated[float, Feature("The chance that I cannot answer their reply, short of 31", step=0.1)]
    last_card: Annotated[float, Feature("The chance that they cannot play, and I hold the last card", step=0.1)]


@kernel
def plain(line: int, before: int, rank: int, rest: int) -> Plain:
    """The features of a card played on the count `before`, by a player who keeps `rest`."""
    total, leads = before + pips(rank), before == 0
    room, previous = LIMIT - total, (line & 15) - 1
    low, apart, opens = min(rank, previous), abs(rank - previous) * (not leads), 0.0
    if apart == 2:
        opens += pips(low + 1) <= room
    elif apart == 1:
        opens += low > 0 and pips(low - 1) <= room
        opens += low < 11 and pips(low + 2) <= room
    return Plain(
        1.0 * peg_points(extended(line, rank), total),
        rank / 12,
        rank / 12 * leads,
        1.0 * (leads and rank < 4),
        1.0 * (leads and rank == 4),
        1.0 * (total == 5 or total == 21),
        1.0 * (6 <= total <= 14),
        1.0 * (total == 11),
        1.0 * (22 <= total <= 30),
        max(total - 21, 0) / 10,
        opens,
        1.0 * (rank == previous and pips(rank) <= room),
        1.0 * (copies(rest, rank) > 0 and 2 * pips(rank) <= room),
        1.0 * (6 <= total <= 14 and copies(rest, 14 - total) > 0),
        1.0 * (total > 21 and fitting(rest, total) != 0),
    )


@kernel
def passed_over(public: Public) -> int:
    """The ranks that the mover's opponent would have played instead of saying go, each as 15 copies."""
    ranks = 0
    for move in range(public.moves):
        total, mine = as_int64(public.counts[0, move]), public.seats[0, move] == public.mover
        if move + 1 < public.moves:
            restarted = public.counts[0, move + 1] == pips(public.cards[0, move + 1] % 13)
            mine_next = public.seats[0, move + 1] == public.mover
        else:
            restarted, mine_next = public.count == 0, True
        if restarted or (mine and mine_next):
            ranks |= fitting(one(as_int64(13)) - 1, total)
    return ranks


@kernel
def unseen_cards(public: Public, hand: int, laid: int) -> int:
    return int(DECK & ~(hand | laid | public.played[0] | public.played[1] | 1 << as_int64(public.starters[0])))


@kernel
def possible_ranks(public: Public, hand: int, laid: int) -> int:
    """The cards that the opponent may still hold."""
    return (ALL_RANKS - ranks_of(DECK & ~unseen_cards(public, hand, laid))) & ~passed_over(public)


@kernel
def best_points(line: int, total: int, ranks: int) -> int:
    best, ranks = 0, fitting(ranks, total)
    while ranks:
        rank, ranks = lowest_rank(ranks), above_lowest(ranks)
        best = max(best, peg_points(extended(line, rank), total + pips(rank)))
    return best


@kernel
def _none_among(held: int, marked: int, cards: int) -> float:
    chance = 1.0
    for drawn in range(min(held, cards)):
        chance *= max(cards - marked - drawn, 0) / (cards - drawn)
    return chance


@kernel
def foresight(public: Public, rank: int, rest: int, possible: int) -> Foresight:
    line, total = extended(public.line, rank), public.count + pips(rank)
    held, replies, cards = 4 - count(public.played[1 - public.mover]), fitting(possible, total), 0
    by_points = np.zeros(16, np.int64)  # the ranks that score each number of points
    for reply in range(13):
        cards += copies(possible, reply)
        if copies(replies, reply):
            by_points[peg_points(extended(line, reply), total + pips(reply))] += copies(replies, reply) * one(reply)
    conceded, answer, their_go, passed, no_better = 0.0, 0.0, 0.0, 0, 1.0
    for points in range(15, -1, -1):
        ranks = by_points[points]
        if not ranks:
            continue
        alike = 0
        for reply in range(13):
            alike += copies(ranks, reply)
        passed += alike
        chance = no_better - _none_among(held, passed, cards)
        conceded, no_better = conceded + chance * points, no_better - chance
        while ranks:
            reply = lowest_rank(ranks)
            share, after, ranks = chance * copies(ranks, reply) / alike, total + pips(reply), above_lowest(ranks)
            answer += share * best_points(extended(line, reply), after, rest)
            their_go += share * (after < LIMIT and not fitting(rest, after))
    answer += no_better * best_points(line, total, rest)
    last_card = no_better * (held > 0 and rest != 0 and public.mover == public.dealer)
    return Foresight(conceded, answer, no_better * (total < LIMIT), their_go, last_card)


@kernel
def merit(public: Public, rank: int, ranks: int, possible: int, policy: WeightTree) -> float:
    rest = ranks - one(rank)
    ahead = weigh(policy.foresight, foresight(public, rank, rest, possible))
    return weigh(policy.pegging, plain(public.line, public.count, rank, rest)) + ahead


@kernel
def best_rank(public: Public, hand: int, laid: int, policy: WeightTree) -> int:
    ranks, possible = ranks_of(hand), possible_ranks(public, hand, laid)
    options, best, best_merit = fitting(ranks, public.count), 0, -np.inf
    while options:
        rank, options = lowest_rank(options), above_lowest(options)
        value = merit(public, rank, ranks, possible, policy)
        if value >= best_merit:
            best, best_merit = rank, value
    return best


@kernel
def greediest_rank(public: Public, hand: int) -> int:
    """The rank that scores most now, and of those the highest."""
    options, best, most = fitting(ranks_of(hand), public.count), 0, 0
    while options:
        rank, options = lowest_rank(options), above_lowest(options)
        points = peg_points(extended(public.line, rank), public.count + pips(rank))
        if points >= most:
            best, most = rank, points
    return best
