"""A view of gin in the protocol."""

import numpy as np

from cardtable.games.gin import kernels, melds
from cardtable.games.gin.events import Ending
from cardtable.games.gin.rules import GinRules
from cardtable.games.gin.table import new_state
from cardtable.games.gin.view import PHASES, Action, GinView
from cardtable.matches.protocol import json_writer
from cardtable.matches.protocol.codec import NUMBERS, Codec, Json, bits, by_text, fill
from cardtable.rules.bits import has
from cardtable.rules.cards import CARDS, NO_CARD
from cardtable.runtime.jit import Ints, Record, kernel

_PHASES = tuple(phase.encode() for phase in PHASES)
_ENDINGS = tuple(ending.name.lower().encode() for ending in Ending)
_SETS = {"holds": "known", "took": "picked", "threw": "thrown", "refused": "refused"}


def write(view: GinView) -> json_writer.Text:
    return _write(view.public.tobytes(), view.seat, view.held, int(view.just_drawn))


@kernel
def _write(record: bytes, seat: int, held: int, drawn: int) -> json_writer.Text:
    public = np.frombuffer(record, kernels.PUBLIC)[0]
    pens = json_writer.new_pen()
    pen = pens[0]
    json_writer.number(pen, b"seat", seat)
    json_writer.number(pen, b"mover", public.mover)
    json_writer.number(pen, b"number", public.number)
    json_writer.word(pen, b"phase", _PHASES[public.phase])
    json_writer.card_set(pen, b"hand", held)
    json_writer.card(pen, b"drawn", drawn)
    json_writer.number(pen, b"deadwood", melds.deadwood(held))
    json_writer.card_list(pen, b"pile", public.pile[: public.pile_size])
    json_writer.number(pen, b"stock_left", public.stock_left)
    json_writer.number(pen, b"knock_limit", public.knock_limit)
    json_writer.number(pen, b"first", public.starter)
    json_writer.number(pen, b"declines", public.declines)
    json_writer.card_list(pen, b"discards", _discards(public))
    json_writer.card_list(pen, b"last_thrown", public.last_thrown[:])
    json_writer.card_set(pen, b"own_holds", public.known[seat])
    json_writer.card_set(pen, b"own_took", public.picked[seat])
    json_writer.card_set(pen, b"own_threw", public.thrown[seat])
    json_writer.card_set(pen, b"own_refused", public.refused[seat])
    json_writer.card_set(pen, b"opponent_holds", public.known[1 - seat])
    json_writer.card_set(pen, b"opponent_took", public.picked[1 - seat])
    json_writer.card_set(pen, b"opponent_threw", public.thrown[1 - seat])
    json_writer.card_set(pen, b"opponent_refused", public.refused[1 - seat])
    json_writer.numbers(pen, b"totals", public.totals[:])
    json_writer.numbers(pen, b"knocks", public.knocks[:])
    json_writer.numbers(pen, b"gins", public.gins[:])
    json_writer.numbers(pen, b"undercuts", public.undercuts[:])
    if public.number > 1 or public.over:
        json_writer.begin_object(pen, b"last_hand")
        json_writer.word(pen, b"ending", _ENDINGS[public.ending])
        json_writer.optional(pen, b"winner", public.winner)
        json_writer.number(pen, b"points", public.points)
        json_writer.end_object(pen)
    else:
        json_writer.null(pen, b"last_hand")
    return json_writer.written(pens)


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
