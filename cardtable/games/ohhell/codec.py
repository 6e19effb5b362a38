"""A view of Oh Hell in the protocol."""

import numpy as np

from cardtable.games.ohhell import kernels
from cardtable.games.ohhell.rules import OhHellRules
from cardtable.games.ohhell.table import new_state
from cardtable.games.ohhell.view import OhHellView
from cardtable.matches.protocol import json_writer
from cardtable.matches.protocol.codec import NUMBERS, Codec, Json, bits, by_text, fill
from cardtable.rules.cards import CARDS, SUITS
from cardtable.runtime.jit import Record, as_int64, kernel

_SUITS = tuple(suit.encode() for suit in SUITS)


def write(view: OhHellView) -> json_writer.Text:
    return _write(view.public.tobytes(), view.seat, view.held)


@kernel
def _write(record: bytes, seat: int, held: int) -> json_writer.Text:
    public = np.frombuffer(record, kernels.PUBLIC)[0]
    pens, players = json_writer.new_pen(), public.rules.players
    pen = pens[0]
    json_writer.number(pen, b"seat", seat)
    json_writer.number(pen, b"mover", public.mover)
    json_writer.number(pen, b"number", public.number)
    json_writer.number(pen, b"players", players)
    json_writer.flag(pen, b"bidding", public.phase == kernels.BIDDING)
    json_writer.card_set(pen, b"hand", held)
    json_writer.number(pen, b"size", public.size)
    json_writer.card(pen, b"turned", public.turned)
    json_writer.word(pen, b"trump", _SUITS[public.trump])
    json_writer.number(pen, b"first", public.first)
    json_writer.begin_list(pen, b"bids")
    for bid in public.bids[:players]:
        json_writer.optional(pen, b"", bid)
    json_writer.end_list(pen)
    json_writer.numbers(pen, b"taken", public.taken[:players])
    _plays(pen, b"trick", public, public.moves - public.moves % players)
    _plays(pen, b"plays", public, as_int64(0))
    json_writer.numbers(pen, b"totals", public.totals[:players])
    json_writer.numbers(pen, b"exact_bids", public.exact_bids[:players])
    return json_writer.written(pens)


@kernel
def _plays(pen: Record, key: bytes, public: Record, first: int) -> None:
    json_writer.begin_list(pen, key)
    unnamed = b""
    for move in range(first, public.moves):
        json_writer.begin_list(pen, unnamed)
        json_writer.number(pen, unnamed, as_int64(public.seats[move]))
        json_writer.card(pen, unnamed, as_int64(public.cards[move]))
        json_writer.end_list(pen)
    json_writer.end_list(pen)


def restore(facts: Json, rules: OhHellRules, legal: tuple[int, ...]) -> OhHellView:
    """The hand is played again, which tells the voids and who is winning the trick."""
    state = new_state(rules)
    public, first = state["public"], facts["first"]
    if not 0 <= first < rules.players:
        raise ValueError(f"there is no seat {first}")
    fill(public, facts, "number", "size", "first")
    public["turned"], public["trump"] = NUMBERS[facts["turned"]], SUITS.index(facts["trump"])
    public["mover"], public["bids"][: rules.players], public["best"] = first, kernels.NO_BID, NUMBERS[None]
    bids = [bid for bid in (*facts["bids"][first:], *facts["bids"][:first]) if bid is not None]
    cards = [NUMBERS[card] for _, card in facts["plays"]]
    if len(bids) > rules.players or len(cards) > len(CARDS):
        raise ValueError("it has more bids or plays than a hand can")
    for move in bids + cards:
        kernels.apply(state, move)
    fill(public, facts, "totals", "exact_bids")
    return OhHellView(facts["seat"], legal, bits(facts["hand"]), public.copy())


CODEC = Codec(write, restore, by_text(CARDS, range(18)))
