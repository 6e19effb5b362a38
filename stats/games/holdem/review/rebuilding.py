"""Logged fixed-limit hands as their players saw them, up to the first all-in, odd bet or unknown board card."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from math import gcd
from typing import Any

import polars as pl

from cardtable.games.holdem import kernels
from cardtable.games.holdem.events import Act, Action, Board, Deal, Forced, Limit, Post, Stack, Street
from cardtable.games.holdem.rules import LIMIT, MOST_BETS
from cardtable.games.holdem.table import new_state
from cardtable.games.holdem.view import HoldemView, Move, price_of
from cardtable.rules.cards import bits_of, members
from cardtable.rules.events import Event
from cardtable.runtime.errors import UsageError
from logparse.formats.interface import each
from logparse.tables import PLACES, EventTables
from stats.games.holdem.choices import MOVES
from stats.models.positions import SEAT
from stats.review.coach import Decision

_PLAIN_POSTS = [str(kind) for kind in (Forced.ANTE, Forced.SMALL_BLIND, Forced.BIG_BLIND)]


def seats(tables: EventTables) -> pl.DataFrame:
    """The seats seen as they were dealt. Cards that are known only for being shown would be a biased sample."""
    kind = pl.col("kind")
    plain = tables["posts"].group_by("hand_id").agg(plain=kind.is_in(_PLAIN_POSTS).all() & (kind.ne("ante").sum() == 2))
    deals = tables["deals"].filter(limit=str(Limit.FIXED_LIMIT)).join(plain.filter("plain"), on="hand_id", how="semi")
    seen = (pl.col("seen_dealt") & (pl.col("cards").list.len() == 2)).fill_null(False)
    rows = (
        tables["seats"]
        .join(deals, on="hand_id", how="semi")
        .select(*SEAT, seen=seen, whole=True, open=seen.all().over("hand_id"))
    )
    return tables["actions"].group_by(SEAT).agg(moves=pl.len()).join(rows.filter("seen").drop("seen"), on=SEAT)


def decisions(hand: Sequence[Event], _totals: Sequence[int]) -> Iterator[Decision[HoldemView]]:
    deal, stacks = each(Deal, hand)[0], each(Stack, hand)
    antes = [post.amount for post in each(Post, hand) if post.kind is Forced.ANTE]
    stakes = (deal.small_blind, deal.big_blind, deal.small_bet, deal.big_bet, sum(antes) / deal.players)
    amounts = [int(Decimal(stake or 0).scaleb(PLACES)) for stake in stakes]
    unit = gcd(*amounts) or 1
    raises = [action.street for action in each(Action, hand) if action.kind >= Act.BET]
    capped = max((raises.count(street) + (not street) for street in raises), default=0) < MOST_BETS
    try:
        names = ("small_blind", "big_blind", "small_bet", "big_bet", "ante")
        sizes: dict[str, Any] = {name: amount // unit for name, amount in zip(names, amounts, strict=True)}
        rules = replace(LIMIT, players=deal.players, bets=MOST_BETS - capped, **sizes)
    except UsageError:
        return
    public, seats = new_state(rules)["public"], tuple(range(deal.players))
    hands = tuple(bits_of(one.cards or ()) if one.seen_dealt else 0 for one in stacks)
    kernels.start(public, deal.button)
    for event in hand:
        if isinstance(event, Board):
            if len(event.cards) < (3 if event.street == Street.FLOP else 1):
                return
            turned = int(public["board"]).bit_count()
            public["cards"][turned : turned + len(event.cards)] = event.cards
            public["board"] |= bits_of(event.cards)
        elif isinstance(event, Action):
            move, legal = MOVES[event.kind], tuple(map(Move, members(kernels.legal(public))))
            followed = event.seat == public["mover"] and event.street == public["street"] and not event.all_in
            if not followed or (move is Move.RAISE and move not in legal):
                return
            if event.amount.scaleb(PLACES) != price_of(public, move) * unit:
                return
            if hands[event.seat].bit_count() == 2:
                # A room lets a player fold when checking is free, and that is a mistake to be graded too.
                view = HoldemView(event.seat, tuple(sorted({*legal, move})), hands[event.seat], public.copy())
                yield Decision(rules, view, move, event, event.step, hands, seats, move in legal)
            kernels.bet(public, int(move))
