"""A model of how people play: the chance of each move, from the betting so far and the grade of the cards held.

The log odds of a fold, a bet and a raise against a check or call are each a sum of two parts, one for the
situation and one for the cards. The second is worked out once for every grade, so weighing a range takes no `exp`.
Each weight has a value for each stage: before the flop, on the flop and turn, and on the river.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from cardtable.games.holdem.betting import CALL, FOLD, PREFLOP, RAISE, RIVER, TURN
from cardtable.games.holdem.players.holdings import GRADES, TRAITS, Small, Traits
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.players.schema import Feature
from cardtable.rules.bits import count, has
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Int8s, Record

STAGES = 3
FOLDING, BETTING, RAISING = range(3)


class BettingHistory(Record):
    """The betting so far, as a model sees it, whether it comes from a log or from a table."""

    players: int
    button: int
    street: int
    live: int
    acted: int  # the seats that have moved in this round
    raises: int  # in this round, without the blinds
    aggressor: int  # the seat of the hand's last bet or raise, as a bit
    raisers: int  # the seats that have bet or raised in this round
    all_raises: int
    raises_by: Annotated[Int8s, MOST_PLAYERS + 4]


class Situation(NamedTuple):
    base: Annotated[float, Feature("Added to every case")]
    price: Annotated[float, Feature("Times the call over the pot with the call, less a fifth")]
    raised: Annotated[float, Feature("If the blinds have been raised; after the flop, a bet")]
    reraised: Annotated[float, Feature("If that has been raised in turn")]
    crowd: Annotated[float, Feature("Times the logarithm of the number of live opponents")]
    behind: Annotated[float, Feature("Times the share of them that act later after the flop")]
    turn: Annotated[float, Feature("On the turn")]
    initiative: Annotated[float, Feature("If the player made the hand's last bet or raise")]
    before_raiser: Annotated[float, Feature("If another made it, and has yet to act in this round")]
    acted: Annotated[float, Feature("If the player has already moved in this round")]
    own_raises: Annotated[float, Feature("Times the logarithm of one more than its bets and raises in the hand")]
    their_raises: Annotated[float, Feature("The same for the others'")]


class Choice(NamedTuple):
    """A move to be made, with the situation's part of the odds. `upward` is `BETTING` or `RAISING`."""

    stage: int
    upward: int
    fold_odds: float
    raise_odds: float
    may_raise: bool


SITUATIONS, TRAIT_COUNT = len(Situation._fields), len(Traits._fields)
CARD_ODDS_SHAPE = (STAGES, 3, GRADES)

_LOGS = np.log(np.arange(256).clip(1))
_SUREST = 25.0  # log odds


@kernel
def stage_of(street: int) -> int:
    return int(street > PREFLOP) + (street >= RIVER)


@kernel
def begin(history: BettingHistory, players: int, button: int) -> None:
    history.players, history.button, history.live = players, button, (1 << players) - 1
    history.street = history.acted = history.raises = history.aggressor = history.raisers = history.all_raises = 0
    for seat in range(players):
        history.raises_by[seat] = 0


@kernel
def start_street(history: BettingHistory, street: int) -> None:
    if street != history.street:
        history.street = street
        history.acted = history.raises = history.raisers = 0


@kernel
def record_move(history: BettingHistory, seat: int, move: int) -> None:
    history.acted |= 1 << seat
    if move == FOLD:
        history.live &= ~(1 << seat)
    elif move == RAISE:
        history.aggressor = 1 << seat
        history.raisers |= 1 << seat
        history.raises += 1
        history.all_raises = min(history.all_raises + 1, 100)
        history.raises_by[seat] = min(history.raises_by[seat] + 1, 100)


@kernel
def situation(history: BettingHistory, seat: int, owed: int, pot: int) -> Situation:
    others, own = history.live & ~(1 << seat), history.raises_by[seat]
    after_me, to_button = -1 << seat + 1, (1 << history.button + 1) - 1
    later = after_me & to_button if seat <= history.button else after_me | to_button
    return Situation(
        base=1.0,
        price=owed / (pot + owed) - 0.2 if owed else 0.0,
        raised=1.0 * (history.raises > (history.street > PREFLOP)),
        reraised=1.0 * (history.raises > 1 + (history.street > PREFLOP)),
        crowd=_LOGS[count(others)],
        behind=count(others & later) / max(count(others), 1),
        turn=1.0 * (history.street == TURN),
        initiative=1.0 * has(history.aggressor, seat),
        before_raiser=1.0 * (history.aggressor & others & ~history.acted != 0),
        acted=1.0 * has(history.acted, seat),
        own_raises=_LOGS[1 + own],
        their_raises=_LOGS[1 + history.all_raises - own],
    )


@kernel
def fill_card_odds(habits: Floats, card_odds: Floats) -> None:
    """Fill in the cards' part of the odds, by stage, by fold, bet or raise, and by grade."""
    for stage in range(STAGES):
        for kind in range(3):
            for grade in range(GRADES):
                score = 0.0
                for trait in range(TRAIT_COUNT):
                    score += habits[kind, SITUATIONS + trait, stage] * TRAITS[min(stage, 1), grade, trait]
                card_odds[stage, kind, grade] = np.exp(min(max(score, -_SUREST), _SUREST))


@kernel
def choice_in(habits: Floats, biases: Floats, case: Any, street: int, owed: int, may_raise: bool) -> Choice:
    """The odds of each move in a situation. `biases` are one player's own log odds above the model's."""
    stage, upward = stage_of(street), RAISING if owed else BETTING
    folding, raising = biases[stage, FOLDING], biases[stage, upward]
    for feature in range(SITUATIONS):
        folding += habits[FOLDING, feature, stage] * case[feature]
        raising += habits[upward, feature, stage] * case[feature]
    return Choice(stage, upward, np.exp(min(folding, _SUREST)) * (owed > 0), np.exp(min(raising, _SUREST)), may_raise)


@kernel
def chances(choice: Choice, card_odds: Floats, grade: int) -> tuple[float, float, float]:
    """The chances of a fold, a call and a raise. A player who would raise and may not, calls."""
    folding = choice.fold_odds * card_odds[choice.stage, FOLDING, grade]
    raising = choice.raise_odds * card_odds[choice.stage, choice.upward, grade]
    share = 1 / (1 + folding + raising)
    if choice.may_raise:
        return folding * share, share, raising * share
    return folding * share, (1 + raising) * share, 0.0


@kernel
def predict_moves(choice: Choice, card_odds: Floats, grades: Small, weights: Floats) -> tuple[float, float, float]:
    """The chances of the three moves from one who holds the range that has these grades and weights."""
    folds = calls = raises = 0.0
    for place in range(len(weights)):
        folding, calling, raising = chances(choice, card_odds, as_int64(grades[place]))
        folds += weights[place] * folding
        calls += weights[place] * calling
        raises += weights[place] * raising
    total = folds + calls + raises + 1e-300
    return folds / total, calls / total, raises / total


@kernel
def narrow(
    choice: Choice, card_odds: Floats, grades: Small, weights: Floats, move: int, range_weight: float, anyway: float
) -> None:
    """Bayes' rule: weigh each holding by `range_weight` times the move's chance with it, plus its chance `anyway`."""
    for place in range(len(weights)):
        folding, calling, raising = chances(choice, card_odds, as_int64(grades[place]))
        weights[place] *= range_weight * (folding if move == FOLD else calling if move == CALL else raising) + anyway
