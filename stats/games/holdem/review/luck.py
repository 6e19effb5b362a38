"""What the cards gave in hold'em: how each dealing changed a seat's share of the pot, in big blinds."""

import numpy as np
import polars as pl

from cardtable.games.holdem.kernels import BOARD_SIZES
from cardtable.games.holdem.players.strategy import HoldemStrategy
from cardtable.games.holdem.ranking import strength
from cardtable.games.holdem.rules import MOST_PLAYERS
from cardtable.rules.bits import count, has, pick
from cardtable.rules.cards import DECK
from cardtable.runtime.jit import kernel
from cardtable.runtime.records import Floats, Ints
from logparse.tables import EventTables, card_bits, numbers
from stats.models.positions import SEAT

# Each street's change of share counts once for the pot so far, and once for the bets still to come.
USUAL_WORTH = {"dealt": 5.0, "pot": 1.0, "flop": 3.0, "turn": 2.0, "river": 1.0}
_RUN_OUTS = 60


def luck_figures(tables: EventTables, _: HoldemStrategy) -> pl.DataFrame:
    """The figures of luck of the seats seen as they were dealt. Other cards are taken as any of the unseen."""
    deals = tables["deals"].filter(pl.col("big_blind") > 0).select("hand_id", "players", "big_blind")
    seats = tables["seats"].join(deals, on="hand_id", maintain_order="left")
    seen = pl.col("seen_dealt") & (pl.col("cards").list.len() == 2)
    seats = seats.with_columns(held=pl.when(seen).then(card_bits(pl.col("cards"))).otherwise(0))
    seats = seats.filter((pl.col("held") != 0).any().over("hand_id")).with_columns(deal=pl.col("hand_id").rle_id())
    deals = seats.unique("hand_id", maintain_order=True).select("hand_id", "deal", "big_blind")
    hands, folds = np.zeros((len(deals), MOST_PLAYERS), np.int64), np.full((len(deals), MOST_PLAYERS), -1)
    places = numbers(seats["deal"]), numbers(seats["seat"])
    hands[places], folds[places] = numbers(seats["held"]), len(BOARD_SIZES)
    boards, pots = np.zeros((len(deals), 4), np.int64), np.zeros((len(deals), 4))

    def at(rows: pl.DataFrame, column: str) -> tuple[Ints, Ints]:
        return numbers(rows["deal"]), numbers(rows[column])

    blinds = pl.col("amount").cast(pl.Float64) / pl.col("big_blind").cast(pl.Float64)
    actions, posts = (tables[name].join(deals, on="hand_id").with_columns(blinds) for name in ("actions", "posts"))
    folded = actions.filter(kind="fold")
    folds[at(folded, "seat")] = numbers(folded["street"])
    np.add.at(pots, at(actions, "street"), actions["amount"].to_numpy())
    np.add.at(pots[:, 0], numbers(posts["deal"]), posts["amount"].to_numpy())
    turned = tables["boards"].filter(run=1).join(deals, on="hand_id").with_columns(card_bits(pl.col("cards")))
    boards[at(turned, "street")] = numbers(turned["cards"])
    _judge(hands, folds, boards, pots.cumsum(axis=1), found := np.zeros((*hands.shape, len(USUAL_WORTH))))
    rows = seats.with_columns(**dict(zip(USUAL_WORTH, found[places].T, strict=True))).filter(pl.col("held") != 0)
    rows = rows.join(tables["results"].select(*SEAT, amount="net"), on=SEAT)
    return rows.select(*SEAT, *USUAL_WORTH, result=blinds).drop_nulls("result")


@kernel
def _shares(hands: Ints, live: int, board: int, stream: Ints) -> Floats:
    """Each seat's share of the pot in a sample of showdowns. A sample is enough: its error has a mean of zero."""
    shares, values, known = np.zeros(len(hands)), np.zeros(len(hands), np.int64), board
    for hand in hands:
        known |= hand
    for _ in range(_RUN_OUTS):
        pack, whole, best, winners = DECK & ~known, board, 0, 0
        while count(whole) < 5:
            whole |= 1 << pick(stream, pack & ~whole)
        for seat, hand in enumerate(hands):
            while has(live, seat) and count(hand) < 2:
                hand |= 1 << pick(stream, pack & ~whole & ~hand)
            pack, values[seat] = pack & ~hand, strength(hand | whole) if has(live, seat) else 0
            winners = 1 if values[seat] > best else winners + (values[seat] == best)
            best = max(best, values[seat])
        for seat in range(len(hands)):
            shares[seat] += (values[seat] == best) / winners / _RUN_OUTS
    return shares


@kernel
def _judge(hands: Ints, folds: Ints, boards: Ints, pots: Floats, found: Floats) -> None:
    """Fill in each seat's figures of luck.

    `folds` is the street on which each seat folded, and -1 for an empty one. `pots` are as each street ends.
    """
    stream = np.zeros(1, np.int64)
    for deal in range(len(hands)):
        board, was_live, after = 0, 0, np.zeros(hands.shape[1])
        for street in range(4):
            live = 0
            for seat in range(hands.shape[1]):
                live |= (folds[deal, seat] >= street) << seat
            if street and not boards[deal, street]:
                break
            before = _shares(hands[deal], live, board, stream) if street and live != was_live else after
            board, was_live = board | boards[deal, street], live
            after = _shares(hands[deal], live, board, stream)
            for seat in range(hands.shape[1]):
                if street:
                    found[deal, seat, 1] += pots[deal, street - 1] * (after[seat] - before[seat])
                    found[deal, seat, 1 + street] = after[seat] - before[seat]
                elif has(live, seat):
                    found[deal, seat, 0] = after[seat] - 1 / count(live)
