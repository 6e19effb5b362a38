"""Logged cribbage hands as their players saw them."""

from collections.abc import Iterator, Sequence
from itertools import combinations, starmap

import polars as pl

from cardtable.games.cribbage import GAME, kernels
from cardtable.games.cribbage.events import Cut, Deal, Discard, Play
from cardtable.games.cribbage.table import new_state
from cardtable.games.cribbage.view import CribbageView, Pair
from cardtable.rules.cards import bits_of, cards_of
from cardtable.rules.events import Event, Seat
from logparse.formats.interface import each
from logparse.tables import EventTables
from stats.models.positions import SEAT
from stats.review.coach import Decision


def seats(tables: EventTables) -> pl.DataFrame:
    return tables["discards"].filter(pl.len().over("hand_id") == 2).select(*SEAT, moves=4, whole=True, open=True)


def decisions(hand: Sequence[Event], _totals: Sequence[int]) -> Iterator[Decision[CribbageView]]:
    deal, dealt = each(Deal, hand)[0], tuple(bits_of(seat.cards or ()) for seat in each(Seat, hand))
    state = new_state(rules := GAME.rules(deal.rules))
    public = state["public"]
    state["hands"], state["cut"], public["number"] = dealt, each(Cut, hand)[0].card, 1
    public["totals"] = [min(total, public["rules"]["target"] - 1) for total in deal.totals]
    kernels.begin(state, deal.dealer)
    legal: tuple[int, ...]
    for event in (one for one in hand if isinstance(one, Discard | Play)):
        mover, hands = int(public["mover"]), tuple(state["hands"].tolist())
        if isinstance(event, Discard):
            move: int = Pair.of(*event.cards)
            legal = tuple(starmap(Pair.of, combinations(cards_of(hands[mover]), 2)))
            hands = dealt
        else:
            move, legal = event.card, cards_of(kernels.playable(hands[mover], public["count"]))
        if event.seat != mover or move not in legal or public["over"]:  # an odd log is followed no further
            return
        view = CribbageView(mover, legal, hands[mover], public.copy(), int(state["laid"][mover]))
        yield Decision(rules, view, move, event, event.step, hands, (0, 1))
        kernels.apply(state, int(move))
