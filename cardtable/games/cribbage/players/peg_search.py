"""The chance of winning after each card, by playing the pegging out against many hands that the opponent may hold.

A branch is one such hand in one line of play. Branches that look alike to the mover must all take the same card, the
one that is best over all of them: the search never acts on cards that it has only imagined.
"""

from typing import Annotated

import numpy as np

from cardtable.games.cribbage.kernels import NEW_COUNT, OTHER_PLAYS, Public, next_turn
from cardtable.games.cribbage.players.board import after_shows
from cardtable.games.cribbage.players.inference import likely_groups
from cardtable.games.cribbage.players.pegging import plain, unseen_cards
from cardtable.games.cribbage.scoring import (
    LIMIT,
    above_lowest,
    copies,
    extended,
    fitting,
    lowest_rank,
    nobs,
    one,
    peg_points,
    pips,
    rank_points,
    ranks_of,
    show_points,
)
from cardtable.players.schema import weigh
from cardtable.rules.bits import pick, rank_bits
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints, Record, RecordArray, WeightTree
from cardtable.runtime.seeds import uniform

ME, THEM = 0, 1


class Guess(Record):
    """A guess at the hidden cards. `shows` are each side's points to come, and `noise` varies the opponent's play."""

    ranks: int
    style: int
    shows: Annotated[Ints, 2]
    noise: Annotated[Floats, 13]


class Branch(Record):
    """One guess in one line of play."""

    guess: int
    seen: int  # the plays since the search began, five bits each
    ranks: Annotated[Ints, 2]
    needs: Annotated[Ints, 2]
    line: int
    count: int
    slot: int  # where the branches that have just made the same choice add up their values
    first: int  # the branches that follow from this one
    end: int
    value: float


@kernel
def guess_hands(
    public: Public,
    hand: int,
    laid: int,
    groups: Ints,
    chances: Floats,
    laying: WeightTree,
    guesses: RecordArray[Guess],
    stream: Ints,
) -> None:
    """Fill in the `guesses`, spread evenly over `chances`, which are by style and group and add up to 1."""
    me, starter, unseen = public.mover, as_int64(public.starters[0]), unseen_cards(public, hand, laid)
    dealing, own_show = me == public.dealer, show_points(hand | public.played[me], starter, False)
    pairs, pair_chances = likely_groups(ranks_of(unseen), as_int64(2), as_int64(0), laying, not dealing)
    place, covered, offset = 0, chances[0, 0], uniform(stream)
    for number, guess in enumerate(guesses):
        while covered < (number + offset) / len(guesses) and place + 1 < chances.size:
            place += 1
            covered += chances[place // len(groups), place % len(groups)]
        guess.style, guess.ranks, theirs = place // len(groups), groups[place % len(groups)], public.played[1 - me]
        for rank in range(13):
            for _ in range(copies(guess.ranks, rank)):
                theirs |= 1 << pick(stream, unseen & ~theirs & rank_bits(rank))
                guess.noise[rank] = -np.log(-np.log(uniform(stream) * (1 - 1e-9) + 1e-12))
        pair, drawn = 0, uniform(stream)
        while drawn > pair_chances[pair] and pair + 1 < len(pairs):
            pair, drawn = pair + 1, drawn - pair_chances[pair]
        guess.shows[ME], guess.shows[THEM] = own_show, show_points(theirs, starter, False)
        crib = rank_points(ranks_of(laid | 1 << starter) + pairs[pair]) + nobs(laid, starter)
        guess.shows[ME if dealing else THEM] += crib


@kernel
def _their_rank(branch: Branch, guess: Guess, styles: Floats) -> int:
    options = fitting(branch.ranks[THEM], branch.count)
    best, best_score = lowest_rank(options), -np.inf
    if above_lowest(options):
        while options:
            rank, options = lowest_rank(options), above_lowest(options)
            features = plain(branch.line, branch.count, rank, branch.ranks[THEM] - one(rank))
            score = weigh(styles[guess.style], features) + guess.noise[rank]
            if score > best_score:
                best, best_score = rank, score
    return best


@kernel
def advance(branch: Branch, rank: int, guess: Guess, styles: Floats) -> bool:
    """Play my card, and go on until I have a choice. False if the pegging or the game ends first."""
    side = ME
    while True:
        branch.ranks[side] -= one(rank)
        branch.line, branch.count = extended(branch.line, rank), branch.count + pips(rank)
        branch.seen = branch.seen << 5 | side << 4 | rank + 1
        branch.needs[side] -= peg_points(branch.line, branch.count)
        turn = next_turn(branch.count, branch.ranks[side], branch.ranks[1 - side])
        if turn == NEW_COUNT:
            branch.needs[side] -= branch.count < LIMIT
            branch.line, branch.count, branch.seen = 0, 0, branch.seen << 5
        if branch.needs[side] <= 0 or not branch.ranks[ME] | branch.ranks[THEM]:
            return False
        if turn == OTHER_PLAYS or (turn == NEW_COUNT and branch.ranks[1 - side]):
            side = 1 - side
        options = fitting(branch.ranks[side], branch.count)
        if side == ME and above_lowest(options):
            return True
        rank = _their_rank(branch, guess, styles) if side == THEM else lowest_rank(options)


@kernel
def _final_chance(branch: Branch, guess: Guess, dealing: bool, board: Floats) -> float:
    if min(branch.needs[ME], branch.needs[THEM]) <= 0:
        return 1.0 if branch.needs[ME] <= 0 else 0.0
    mine, theirs = branch.needs[ME] - guess.shows[ME], branch.needs[THEM] - guess.shows[THEM]
    return after_shows(board, mine, theirs) if dealing else 1 - after_shows(board, theirs, mine)


@kernel
def _slot_of(keys: Ints, key: int) -> int:
    slot = key % len(keys)
    while keys[slot] and keys[slot] != key:
        slot = (slot + 1) % len(keys)
    keys[slot] = key
    return slot


@kernel
def peg_chances(
    public: Public,
    hand: int,
    moves: Ints,
    guesses: RecordArray[Guess],
    styles: Floats,
    board: Floats,
    branches: RecordArray[Branch],
) -> Floats:
    """The chance of winning, by guess and move.

    The moves must differ in rank, and `branches` must have room for all that may follow.
    """
    me, used, keys = public.mover, len(guesses) * len(moves), np.zeros(2 * len(branches) + 1, np.int64)
    for place in range(used):
        branch = branches[place]
        branch.guess, branch.seen, branch.line, branch.count = place // len(moves), 0, public.line, public.count
        branch.ranks[ME], branch.ranks[THEM] = ranks_of(hand), guesses[branch.guess].ranks
        branch.needs[ME] = public.rules.target - public.totals[me]
        branch.needs[THEM] = public.rules.target - public.totals[1 - me]
        branch.first = moves[place % len(moves)] % 13  # until it has been played

    # Each round of choices lies after the one that it follows from.
    rounds = np.zeros(5, np.int64)
    for depth in range(4):
        rounds[depth + 1] = used
        for place in range(rounds[depth], rounds[depth + 1]):
            branch = branches[place]
            guess, options = guesses[branch.guess], 0
            if advance(branch, branch.first, guess, styles):
                options = fitting(branch.ranks[ME], branch.count)
            else:
                branch.value = _final_chance(branch, guess, me == public.dealer, board)
            branch.first = used
            while options:
                rank, options = lowest_rank(options), above_lowest(options)
                branches[used] = branch
                branches[used].first, branches[used].slot = rank, _slot_of(keys, branch.seen << 5 | rank + 1)
                used += 1
            branch.end = used

    sums = np.zeros(len(keys))
    for depth in range(2, -1, -1):
        for place in range(rounds[depth + 1], rounds[depth + 2]):
            sums[branches[place].slot] += branches[place].value
        for branch in branches[rounds[depth] : rounds[depth + 1]]:
            best = -1.0
            for follower in branches[branch.first : branch.end]:
                if sums[follower.slot] > best:
                    best, branch.value = sums[follower.slot], follower.value
    values = np.empty((len(guesses), len(moves)))
    for place in range(values.size):
        values[place // len(moves), place % len(moves)] = branches[place].value
    return values
