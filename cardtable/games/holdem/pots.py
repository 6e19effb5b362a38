"""Who wins what: side pots, splits, run-outs and rake, once the last round is closed."""

import numpy as np

from cardtable.games.holdem.betting import BOTTOMLESS, Public, next_seat, pot
from cardtable.games.holdem.ranking import strength
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.rules.bits import count, has, lowest
from cardtable.rules.cards import DECK
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints
from cardtable.runtime.seeds import below

_BOARDS_SAMPLED = 4000  # before the flop, where there are 1.7 million: a share is then within about 0.008


@kernel
def side_pots(public: Public, amounts: Ints, eligible: Ints) -> int:
    """Fill in each pot's size and the seats that can win it, the main pot first. Gives the number of pots."""
    players, pots, floor, left, seats = public.rules.players, 0, 0, pot(public), public.live
    while seats and left:
        # Only running out of chips limits a claim: a newcomer who was excused an ante still plays for all.
        level = BOTTOMLESS
        for seat in range(players):
            if has(seats & public.all_in, seat):
                level = min(level, public.paid[seat] - public.dead[seat])
        eligible[pots], amounts[pots] = seats, public.extra if pots == 0 else 0
        for seat in range(players):
            staked = public.paid[seat] - public.dead[seat]
            amounts[pots] += max(min(staked, level) - floor, 0) + (public.dead[seat] if pots == 0 else 0)
            if staked <= level and has(public.all_in, seat):
                seats &= ~(1 << seat)
        if not seats:
            amounts[pots] = left
        left, floor = left - amounts[pots], level
        pots += 1
    return pots


@kernel
def best_hands(seats: int, holes: Ints, board: int) -> int:
    """Those of `seats` whose hand is best. An unknown hand, 0, loses unless it is alone."""
    if count(seats) == 1:
        return seats
    winners, best = 0, -1
    while seats:
        seat = lowest(seats)
        seats &= seats - 1
        if holes[seat]:
            value = strength(holes[seat] | board)
            if value >= best:
                winners, best = (winners if value == best else 0) | 1 << seat, value
    return winners


@kernel
def _portion(amount: int, ways: int, place: int, chip: int) -> int:
    """One of `ways` shares in whole chips. The odd chips go to the earliest places, and any crumb to the first."""
    chips = amount // chip
    return (chips // ways + (place < chips % ways)) * chip + (amount % chip if place == 0 else 0)


@kernel
def award(public: Public, holes: Ints, boards: Ints, rake: int, chip: int, won: Ints) -> bool:
    """Fill in what each seat wins, each pot being shared among the `boards`. False if a pot's winner is unknown.

    The pots bear the rake in proportion to their sizes. Odd chips go to the first winners after the button.
    """
    amounts, eligible = np.empty(MOST_PLAYERS, np.int64), np.empty(MOST_PLAYERS, np.int64)
    left, settled = pot(public), True
    for seat in range(public.rules.players):
        won[seat] = 0
    for index in range(side_pots(public, amounts, eligible) - 1, -1, -1):
        taken = rake if index == 0 else int(rake * (amounts[index] / max(left, 1))) // chip * chip
        rake, left = rake - taken, left - amounts[index]
        for run in range(len(boards)):
            prize = _portion(amounts[index] - taken, len(boards), run, chip)
            winners, seat = best_hands(eligible[index], holes, boards[run]), public.button
            settled &= winners != 0
            for place in range(count(winners)):
                seat = next_seat(winners, seat)
                won[seat] += _portion(prize, count(winners), place, chip)
    return settled


@kernel
def expected_winnings(public: Public, holes: Ints, board: int, seed: int, won: Floats) -> None:
    """Fill in what each seat wins on average, before rake, as `board` is completed. Exact from the flop on."""
    amounts, eligible = np.empty(MOST_PLAYERS, np.int64), np.empty(MOST_PLAYERS, np.int64)
    deck, stream = np.empty(52, np.int64), np.empty(1, np.int64)
    pots, unseen = side_pots(public, amounts, eligible), DECK & ~board
    for seat in range(public.rules.players):
        won[seat] = 0.0
        if has(public.live, seat):
            unseen &= ~holes[seat]
    cards, missing, stream[0] = count(unseen), 5 - count(board), seed
    for place in range(cards):
        deck[place] = lowest(unseen)
        unseen &= unseen - 1
    tried = 0
    for trial in range(_BOARDS_SAMPLED if missing > 2 else cards**missing):
        full = board
        if missing > 2:
            while count(full) < 5:
                full |= 1 << deck[below(stream, cards)]
        elif missing == 2 and trial // cards >= trial % cards:
            continue
        elif missing:
            full |= 1 << deck[trial % cards] | (missing - 1) << deck[trial // cards]
        tried += 1
        for index in range(pots):
            winners = best_hands(eligible[index], holes, full)
            for seat in range(public.rules.players):
                if has(winners, seat):
                    won[seat] += amounts[index] / count(winners)
    for seat in range(public.rules.players):
        won[seat] /= tried
