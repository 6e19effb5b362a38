"""A view of hold'em in the protocol."""

from functools import lru_cache

import numpy as np

from cardtable.games.cards import members
from cardtable.games.holdem import betting, kernels
from cardtable.games.holdem.events import Street
from cardtable.games.holdem.rules import RULES, HoldemRules
from cardtable.games.holdem.table import new_state
from cardtable.games.holdem.view import HoldemView, Move
from cardtable.matches.protocol.codec import NAMES, NUMBERS, Codec, Json, bits, by_text, fill, names, numbers, reader

_STREETS = tuple(street.name.lower() for street in Street)
_read = reader(betting.PUBLIC)


def describe(view: HoldemView) -> Json:
    public = _read(view.public)
    board = public.cards[: public.board.bit_count()]
    facts = _betting(public.rules, public.button, public.history[: public.moves], view.seat, view.legal).copy()
    facts["hand"], facts["board"] = names(view.held), [NAMES[card] for card in board]
    facts["street"] = _STREETS[kernels.BOARD_SIZES.index(len(board))]
    if public.over:
        facts["shown"], facts["totals"] = list(map(names, numbers(public.shown, view.players))), view.totals
    return facts


@lru_cache(8192)
def _betting(rules: bytes, button: int, history: bytes, seat: int, legal: tuple[int, ...]) -> Json:
    """The facts that no card bears on. At fixed limit the same few lines of betting come up again and again."""
    public = np.zeros(1, betting.PUBLIC)[0]
    public["rules"] = np.frombuffer(rules, RULES)[0]
    kernels.start(public, button)
    for move in history:
        kernels.bet(public, move)
    view = HoldemView(seat, legal, 0, public)
    return {
        "seat": seat,
        "mover": None if public["mover"] == betting.NOBODY else int(public["mover"]),
        "players": view.players,
        "button": button,
        "big_blind": view.big_blind,
        "bet_sizes": view.bet_sizes,
        "raises_left": view.raises_left,
        "pot": view.pot,
        "to_call": view.to_call,
        "to_raise": view.to_raise,
        "live": members(public["live"]),
        "bets": view.bets,
        "paid": view.paid,
        "stacks": view.stacks,
        "turns": tuple((_STREETS[turn.street], turn.seat, str(turn.move), turn.amount) for turn in view.turns),
        "shown": ((),) * view.players,
        "totals": (0,) * view.players,
    }


def restore(facts: Json, rules: HoldemRules, legal: tuple[int, ...]) -> HoldemView:
    public = new_state(rules)["public"].copy()
    kernels.start(public, facts["button"] % rules.players)
    for _, _, move, _ in facts["turns"]:
        if public["mover"] == betting.NOBODY:
            raise ValueError("a turn follows the end of the hand")
        kernels.bet(public, int(CODEC.moves[move]))
    board = [NUMBERS[card] for card in facts["board"]]
    public["cards"][: len(board)], public["board"] = board, bits(facts["board"])
    public["shown"][: rules.players], public["over"] = list(map(bits, facts["shown"])), facts["mover"] is None
    fill(public, facts, "totals")
    return HoldemView(facts["seat"], legal, bits(facts["hand"]), public)


CODEC: Codec[HoldemView] = Codec(describe, restore, by_text(Move))
