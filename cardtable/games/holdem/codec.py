"""A view of hold'em in the protocol."""

import numpy as np

from cardtable.games.holdem import betting, kernels
from cardtable.games.holdem.events import Street
from cardtable.games.holdem.rules import HoldemRules
from cardtable.games.holdem.table import new_state
from cardtable.games.holdem.view import HoldemView, Move
from cardtable.matches.protocol import json_writer
from cardtable.matches.protocol.codec import NUMBERS, Codec, Json, bits, by_text, fill
from cardtable.rules.bits import count, has
from cardtable.runtime.jit import Record, as_int64, kernel

_STREETS = tuple(street.name.lower().encode() for street in Street)
_MOVES = tuple(str(move).encode() for move in Move)


def write(view: HoldemView) -> json_writer.Text:
    return _write(view.public.tobytes(), view.seat, view.held, betting.RAISE in view.legal)


@kernel
def _write(record: bytes, seat: int, held: int, may_raise: bool) -> json_writer.Text:
    public = np.frombuffer(record, betting.PUBLIC)[0]
    pens, rules, turned = json_writer.new_pen(), public.rules, count(public.board)
    pen, players = pens[0], rules.players
    json_writer.number(pen, b"seat", seat)
    json_writer.optional(pen, b"mover", public.mover)
    json_writer.number(pen, b"number", public.number)
    json_writer.number(pen, b"players", players)
    json_writer.number(pen, b"button", public.button)
    json_writer.number(pen, b"big_blind", rules.big_blind)
    json_writer.numbers(pen, b"bet_sizes", np.array([rules.small_bet, rules.big_bet]))
    json_writer.card_set(pen, b"hand", held)
    json_writer.card_list(pen, b"board", public.cards[:turned])
    json_writer.word(pen, b"street", _STREETS[max(turned - 2, 0)])
    json_writer.number(pen, b"pot", betting.pot(public))
    json_writer.number(pen, b"to_call", betting.to_call(public, seat) if has(public.live, seat) else 0)
    json_writer.optional(
        pen, b"to_raise", betting.raise_limits(public, seat)[0] - public.bets[seat] if may_raise else -1
    )
    json_writer.number(pen, b"raises_left", rules.bets - public.raises)
    json_writer.begin_list(pen, b"live")
    for other in range(players):
        if has(public.live, other):
            json_writer.number(pen, b"", other)
    json_writer.end_list(pen)
    json_writer.numbers(pen, b"bets", public.bets[:players])
    json_writer.numbers(pen, b"paid", public.paid[:players])
    if rules.stack:
        json_writer.numbers(pen, b"stacks", public.stacks[:players])
    else:
        json_writer.null(pen, b"stacks")
    _turns(pen, public)
    json_writer.begin_list(pen, b"shown")
    for other in range(players):
        json_writer.card_set(pen, b"", public.shown[other])
    json_writer.end_list(pen)
    json_writer.numbers(pen, b"totals", public.totals[:players])
    return json_writer.written(pens)


@kernel
def _turns(pen: Record, public: Record) -> None:
    """The betting is played again, which tells whose each move was and what it cost."""
    copies, unnamed = np.empty(1, betting.PUBLIC), b""
    copies[0] = public
    kernels.start(copies[0], public.button)
    json_writer.begin_list(pen, b"turns")
    for move in public.history[: public.moves]:
        again = copies[0]
        price = betting.to_call(again, again.mover) * (move == betting.CALL)
        if move == betting.RAISE:
            price = betting.raise_limits(again, again.mover)[0] - again.bets[again.mover]
        json_writer.begin_list(pen, unnamed)
        json_writer.word(pen, unnamed, _STREETS[again.street])
        json_writer.number(pen, unnamed, again.mover)
        json_writer.word(pen, unnamed, _MOVES[move])
        json_writer.number(pen, unnamed, price)
        json_writer.end_list(pen)
        kernels.bet(again, as_int64(move))
    json_writer.end_list(pen)


def restore(facts: Json, rules: HoldemRules, legal: tuple[int, ...]) -> HoldemView:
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


CODEC: Codec[HoldemView] = Codec(write, restore, by_text(Move))
