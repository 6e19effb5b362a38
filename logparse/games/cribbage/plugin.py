"""A hand of cribbage, plainly described."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import MappingProxyType

import polars as pl

from cardtable.games.cribbage.kernels import SHOWS
from cardtable.rules.cards import Card
from logparse.formats.interface import Transcript, conform
from logparse.games.cribbage import transcript
from logparse.games.cribbage.transcript import steps
from logparse.games.hand import MOST_POINTS, NUMBERS, Check, Hand, are_cards, flat, within
from logparse.native.notation import TWO_PLAYERS


@dataclass(frozen=True, kw_only=True)
class CribbageHand(Hand):
    """A hand of cribbage.

    `plays` are in the order played. `points` are what the log gave each seat, and are checked if given. If
    `totals` is None, the game's earlier hands give them.

    In a game's last hand `winner` is set, and `shows` says how many of the three were counted before it ended.
    """

    game_name = "cribbage"
    columns = MappingProxyType(
        {
            **dict.fromkeys(("dealt", "discards"), pl.List(NUMBERS)),
            **dict.fromkeys(("plays", "totals", "points"), NUMBERS),
            **dict.fromkeys(("dealer", "starter", "shows", "winner"), pl.Int64()),
        }
    )

    dealer: int
    dealt: Sequence[Sequence[Card]]
    discards: Sequence[Sequence[Card]]
    starter: Card
    plays: Sequence[Card]
    totals: Sequence[int] | None = (0, 0)
    points: Sequence[int] | None = None
    shows: int = SHOWS
    winner: int | None = None

    @classmethod
    def checks(cls) -> Iterator[Check]:
        uneven = pl.any_horizontal(pl.col("players", "dealt", "discards", "totals", "points").list.len() != 2)
        yield Check(uneven, pl.lit("cribbage has two players, and a deal, a discard and a score for each"))
        yield within("a seat", pl.concat_list("dealer", "winner"), 0, 2)
        yield from (within("points", pl.col(name), 0, MOST_POINTS) for name in ("totals", "points"))
        yield within("a number of shows", pl.concat_list("shows"), 0, SHOWS + 1)
        yield are_cards(pl.concat_list("starter", "plays", flat(pl.col("dealt")), flat(pl.col("discards"))))

    @classmethod
    def transcript(cls, hands: pl.DataFrame) -> Transcript:
        hands, dealer, crib = hands.with_columns(line="hand"), pl.col("dealer"), flat(pl.col("discards"))
        parts = [
            steps(kind, hands.with_columns(cards=pl.col(name).list[seat]), seat=seat)
            for kind, name in ((transcript.DEAL, "dealt"), (transcript.DISCARD, "discards"))
            for seat in range(2)
        ]
        plays = hands.select("source", "hand", "line", theirs=pl.col("dealt").list[1], card="plays")
        plays = plays.explode("card", empty_as_null=False)
        parts += [
            steps(transcript.CUT, hands, card=pl.col("starter")),
            steps(transcript.PLAY, plays, seat=pl.col("theirs").list.contains(pl.col("card"))),
        ]
        for show, seat in enumerate((1 - dealer, dealer, dealer)):
            four = crib if (is_crib := show == SHOWS - 1) else pl.col("dealt").list.get(seat).list.set_difference(crib)
            shown = hands.filter(pl.col("shows") > show).with_columns(cards=four)
            parts.append(steps(transcript.SHOW, shown, seat=seat, number=int(is_crib)))
        parts.append(steps(transcript.UNITEMISED, hands))
        for place in range(2):
            logged = hands.with_columns(number=pl.col("points").list[place]).drop_nulls("number")
            parts.append(steps(transcript.LOGGED, logged, seat=place))
        parts.append(steps(transcript.WIN, hands.drop_nulls("winner"), seat=pl.col("winner")))
        totals = {f"total_{seat}": pl.col("totals").list[seat] for seat in range(2)}
        return {
            "hands": conform(hands, transcript.HANDS, **TWO_PLAYERS, **totals),
            "steps": transcript.in_order(parts).drop("part"),
            "unread": transcript.UNREAD.to_frame(),
        }
