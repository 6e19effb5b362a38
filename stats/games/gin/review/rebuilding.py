"""Logged gin hands as their players saw them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import polars as pl

from cardtable.games.gin import GAME, kernels
from cardtable.games.gin.events import Call, Deal, Decline, Discard, Draw, Ending
from cardtable.games.gin.table import new_state
from cardtable.games.gin.view import MOVES, Action, GinView
from cardtable.rules.cards import CARDS, NO_CARD, bits_of, members
from cardtable.rules.events import Event, Seat
from logparse.formats.interface import each
from logparse.tables import EventTables
from stats.models.positions import SEAT
from stats.review.coach import Decision


def seats(tables: EventTables) -> pl.DataFrame:
    return tables["discards"].group_by(SEAT).agg(moves=2 * pl.len(), whole=True, open=True)


def totals(tables: EventTables) -> pl.DataFrame:
    rows = tables["seats"].select(SEAT).join(tables["deals"].select("hand_id", "game_id"), on="hand_id")
    won = tables["results"].select("hand_id", "points", seat="winner")
    points = pl.col("points").fill_null(0)
    rows = rows.join(won, on=SEAT, how="left").sort(SEAT)
    return rows.select(*SEAT, total=(points.cum_sum() - points).over("game_id", "seat"))


def decisions(hand: Sequence[Event], totals: Sequence[int]) -> Iterator[Decision[GinView]]:
    deal, dealt = each(Deal, hand)[0], [bits_of(seat.cards or ()) for seat in each(Seat, hand)]
    state = new_state(rules := GAME.rules(deal.rules))
    public = state["public"]
    public["rules"]["most_turns"] = max(public["rules"]["most_turns"], len(hand))
    # A log may go on past its target, and a position must be one of an unfinished game.
    state["hands"], public["totals"] = dealt, [min(total, public["rules"]["target"] - 1) for total in totals]
    kernels.begin(public, deal.starter, int(deal.upcard))
    for move, event, step in _moves(hand):
        if move in (Action.KNOCK, Action.PLAY_ON) and public["phase"] != kernels.KNOCKING:
            continue
        hands, mover = tuple(state["hands"].tolist()), int(public["mover"])
        legal = tuple(MOVES[one] for one in members(kernels.legal(public, hands[mover], state["drawn"])))
        if move not in legal or not dealt[mover]:
            return
        drawn = CARDS[state["drawn"]] if public["phase"] == kernels.DISCARDING else NO_CARD
        yield Decision(
            rules, GinView(mover, legal, hands[mover], public.copy(), drawn), move, event, step, hands, (0, 1)
        )
        if isinstance(event, Draw):
            state["stock"][public["stock_left"] - 1] = event.card
        kernels.apply(state, int(move))


def _moves(hand: Sequence[Event]) -> Iterator[tuple[int, Event, int]]:
    """A hand's moves, from its events.

    Playing on is no event, so it is offered after every discard that the hand outlasts.
    """
    for event, following in pairwise(hand):
        match event:
            case Decline():
                yield Action.DECLINE, event, event.step
            case Draw():
                yield Action.TAKE if event.pickup else Action.STOCK, event, event.step
            case Discard():
                yield event.card, event, event.step
                if isinstance(following, Draw):
                    yield Action.PLAY_ON, event, following.step
            case Call(kind=Ending.KNOCK | Ending.GIN):
                yield Action.KNOCK, event, event.step
