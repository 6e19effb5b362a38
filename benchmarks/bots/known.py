"""A gin bot that plays for the least deadwood, except when it moves at random."""

import random

from cardtable.games.gin.melds import deadwood
from cardtable.games.gin.view import Action, GinView

BLUNDERS = 0.0


class Bot:
    def choose(self, view: GinView) -> int:
        if random.random() < BLUNDERS:
            return random.choice(view.legal)
        if view.legal[0] in view.hand:
            return min(view.legal, key=lambda card: deadwood(view.held ^ 1 << card))
        if Action.TAKE in view.legal and deadwood(view.held | 1 << view.pile[-1]) <= view.deadwood:
            return Action.TAKE
        return Action.KNOCK if Action.KNOCK in view.legal else view.legal[-1]
