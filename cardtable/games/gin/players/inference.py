"""What a gin player can work out about the other's hand. Only public facts and its own cards go in."""

from typing import Annotated, NamedTuple

import numpy as np

from cardtable.games.gin.kernels import Public
from cardtable.games.gin.melds import above, below, in_runs, in_sets, in_some_meld, runs_through, value
from cardtable.players.schema import Feature, logistic, weigh
from cardtable.rules.bits import count, lowest, rank_bits
from cardtable.rules.cards import DECK, ONE_RANK, ONE_SUIT
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats


class HandClues(NamedTuple):
    """Log odds that the opponent holds an unknown card. `Late` runs from 0 towards 1 as the hand goes on."""

    value: Annotated[float, Feature("Times the card's value, from 0.1 to 1")]
    value_late: Annotated[float, Feature("The same, times lateness")]
    low_late: Annotated[float, Feature("If it is an ace, two or three, times lateness")]
    end_rank: Annotated[float, Feature("If it is an ace or a king, which fit fewer runs")]
    over_last_discard: Annotated[float, Feature("Times how far its value exceeds their last discard's")]
    over_their_discards: Annotated[float, Feature("Times the share of their discards that were worth less")]
    rank_thrown: Annotated[float, Feature("If they threw a card of its rank")]
    rank_thrown_lately: Annotated[float, Feature("Times how lately they did")]
    next_thrown: Annotated[float, Feature("For each of its suit neighbours that they threw")]
    next_thrown_lately: Annotated[float, Feature("Times how lately they threw one")]
    near_thrown: Annotated[float, Feature("For each card two ranks away in its suit that they threw")]
    rank_refused: Annotated[float, Feature("If they passed over a card of its rank")]
    next_refused: Annotated[float, Feature("For each of its suit neighbours that they passed over")]
    near_refused: Annotated[float, Feature("For each card two ranks away in its suit that they passed over")]
    partners_rank: Annotated[float, Feature("Times the share of a pickup's possible sets that need it")]
    partners_run: Annotated[float, Feature("Times the share of a pickup's possible runs that need it")]
    only_partner: Annotated[float, Feature("If a pickup could be in no meld without it")]
    fourth_of_rank: Annotated[float, Feature("If they hold two or more pickups of its rank")]
    next_held: Annotated[float, Feature("For each of its suit neighbours that they picked up")]
    melds_with_pickups: Annotated[float, Feature("If it forms a meld with their pickups alone")]
    live_sets: Annotated[float, Feature("For each set of three that they could hold it in")]
    live_runs: Annotated[float, Feature("For each run of three that they could hold it in")]
    open_sets: Annotated[float, Feature("For each such set whose rank they never let go, times lateness")]
    open_runs: Annotated[float, Feature("For each such run with no neighbour that they let go, times lateness")]
    open_value: Annotated[float, Feature("Times its value and lateness, if it has an open set or run")]
    stranded_value: Annotated[float, Feature("Times its value and lateness, if it fits no meld of theirs")]


class PickupClues(NamedTuple):
    """Log odds that the opponent takes a discard."""

    base: Annotated[float, Feature("Added to every discard", 0.0)]
    meld_odds: Annotated[float, Feature("Times the log odds that it completes or extends a meld of theirs", 1.0)]
    set_chance: Annotated[float, Feature("Times the chance that they hold two of its rank")]
    run_chance: Annotated[float, Feature("Times the chance that they hold two cards of a run with it")]
    pair_chance: Annotated[float, Feature("Times the expected number of its rank and suit neighbours held")]
    value: Annotated[float, Feature("Times the card's value, from 0.1 to 1")]
    low: Annotated[float, Feature("If it is an ace, two or three")]
    late: Annotated[float, Feature("Times lateness")]
    value_late: Annotated[float, Feature("Times its value and lateness")]
    rank_let_go: Annotated[float, Feature("If they threw or passed over a card of its rank")]
    next_let_go: Annotated[float, Feature("For each of its suit neighbours that they threw or passed over")]
    itself_let_go: Annotated[float, Feature("If they threw or passed over this very card")]
    melds_with_pickups: Annotated[float, Feature("If it forms a meld with their pickups alone")]
    pickups: Annotated[float, Feature("For each pickup that they still hold, up to five")]
    eagerness: Annotated[float, Feature("Times the share of this hand's upcards that they took")]


@kernel
def lateness(public: Public) -> float:
    return float(public.turns / (public.turns + 12))


@kernel
def waiting_share(public: Public) -> float:
    """The share of the opponent's winning ways in this game that were gin or an undercut, starting from a third."""
    them = 1 - public.mover
    waited = public.gins[them] + public.undercuts[them] / 2
    return float((waited + 0.5) / (waited + public.knocks[them] + 1.5))


@kernel
def unknown_cards(public: Public, hand: int) -> int:
    """The cards that the mover, who holds `hand`, cannot place: the opponent's or the stock's."""
    return int(DECK & ~(hand | public.piled | public.known[1 - public.mover]))


@kernel
def _lately(public: Public, cards: int) -> float:
    """1 if one of the thrown `cards` has only just gone, falling towards 0 with the turns since."""
    latest = 0.0
    while cards:
        latest = max(latest, 5 / (5 + public.turns - public.thrown_on[lowest(cards)]))
        cards &= cards - 1
    return latest


@kernel
def _partner_shares(card: int, pickups: int, possible: int) -> tuple[float, float]:
    """Of the melds that a pickup could have been taken for, the share that need `card`: sets, then runs."""
    by_rank = by_run = 0.0
    while pickups:
        pickup = lowest(pickups)
        pickups &= pickups - 1
        others = count(possible & rank_bits(pickup % 13)) - 1
        ways, runs_with_card = others * (others - 1) / 2, 0
        for pair in runs_through(pickup):
            if count(pair & possible) == 2:
                ways += 1
                runs_with_card += pair >> card & 1
        if ways and pickup % 13 == card % 13:
            by_rank = max(by_rank, (others - 1) / ways)
        elif ways:
            by_run = max(by_run, runs_with_card / ways)
    return by_rank, by_run


@kernel
def hand_clues(public: Public, unknown: int, card: int) -> HandClues:
    them = 1 - public.mover
    known, thrown = public.known[them], public.thrown[them]
    refused = public.refused[them] & ~thrown & ~known
    possible, let_go = unknown | known, (thrown | refused) & ~known
    bit, rank = 1 << card, rank_bits(card % 13)
    beside = above(bit) | below(bit)
    near = above(above(bit)) | below(below(bit))
    late, worth = lateness(public), value(card) / 10

    others = count(possible & rank) - 1
    sets = others * (others - 1) / 2
    open_sets = 0.0 if let_go & rank else sets
    runs = open_runs = 0.0
    for pair in runs_through(card):
        if count(pair & possible) == 2:
            runs += 1
            open_runs += (above(pair | bit) | below(pair | bit)) & let_go == 0
    unexplained = known & ~(in_runs(known) | in_sets(known))
    by_rank, by_run = _partner_shares(card, unexplained & (rank | beside | near), possible)
    last = public.last_thrown[them]
    over_last = max(worth - value(last) / 10, 0.0) if last >= 0 else 0.0
    cheaper = (ONE_SUIT >> 14 - value(card)) * ONE_RANK
    return HandClues(
        value=worth,
        value_late=worth * late,
        low_late=late * (value(card) <= 3),
        end_rank=1.0 * (count(beside) == 1),
        over_last_discard=over_last,
        over_their_discards=count(thrown & cheaper) / (count(thrown) + 1),
        rank_thrown=1.0 * (thrown & rank != 0),
        rank_thrown_lately=_lately(public, thrown & rank),
        next_thrown=float(count(thrown & beside)),
        next_thrown_lately=_lately(public, thrown & beside),
        near_thrown=float(count(thrown & near)),
        rank_refused=1.0 * (refused & rank != 0),
        next_refused=float(count(refused & beside)),
        near_refused=float(count(refused & near)),
        partners_rank=by_rank,
        partners_run=by_run,
        only_partner=1.0 * (max(by_rank, by_run) > 0.99),
        fourth_of_rank=1.0 * (count(known & rank) >= 2),
        next_held=float(count(known & beside)),
        melds_with_pickups=1.0 * in_some_meld(known, card),
        live_sets=sets,
        live_runs=runs,
        open_sets=open_sets * late,
        open_runs=open_runs * late,
        open_value=worth * late * (open_sets + open_runs > 0),
        stranded_value=worth * late * (sets + runs == 0),
    )


@kernel
def fill_hand(odds: Floats, unknown: int, places: int) -> float:
    """The factor on the unknown cards' odds at which their chances add up to the places in the hand."""
    shift = 0.0
    for _ in range(30):
        factor, total, slope, cards = np.exp(shift), 0.0, 1e-9, unknown
        while cards:
            chance = 1 - 1 / (1 + factor * odds[lowest(cards)])
            cards &= cards - 1
            total += chance
            slope += chance * (1 - chance)
        if abs(total - places) < 1e-3:
            break
        shift += min(max((places - total) / slope, -1.5), 1.5)
    return float(np.exp(shift))


@kernel
def hand_chances(public: Public, hand: int, weights: Floats) -> Floats:
    """For each of the 52 cards, the chance that the mover's opponent holds it."""
    unknown, known = unknown_cards(public, hand), public.known[1 - public.mover]
    chances = np.zeros(52)
    for card in range(52):
        if unknown >> card & 1:
            chances[card] = np.exp(min(max(weigh(weights, hand_clues(public, unknown, card)), -20.0), 20.0))
    factor = fill_hand(chances, unknown, 10 - count(known))
    for card in range(52):
        chances[card] = 1.0 if known >> card & 1 else 1 - 1 / (1 + factor * chances[card])
    return chances


@kernel
def pickup_clues(public: Public, chances: Floats, card: int) -> PickupClues:
    them = 1 - public.mover
    known = public.known[them]
    let_go = (public.thrown[them] | public.refused[them]) & ~known
    beside = above(1 << card) | below(1 << card)
    first, second, third = chances[(card + 13) % 52], chances[(card + 26) % 52], chances[(card + 39) % 52]
    set_chance = first * second + first * third + second * third - 2 * first * second * third
    no_run, neighbours = 1.0, first + second + third
    for pair in runs_through(card):
        if count(pair) == 2:
            no_run *= 1 - chances[lowest(pair)] * chances[lowest(pair & pair - 1)]
    for neighbour in (above(1 << card), below(1 << card)):
        neighbours += chances[lowest(neighbour)] if neighbour else 0.0
    melds = min(max(1 - (1 - set_chance) * no_run, 0.005), 0.995)
    late, worth = lateness(public), value(card) / 10
    return PickupClues(
        base=1.0,
        meld_odds=np.log(melds / (1 - melds)),
        set_chance=set_chance,
        run_chance=1 - no_run,
        pair_chance=neighbours,
        value=worth,
        low=1.0 * (value(card) <= 3),
        late=late,
        value_late=worth * late,
        rank_let_go=1.0 * (let_go & rank_bits(card % 13) != 0),
        next_let_go=float(count(let_go & beside)),
        itself_let_go=float(let_go >> card & 1),
        melds_with_pickups=1.0 * in_some_meld(known, card),
        pickups=float(min(count(known), 5)),
        eagerness=count(public.picked[them]) / (count(public.picked[them] | public.refused[them]) + 3),
    )


@kernel
def pickup_chance(public: Public, chances: Floats, card: int, weights: Floats) -> float:
    return logistic(weigh(weights, pickup_clues(public, chances, card)))
