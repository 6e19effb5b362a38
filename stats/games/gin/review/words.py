"""Gin's positions and slips, in plain words."""

import numpy as np

from cardtable.games.gin import kernels
from cardtable.games.gin.melds import deadwood, in_some_meld, unmelded, value, would_meld
from cardtable.games.gin.players.inference import hand_chances, pickup_chance, unknown_cards
from cardtable.games.gin.view import Action, GinView
from cardtable.rules.cards import CARDS, Card, cards_of
from cardtable.runtime.records import Floats, WeightTree
from cardtable.runtime.wording import counted
from stats.review.coach import Explanation

_MORE_DEADWOOD, _MORE_RISK = 3, 0.1  # differences that are worth naming
_MANY_OUTS = 3
_POINTS_AN_OUT = 3  # in supposing what an upcard would replace


def circumstances(view: GinView) -> list[str]:
    turn, phase, phrases = int(view.public["turns"]) // 2, view.public["phase"], []
    if phase == kernels.KNOCKING:
        left, loose = view.deadwood, unmelded(view.held).bit_count()
        phrases.append("with gin" if not left else "with up to 5 deadwood" if left <= 5 else "with over 5 deadwood")
        phrases.append("holding one loose card" if loose == 1 else "holding several loose cards")
    elif phase != kernels.DISCARDING:
        upcard = int(view.pile[-1])
        phrases.append(f"worth {'up to 3' if value(upcard) <= 3 else '4 to 9' if value(upcard) < 10 else 10}")
        phrases.append(f"that make {'a' if in_some_meld(view.held, upcard) else 'no'} meld")
    phrases.append(
        "in its first three turns" if turn < 3 else "in turns 4 to 7" if turn < 7 else "from its eighth turn"
    )
    return phrases + ["after two pickups by the opponent"] * (len(view.opponent_holds) > 1)


def of_draw(view: GinView, played: int, _better: int, _models: WeightTree) -> Explanation:
    upcard = view.pile[-1]
    swaps = (view.held & ~(1 << card) | 1 << upcard for card in view.hand)
    after = min(swaps, key=lambda hand: deadwood(hand) - _POINTS_AN_OUT * _outs(view, hand))
    fits = "melds only by breaking another meld" if in_some_meld(view.held, int(upcard)) else "makes no meld"
    fits = fits if unmelded(view.held | 1 << upcard) >> upcard & 1 else "makes a meld"
    takes, change = played == Action.TAKE, f"moves the deadwood from {view.deadwood} to {deadwood(after)}"
    if (fits == "makes a meld") != takes:
        reason = f"the {upcard} {fits}" + f", and {change}" * (not takes)
    else:
        reason = f"taking the {upcard} {change}" * ((deadwood(after) >= view.deadwood) == takes)
    return Explanation("wrongly takes upcards" if takes else "wrongly leaves upcards", reason)


def of_knock(view: GinView, played: int, _better: int, _models: WeightTree) -> Explanation:
    if not view.deadwood:
        return Explanation("plays on when it should knock", "the hand was gin")
    unknown = cards_of(unknown_cards(view.public, view.held))
    gin_outs = sum(unmelded(view.held | 1 << card).bit_count() <= 1 for card in unknown)
    facts = f"with {view.deadwood} deadwood, {counted(gin_outs, 'unseen card')} would give gin"
    if played == Action.KNOCK:
        return Explanation("knocks too soon", facts * (gin_outs >= _MANY_OUTS))
    return Explanation("plays on when it should knock", facts * (gin_outs < _MANY_OUTS))


def of_discard(view: GinView, played: int, better: int, models: WeightTree) -> Explanation:
    public, card, other = view.public, CARDS[played], CARDS[better]
    kept, chances = (
        [view.held & ~(1 << one) for one in (played, better)],
        hand_chances(public, view.held, models["hand"]),
    )
    left, outs = [deadwood(hand) for hand in kept], [_outs(view, hand) for hand in kept]
    risks = [pickup_chance(public, chances, one, models["pickup"]) for one in (played, better)]
    leaves = f"leaves {left[0]} deadwood, and the {other} leaves {left[1]}"
    if left[0] > left[1] and not unmelded(view.held) >> played & 1:
        return Explanation("breaks up its melds", f"the {card} was in a meld: throwing it {leaves}")
    if left[0] >= left[1] + _MORE_DEADWOOD and outs[0] <= outs[1]:
        return Explanation("holds on to high cards", f"throwing the {card} {leaves}")
    if risks[0] >= risks[1] + _MORE_RISK:
        odds = f"it was {risks[0]:.0%} likely to be picked up, and the {other} {risks[1]:.0%}"
        return Explanation("feeds the opponent", f"the {card} was live{_warning_sign(view, card)}: {odds}")
    draws = f"without the {card}, {counted(outs[0], 'unseen card')} would meld; without the {other}, {outs[1]}"
    if outs[0] < outs[1]:
        return Explanation("breaks up promising combinations", draws)
    if left[0] > left[1]:
        return Explanation("holds on to high cards", f"throwing the {card} {leaves}")
    odds = f"the {card} was {risks[0]:.0%} likely to be picked up, and the {other} {risks[1]:.0%}"
    return Explanation("throws the wrong loose card", odds * bool(risks[0] >= risks[1] + _MORE_RISK / 4))


def prospects(_view: GinView, _played: int, _better: int, points: Floats) -> str:
    """Which did most for the better move: winning more often, winning more, or losing less."""
    wins, losses = (points > 0).mean(axis=0), (points < 0).mean(axis=0)
    won = points.clip(min=0).mean(axis=0) / wins.clip(min=1e-9)
    lost = -points.clip(max=0).mean(axis=0) / losses.clip(min=1e-9)
    swing = (won + lost).mean()
    parts = {
        f"the hand is then won {wins[1]:.0%} of the time, against {wins[0]:.0%}": (wins[1] - wins[0]) * swing,
        f"a win then brings {won[1]:.0f} points, against {won[0]:.0f}": (won[1] - won[0]) * wins.min(),
        f"a loss then costs {lost[1]:.0f} points, against {lost[0]:.0f}": (lost[0] - lost[1]) * losses.min(),
    }
    words = max(parts, key=parts.__getitem__)
    return words if parts[words] > np.diff(points.mean(axis=0))[0] / 2 else ""


def _outs(view: GinView, hand: int) -> int:
    """The unseen cards that would meld without costing another meld."""
    loose, cards = unmelded(hand).bit_count(), cards_of(would_meld(hand) & unknown_cards(view.public, view.held))
    return sum(unmelded(hand | 1 << card).bit_count() <= loose for card in cards)


def _warning_sign(view: GinView, card: Card) -> str:
    for pickup in view.opponent_holds:
        if pickup.rank == card.rank or (pickup.suit == card.suit and abs(pickup - card) <= 2):
            just = view.public["thrown_on"][pickup] == view.public["turns"] - 1
            return f", and they had {'just ' * bool(just)}taken the {pickup}"
    return ""
