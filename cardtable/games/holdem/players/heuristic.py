"""The hold'em player whose every choice comes from the parameter file's policy.

Three margins say whether a raise, a call and a bluff would pay. They pick one of a graded set of probability
triples, and the move is drawn from that, so that no move gives the cards away.
"""

from typing import Annotated, NamedTuple

from cardtable.games.holdem.betting import CALL, FOLD, PREFLOP, RAISE, RIVER, Public, pot, raise_limits, to_call
from cardtable.games.holdem.kernels import BOARD_SIZES, legal
from cardtable.games.holdem.players import habits, opening, opponents, outlook, reading
from cardtable.games.holdem.players.habits import BettingHistory
from cardtable.games.holdem.players.holdings import place_of
from cardtable.games.holdem.players.outlook import Outlook
from cardtable.games.holdem.players.reading import BotState
from cardtable.players.schema import Feature, weigh
from cardtable.rules.bits import count, has
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Int8s, Ints, WeightTree
from cardtable.runtime.seeds import uniform


class RaiseCase(NamedTuple):
    edge: Annotated[float, Feature("Times the chance of winning above an equal share", 1.0)]
    base: Annotated[float, Feature("Added to every case", 0.0, 0.02)]
    facing: Annotated[
        float, Feature("Facing a bet or raise, times the heed that its maker pays its cards", -0.08, 0.02)
    ]
    reraised: Annotated[float, Feature("The same again, if it has raised my own bet or raise", -0.06, 0.02)]
    crowd: Annotated[float, Feature("Times the share of the live players above two", -0.05, 0.03)]
    behind: Annotated[float, Feature("Times the share of the opponents that act after me", step=0.015)]
    before_raiser: Annotated[float, Feature("If the last raiser has yet to act", step=0.02)]
    fold_chance: Annotated[float, Feature("Times the chance that everyone folds", step=0.05)]
    vulnerable: Annotated[float, Feature("Times the chance of being ahead now and behind at the end", step=0.05)]
    heads_up: Annotated[float, Feature("At a table of two", step=0.02)]


class CallCase(NamedTuple):
    surplus: Annotated[float, Feature("Times the chance of winning above the pot odds, call / (pot + call)", 1.0)]
    base: Annotated[float, Feature("Added to every case", step=0.015)]
    overcalls: Annotated[float, Feature("Times how much shorter those odds are if the others call too", 0.7, 0.08)]
    draw: Annotated[float, Feature("Times the chance of being behind now and ahead at the end", step=0.05)]
    behind: Annotated[float, Feature("Times the share of the opponents that act after me", step=0.01)]
    crowd: Annotated[float, Feature("Times the share of the live players above two", step=0.02)]
    pressure: Annotated[float, Feature("Times how often the last raiser bets when it could check", step=0.01)]
    heads_up: Annotated[float, Feature("At a table of two", step=0.015)]
    unopened: Annotated[float, Feature("If I have put in no more than a small blind", step=0.02)]


class BluffCase(NamedTuple):
    profit: Annotated[float, Feature("Times the chance that everyone folds above the bet's share of the pot", 1.0)]
    base: Annotated[float, Feature("Added to every case", -0.08, 0.04)]
    draw: Annotated[float, Feature("Times the chance of being behind now and ahead at the end", 0.5, 0.1)]
    made: Annotated[float, Feature("Times the hand's strength", -0.3, 0.06)]
    credible: Annotated[float, Feature("Times the board's scare and the chance that everyone folds", 0.2, 0.03)]
    facing: Annotated[float, Feature("If there is a bet to call, other than the blinds", -0.05, 0.03)]


class Grading(NamedTuple):
    strong: Annotated[float, Feature("The margin for a raise above which a hand is strong, not good", 0.05)]
    fair: Annotated[float, Feature("The margin for a call above which a hand is fair, not marginal", 0.01)]
    drawing: Annotated[float, Feature("The positive potential above which a bluff is a semi-bluff", 0.25)]
    mimicry: Annotated[float, Feature("The share of moves drawn from `expected` instead: 1 makes a clone")]


STRONG, GOOD, SEMI_BLUFF, FAIR, BLUFF, MARGINAL, WEAK = range(7)
_STRONG_MARGIN, _FAIR_MARGIN, _DRAWING, MIMICRY = range(4)


@kernel
def open_chances(triple: tuple[float, float, float], moves: int) -> tuple[float, float, float]:
    """A triple's weights as chances. A move that is not open becomes a call, so nobody folds when checking is free."""
    total = triple[FOLD] + triple[CALL] + triple[RAISE]
    folding, raising = triple[FOLD] / total * (moves >> FOLD & 1), triple[RAISE] / total * (moves >> RAISE & 1)
    return folding, max(1 - folding - raising, 0.0), raising


@kernel
def draw_move(triple: tuple[float, float, float], moves: int, stream: Ints) -> int:
    folding, _, raising = open_chances(triple, moves)
    drawn = uniform(stream)
    return FOLD if drawn < folding else CALL if drawn < 1 - raising else RAISE


@kernel
def _margin(weights: Floats, stage: int, case: tuple[float, ...]) -> float:
    return weigh(weights[:, stage], case)


@kernel
def triple_for(
    state: BotState, policy: WeightTree, table: Public, history: BettingHistory, seen: Outlook
) -> tuple[float, float, float]:
    me, stage, live = table.mover, habits.stage_of(table.street), count(table.live)
    opens = table.street == PREFLOP and not history.raises and policy.opening[opening.WIDTH] > 0
    if opens and opening.raises(table, history, state.held, policy.opening, state.biases[:]):
        return 0.0, 0.0, 1.0
    if opens and not opening.limpers(table, history) and live > 2:
        return 1.0, 0.0, 0.0
    owed, in_pot, win = to_call(table, me), pot(table), outlook.win_chance(seen)
    case, wager = habits.situation(history, me, owed, in_pot), max(raise_limits(table, me)[0] - table.bets[me], 0)
    facing, crowd, draw = 1.0 * (history.raises > 0), 1 - 2 / live, (1 - seen.strength) * seen.positive
    range_weight, pressure, full_pot = 0.0, 0.0, in_pot
    for seat in range(table.rules.players):
        full_pot += to_call(table, seat) * has(table.live, seat)
        if seat != me and has(history.aggressor, seat):
            range_weight = 1 - state.randomness[seat]
            pressure = opponents.blind_chances(state, seat, habits.Choice(1, habits.BETTING, 0.0, 0.0, True))[RAISE]
    raising = RaiseCase(
        edge=win - 1 / live,
        base=1.0,
        facing=range_weight * facing,
        reraised=range_weight * has(history.raisers, me),
        crowd=crowd,
        behind=case.behind,
        before_raiser=case.before_raiser,
        fold_chance=seen.fold_chance,
        vulnerable=seen.strength * seen.negative,
        heads_up=1.0 * (table.rules.players == 2),
    )
    pot_odds, cold = owed / (in_pot + owed), 1.0 * (table.paid[me] < table.rules.big_blind)
    calling = CallCase(
        win - pot_odds, 1.0, pot_odds - owed / full_pot, draw, case.behind, crowd, pressure, raising.heads_up, cold
    )
    bluffing = BluffCase(
        seen.fold_chance - wager / (in_pot + wager), 1.0, draw, seen.strength, seen.scare * seen.fold_chance, facing
    )
    to_raise, to_stay = _margin(policy.raising, stage, raising), _margin(policy.calling, stage, calling)
    bluffs = seen.fold_chance > 0.05 and _margin(policy.bluffing, stage, bluffing) > 0
    to_raise, bluffs = -1.0 if opens else to_raise, bluffs and not opens
    if to_raise > 0:
        grade = STRONG if to_raise > policy.grading[_STRONG_MARGIN] else GOOD
    elif bluffs and to_stay > 0 and seen.positive > policy.grading[_DRAWING]:
        grade = SEMI_BLUFF
    elif bluffs and (owed == 0 or to_stay <= 0):
        grade = BLUFF
    else:
        grade = FAIR if to_stay > policy.grading[_FAIR_MARGIN] else MARGINAL if to_stay > 0 else WEAK
    return policy.triples[grade, FOLD], policy.triples[grade, CALL], policy.triples[grade, RAISE]


@kernel
def latest_cards(cards: Int8s, street: int) -> int:
    latest = 0
    for place in range(BOARD_SIZES[street - 1] if street else 0, BOARD_SIZES[street]):
        latest |= 1 << as_int64(cards[place])
    return latest


@kernel
def outlook_of(state: BotState, public: Public, policy: WeightTree, stream: Ints) -> Outlook:
    """The mover's outlook, once its state has followed the hand."""
    table, street, ranges = state.table, public.street, state.ranges[:]
    rivals, mine = public.live & ~(1 << public.mover), as_int64(state.values[place_of(state.held)])
    ahead, grades = outlook.hand_strength(mine, rivals, state.values[:], ranges), state.grades[street]
    positive = negative = folding = 0.0
    if street == PREFLOP:
        positive, negative = outlook.starting_potential(
            as_int64(grades[place_of(state.held)]), rivals, grades, ranges, ahead
        )
    elif street < RIVER:
        positive, negative = outlook.potential(state, rivals, mine, stream)
    if has(legal(public), as_int64(RAISE)):
        folding = outlook.fold_chance(state, policy, table, state.history, state.grades[street : street + 1], ranges)
    scare = outlook.scare(public.board, latest_cards(public.cards[:], street))
    return Outlook(ahead, positive, negative, folding, scare)


@kernel
def habitual_triple(state: BotState, policy: WeightTree) -> tuple[float, float, float]:
    """What a player with the `expected` habits does with these cards."""
    table = state.table
    choice = reading.choice_for(state, policy.expected[:], table, state.history, table.mover)
    return habits.chances(choice, state.card_odds[:], as_int64(state.grades[table.street, place_of(state.held)]))


@kernel
def decide(public: Public, hand: int, policy: WeightTree, memory: Ints) -> int:
    state = reading.state_in(memory)
    reading.follow(state, public, public.mover, hand, policy)
    if uniform(memory) < policy.grading[MIMICRY]:
        triple = habitual_triple(state, policy)
    else:
        triple = triple_for(state, policy, state.table, state.history, outlook_of(state, public, policy, memory))
    return draw_move(triple, legal(public), memory)
