"""A view of gin in the protocol."""

import numpy as np

from cardtable.games.bits import has
from cardtable.games.cards import CARDS, NO_CARD
from cardtable.games.gin import kernels, melds
from cardtable.games.gin.events import Ending
from cardtable.games.gin.rules import GinRules
from cardtable.games.gin.table import new_state
from cardtable.games.gin.view import PHASES, Action, GinView
from cardtable.games.jit import Ints, Record, kernel
from cardtable.matches.protocol import put
from cardtable.matches.protocol.codec import NUMBERS, Codec, Json, bits, by_text, fill

_PHASES = tuple(phase.encode() for phase in PHASES)
_ENDINGS = tuple(ending.name.lower().encode() for ending in Ending)
_SETS = {"holds": "known", "took": "picked", "threw": "thrown", "refused": "refused"}


def write(view: GinView) -> put.Text:
    return _write(view.public.tobytes(), view.seat, view.held, int(view.just_drawn))


@kernel
def _write(record: bytes, seat: int, held: int, drawn: int) -> put.Text:
    public = np.frombuffer(record, kernels.PUBLIC)[0]
    pens = put.new_pen()
    pen = pens[0]
    put.number(pen, b"seat", seat)
    put.number(pen, b"mover", public.mover)
    put.number(pen, b"number", public.number)
    put.word(pen, b"phase", _PHASES[public.phase])
    put.card_set(pen, b"hand", held)
    put.card(pen, b"drawn", drawn)
    put.number(pen, b"deadwood", melds.deadwood(held))
    put.card_list(pen, b"pile", public.pile[: public.pile_size])
    put.number(pen, b"stock_left", public.stock_left)
    put.number(pen, b"knock_limit", public.knock_limit)
    put.number(pen, b"first", public.starter)
    put.number(pen, b"declines", public.declines)
    put.card_list(pen, b"discards", _discards(public))
    put.card_list(pen, b"last_thrown", public.last_thrown[:])
    put.card_set(pen, b"own_holds", public.known[seat])
    put.card_set(pen, b"own_took", public.picked[seat])
    put.card_set(pen, b"own_threw", public.thrown[seat])
    put.card_set(pen, b"own_refused", public.refused[seat])
    put.card_set(pen, b"opponent_holds", public.known[1 - seat])
    put.card_set(pen, b"opponent_took", public.picked[1 - seat])
    put.card_set(pen, b"opponent_threw", public.thrown[1 - seat])
    put.card_set(pen, b"opponent_refused", public.refused[1 - seat])
    put.numbers(pen, b"totals", public.totals[:])
    put.numbers(pen, b"knocks", public.knocks[:])
    put.numbers(pen, b"gins", public.gins[:])
    put.numbers(pen, b"undercuts", public.undercuts[:])
    if public.number > 1 or public.over:
        put.begin_object(pen, b"last_hand")
        put.word(pen, b"ending", _ENDINGS[public.ending])
        put.optional(pen, b"winner", public.winner)
        put.number(pen, b"points", public.points)
        put.end_object(pen)
    else:
        put.null(pen, b"last_hand")
    return put.written(pens)


@kernel
def _discards(public: Record) -> Ints:
    """By turn. A card that was thrown twice stands only at the later turn."""
    discards = np.full(public.turns, NO_CARD, np.int64)
    for card in range(52):
        if has(public.thrown[0] | public.thrown[1], card) and 0 < public.thrown_on[card] <= public.turns:
            discards[public.thrown_on[card] - 1] = card
    return discards


def restore(facts: Json, rules: GinRules, legal: tuple[int, ...]) -> GinView:
    public, seat = new_state(rules)["public"], facts["seat"]
    fill(public, facts, "mover", "number", "stock_left", "knock_limit", "declines")
    fill(public, facts, "totals", "knocks", "gins", "undercuts")
    public["phase"], public["over"] = PHASES.index(facts["phase"]), facts["phase"] == "over"
    public["starter"] = facts["first"]
    pile = [NUMBERS[card] for card in facts["pile"]]
    public["pile"][: len(pile)], public["pile_size"], public["piled"] = pile, len(pile), bits(facts["pile"])
    for key, field in _SETS.items():
        public[field][seat], public[field][1 - seat] = bits(facts[f"own_{key}"]), bits(facts[f"opponent_{key}"])
    public["turns"], public["last_thrown"] = len(facts["discards"]), [NUMBERS[card] for card in facts["last_thrown"]]
    for turn, card in enumerate(facts["discards"], 1):
        if card:
            public["thrown_on"][NUMBERS[card]] = turn
    if last := facts["last_hand"]:
        public["ending"], public["points"] = _ENDINGS.index(last["ending"].encode()), last["points"]
        public["winner"] = kernels.NOBODY if last["winner"] is None else last["winner"]
    drawn = CARDS[NUMBERS[facts["drawn"]]] if facts["drawn"] else NO_CARD
    return GinView(seat, legal, bits(facts["hand"]), public, drawn)


CODEC = Codec(write, restore, by_text(CARDS, Action))
