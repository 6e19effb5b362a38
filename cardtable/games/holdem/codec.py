"""A view of hold'em in the protocol."""

from cardtable.games.holdem import kernels
from cardtable.games.holdem.rules import HoldemRules
from cardtable.games.holdem.table import new_state
from cardtable.games.holdem.view import HoldemView, Move
from cardtable.matches.protocol.codec import NUMBERS, Codec, Json, bits, by_text, fill

_KEYS = (
    *("seat", "mover", "number", "players", "button", "big_blind", "bet_sizes", "hand", "board", "street", "pot"),
    *("to_call", "to_raise", "raises_left", "live", "bets", "paid", "stacks", "turns", "shown", "totals"),
)


def restore(facts: Json, rules: HoldemRules, legal: tuple[int, ...]) -> HoldemView:
    """The view that a message describes."""
    public = new_state(rules)["public"].copy()
    kernels.start(public, facts["button"] % rules.players)
    for _, _, move, _ in facts["turns"]:
        if not kernels.legal(public) >> CODEC.moves[move] & 1:
            raise ValueError(f"its turns have a {move} that the rules do not allow")
        kernels.bet(public, int(CODEC.moves[move]))
    board = [NUMBERS[card] for card in facts["board"]]
    public["cards"][: len(board)], public["board"] = board, bits(facts["board"])
    public["shown"][: rules.players], public["over"] = list(map(bits, facts["shown"])), facts["mover"] is None
    fill(public, facts, "totals")
    return HoldemView(facts["seat"], legal, bits(facts["hand"]), public)


CODEC: Codec[HoldemView] = Codec(_KEYS, restore, by_text(Move))
