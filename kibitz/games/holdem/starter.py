"""A hold'em bot. One is made for each block of hands.

Debug with print(..., file=sys.stderr): standard output carries its moves.
"""

from cardtable import HoldemView, Move


class Bot:
    def choose(self, view: HoldemView) -> int:
        """Return one of `view.legal`. A check is a `CALL` of nothing, and a bet is the round's first `RAISE`."""
        first, second = (card.rank for card in view.hand)
        paired = first == second or any(card.rank in (first, second) for card in view.board)
        if paired and Move.RAISE in view.legal:
            return Move.RAISE
        hopeless = not paired and len(view.board) > 3 and "A" not in (first, second)
        return Move.FOLD if hopeless and view.to_call else Move.CALL

    def finish(self, view: HoldemView) -> None:
        """Optional. After each hand, `view.turns` and `view.shown` tell how the others play."""
