"""`tight`: a hold'em player that goes by a chart before the flop, and by its made hand and its draw after it."""

from typing import Annotated, NamedTuple

from cardtable.games.holdem.betting import CALL, FOLD, PREFLOP, RAISE, RIVER, Public, pot, to_call
from cardtable.games.holdem.players import opening
from cardtable.games.holdem.players.holdings import LEVELS, STRONG_DRAW, place_of
from cardtable.games.holdem.players.reading import BotState
from cardtable.players.schema import Feature
from cardtable.rules.bits import count, has
from cardtable.runtime.jit import as_int64, kernel
from cardtable.runtime.records import Floats, Ints
from cardtable.runtime.seeds import uniform


class Style(NamedTuple):
    opening: Annotated[float, Feature("The share of hands raised first in, with one player left to act", 0.7)]
    limping: Annotated[float, Feature("The share of hands beyond those with which it calls the blind")]
    defending: Annotated[
        float, Feature("The share that calls a raise in the big blind; a fifth of that elsewhere", 0.7)
    ]
    reraising: Annotated[float, Feature("The part of those with which it raises again", 0.25)]
    betting: Annotated[float, Feature("The share of holdings that it must beat to bet, heads-up", 0.68)]
    raising: Annotated[float, Feature("The same, to raise", 0.88)]
    calling: Annotated[float, Feature("The same, to call", 0.5)]
    bluffing: Annotated[float, Feature("The chance that it bets a weaker hand; three times that with the lead", 0.15)]


_OPENING, _LIMPING, _DEFENDING, _RERAISING, _BETTING, _RAISING, _CALLING, _BLUFFING = range(len(Style._fields))


@kernel
def decide(state: BotState, public: Public, hand: int, style: Floats, stream: Ints) -> int:
    """The move that it wants. Its state must have followed the hand."""
    history, owed = state.history, to_call(public, public.mover)
    if public.street == PREFLOP:
        return _before_the_flop(state, public, hand, style)
    grade = as_int64(state.grades[public.street, place_of(hand)])
    drawing = grade % 3 == STRONG_DRAW and public.street < RIVER
    beaten = ((grade // 3 + 0.5) / LEVELS) ** (0.5 + (count(public.live) - 1) / 2)
    if not owed:
        bluffs = uniform(stream) < style[_BLUFFING] * (3 if has(history.aggressor, public.mover) or drawing else 1)
        return RAISE if beaten > style[_BETTING] or (bluffs and count(public.live) < 4) else CALL
    if 1 - beaten < (1 - style[_RAISING]) / history.raises**1.5:
        return RAISE
    needed = style[_CALLING] + owed / (pot(public) + owed) - 0.25 + 0.07 * (public.street + history.raises - 2)
    return CALL if drawing or beaten > needed else FOLD


@kernel
def _before_the_flop(state: BotState, public: Public, hand: int, style: Floats) -> int:
    history, place = state.history, opening.place_among_hands(hand, 0.04, 0.03, 0.04)
    if not history.raises:
        width = style[_OPENING] / max(count(public.live) - 1, 1) ** 0.85 * (0.5 if history.acted & public.live else 1.0)
        return RAISE if place < width else CALL if place < width + style[_LIMPING] else FOLD
    width = style[_DEFENDING] * (1.0 if public.bets[public.mover] >= public.rules.big_blind else 0.2 + style[_LIMPING])
    width *= 1.0 if public.rules.players == 2 else 0.65
    if place < width * style[_RERAISING] / history.raises**2:
        return RAISE
    return CALL if place < width or has(history.acted, public.mover) else FOLD
