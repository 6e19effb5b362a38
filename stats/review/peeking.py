"""How well a player's choices fit the cards that it could not see.

A move's surprise is how much better it fares with the true hidden cards than with cards imagined from the player's
view. A choice's `gain` is its surprise less that of an honest player's move, and `reach` is the gain of the move that
the true cards favour. Where the models sample wrongly, one style of play gains on another by that alone, so each
choice is set against three honest players, and only a gain on all of them counts.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from cardtable.players.entrants import entrant
from cardtable.runtime.seeds import derive
from stats.review.grading import Grader
from stats.review.hands import Hand

_HANDS_SAMPLED = 8
GAINS = pl.Schema(
    {"player": pl.String(), "hand_id": pl.Int64(), "kind": pl.String(), "beside": pl.String()}
    | {"gain": pl.Float64(), "reach": pl.Float64()}
)
_honest = cache(entrant)


def gains(grader: Grader, seats: Sequence[tuple[Hand, int]]) -> pl.DataFrame:
    """Each choice's gain on honest players, where the log has the hidden cards and all that the player saw."""
    coach, rows = grader.coach, []
    for hand, seat in seats:
        stream = np.array([seed := derive(derive(grader.seed, hand.deal.hand_id), seat)])
        bots = {name: _honest(grader.game, name).new_bot(seed) for name in ("baseline", "heuristic")}
        for decision in hand.choices(seat):
            view, moves = decision.view, decision.view.legal
            if not decision.whole or not coach.peeking_would_help(view):
                continue
            hands = np.vstack([decision.hands, coach.sample_hidden_hands(view, _HANDS_SAMPLED, stream)])
            if (hands[0][hands[1] != 0] == 0).any():
                continue
            values = coach.hindsight(view, np.array(moves, np.int64), hands)
            surprise = values[0] - values[1:].mean(axis=0)
            own, best = surprise[moves.index(decision.move)], surprise[values[0] >= values[0].max() - 1e-9].mean()
            honest = {name: surprise[moves.index(bot.choose(view))] for name, bot in bots.items()}
            where = hand.players[seat], hand.deal.hand_id, coach.kind(view)
            rows += [
                (*where, name, own - one, best - one) for name, one in (honest | {"random": surprise.mean()}).items()
            ]
    return pl.DataFrame(rows, GAINS, orient="row")
