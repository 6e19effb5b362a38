"""Logged Oh Hell hands as their players saw them. A view's seats run from the first bidder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import polars as pl

from cardtable.games.ohhell import GAME, kernels
from cardtable.games.ohhell.events import Bid, Deal, Play
from cardtable.games.ohhell.table import new_state
from cardtable.games.ohhell.view import OhHellView
from cardtable.rules.cards import bits_of, cards_of, members
from cardtable.rules.events import Event, Seat
from logparse.formats.interface import each
from logparse.tables import EventTables
from stats.models.positions import SEAT
from stats.review.coach import Decision


def seats(tables: EventTables) -> pl.DataFrame:
    """The seats with a known bid, where the order of play is proved."""
    order = pl.col("order")
    ordered = tables["deals"].filter(order.list.drop_nulls().list.len() == order.list.len())
    whole = (pl.len().over("hand_id") == order.list.len()) & (
        pl.col("turned").is_not_null() | pl.col("trump").is_null()
    )
    return tables["bids"].join(ordered, on="hand_id").select(*SEAT, moves="size", whole=whole, open=whole)


def totals(tables: EventTables) -> pl.DataFrame:
    """Each seat's points before the hand, as far as they are logged."""
    scores = tables["scores"].join(tables["deals"].select("hand_id", "game_id"), on="hand_id").sort("hand_id")
    points = pl.col("points").fill_null(0).cast(pl.Int64)
    return scores.select(*SEAT, total=(points.cum_sum() - points).over("game_id", "seat"))


def decisions(hand: Sequence[Event], _totals: Sequence[int]) -> Iterator[Decision[OhHellView]]:
    deal, dealt, bids = each(Deal, hand)[0], each(Seat, hand), {bid.seat: bid for bid in each(Bid, hand)}
    order, whole = (
        cast(tuple[int, ...], deal.order),
        len(bids) == len(dealt) and (deal.turned is not None or deal.trump is None),
    )
    state = new_state(rules := replace(GAME.rules(deal.rules), players=len(order)))
    public = state["public"]
    public["number"] = 1
    trump = kernels.NO_TRUMPS if deal.trump is None else int(deal.trump)
    kernels.begin(public, deal.size or 0, trump, kernels.UNSEEN if deal.turned is None else int(deal.turned), 0)
    state["hands"][: len(order)] = [bits_of(dealt[seat].cards or ()) for seat in order]

    def decision(move: int, event: Event, bidding: bool) -> Iterator[Decision[OhHellView]]:
        hands, mover = tuple(state["hands"][: len(order)].tolist()), int(public["mover"])
        legal = (members if bidding else cards_of)(kernels.legal(public, hands[mover]))
        if move in legal:
            view = OhHellView(mover, legal, hands[mover], public.copy())
            yield Decision(rules, view, move, event, event.step, hands, order, whole)

    for seat in order:
        # Without the other bids, nothing says which one the hook forbade.
        if seat in bids and (len(bids) == len(order) or seat != order[-1] or not public["rules"]["hook"]):
            yield from decision(bids[seat].bid, bids[seat], True)
        kernels.apply(state, bids[seat].bid if seat in bids else kernels.NO_BID)
    for play in each(Play, hand):
        if play.seat != order[public["mover"]]:
            return
        if play.seat in bids:
            yield from decision(play.card, play, False)
        kernels.apply(state, int(play.card))
