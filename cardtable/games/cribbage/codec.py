"""A view of cribbage in the protocol."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations, starmap
from typing import Any

import numpy as np

from cardtable.games.cribbage import kernels
from cardtable.games.cribbage.rules import CribbageRules
from cardtable.games.cribbage.scoring import extended, show_points
from cardtable.games.cribbage.table import new_state
from cardtable.games.cribbage.view import CribbageView, Pair
from cardtable.matches.protocol import json_writer
from cardtable.matches.protocol.codec import NUMBERS, Codec, Json, bits, by_text, fill
from cardtable.rules.cards import CARDS
from cardtable.runtime.jit import Record, as_int64, kernel

_PLAYS = 8  # in a hand


def write(view: CribbageView) -> json_writer.Text:
    return _write(view.public.tobytes(), view.seat, view.held, view.laid)


@kernel
def _write(record: bytes, seat: int, held: int, laid: int) -> json_writer.Text:
    public = np.frombuffer(record, kernels.PUBLIC)[0]
    pens, piled = json_writer.new_pen(), 0
    pen = pens[0]
    while public.line >> 4 * piled:
        piled += 1
    json_writer.number(pen, b"seat", seat)
    json_writer.number(pen, b"mover", public.mover)
    json_writer.number(pen, b"number", public.number)
    json_writer.flag(pen, b"discarding", public.phase == kernels.DISCARDING)
    json_writer.card_set(pen, b"hand", held)
    json_writer.card_set(pen, b"discarded", laid)
    _hand(pen, public, as_int64(0), public.moves, public.shows)
    json_writer.number(pen, b"count", public.count)
    json_writer.card_list(pen, b"pile", public.cards[0, public.moves - piled : public.moves])
    json_writer.numbers(pen, b"totals", public.totals[:])
    json_writer.number(pen, b"target", public.rules.target)
    json_writer.numbers(pen, b"pegged", public.pegged[:])
    json_writer.numbers(pen, b"from_hands", public.from_hands[:])
    json_writer.numbers(pen, b"from_cribs", public.from_cribs[:])
    json_writer.begin_list(pen, b"past")
    for age in range(1, min(public.number, kernels.REMEMBERED)):
        json_writer.begin_object(pen, b"")
        _hand(pen, public, age, _PLAYS * public.rules.pegging, as_int64(kernels.SHOWS))
        json_writer.end_object(pen)
    json_writer.end_list(pen)
    return json_writer.written(pens)


@kernel
def _hand(pen: Record, public: Record, age: int, moves: int, shows: int) -> None:
    json_writer.number(pen, b"dealer", (public.dealer + age) % 2)
    json_writer.card(pen, b"starter", as_int64(public.starters[age]))
    json_writer.begin_list(pen, b"plays")
    unnamed = b""
    for move in range(moves):
        json_writer.begin_list(pen, unnamed)
        json_writer.number(pen, unnamed, as_int64(public.seats[age, move]))
        json_writer.card(pen, unnamed, as_int64(public.cards[age, move]))
        json_writer.number(pen, unnamed, as_int64(public.counts[age, move]))
        json_writer.end_list(pen)
    json_writer.end_list(pen)
    json_writer.begin_list(pen, b"shown")
    for show in range(shows):
        json_writer.card_set(pen, unnamed, public.shown[age, show])
    json_writer.end_list(pen)


def restore(facts: Json, rules: CribbageRules, legal: tuple[int, ...]) -> CribbageView:
    public = new_state(rules)["public"]
    fill(public, facts, "mover", "number", "dealer", "count", "totals", "pegged", "from_hands", "from_cribs")
    public["over"] = over = max(facts["totals"]) >= rules.target or len(facts["shown"]) == kernels.SHOWS
    public["phase"] = kernels.SCORED if over else kernels.DISCARDING if facts["discarding"] else kernels.PEGGING
    public["moves"], public["shows"] = len(facts["plays"]), len(facts["shown"])
    public["line"] = reduce(extended, (NUMBERS[card] % 13 for card in facts["pile"]), 0)
    public["played"] = [bits(card for by, card, _ in facts["plays"] if by == seat) for seat in range(2)]
    for age, hand in enumerate([facts, *facts["past"]]):
        _restore_hand(public, age, hand["starter"], hand["plays"], hand["shown"])
    return CribbageView(facts["seat"], legal, bits(facts["hand"]), public, bits(facts["discarded"]))


def _restore_hand(public: Record, age: int, starter: str | None, plays: Sequence[Any], shown: Sequence[Any]) -> None:
    public["starters"][age], public["shown"][age, : len(shown)] = NUMBERS[starter], list(map(bits, shown))
    for field, values in zip(("seats", "cards", "counts"), zip(*plays, strict=True), strict=False):
        public[field][age, : len(plays)] = [NUMBERS[card] for card in values] if field == "cards" else values


_MOVES = by_text(CARDS, starmap(Pair.of, combinations(CARDS, 2)))

CODEC = Codec(write, restore, _MOVES, load_aids=lambda: show_points(0b1111, 4, False))
