"""A view of Oh Hell in the protocol."""

import numpy as np

from cardtable.games.cards import CARDS, SUITS
from cardtable.games.jit import Record, kernel, wide
from cardtable.games.ohhell import kernels
from cardtable.games.ohhell.rules import OhHellRules
from cardtable.games.ohhell.table import new_state
from cardtable.games.ohhell.view import OhHellView
from cardtable.matches.protocol import put
from cardtable.matches.protocol.codec import NUMBERS, Codec, Json, bits, by_text, fill

_SUITS = tuple(suit.encode() for suit in SUITS)


def write(view: OhHellView) -> put.Text:
    return _write(view.public.tobytes(), view.seat, view.held)


@kernel
def _write(record: bytes, seat: int, held: int) -> put.Text:
    public = np.frombuffer(record, kernels.PUBLIC)[0]
    pens, players = put.new_pen(), public.rules.players
    pen = pens[0]
    put.number(pen, b"seat", seat)
    put.number(pen, b"mover", public.mover)
    put.number(pen, b"number", public.number)
    put.number(pen, b"players", players)
    put.flag(pen, b"bidding", public.phase == kernels.BIDDING)
    put.card_set(pen, b"hand", held)
    put.number(pen, b"size", public.size)
    put.card(pen, b"turned", public.turned)
    put.word(pen, b"trump", _SUITS[public.trump])
    put.number(pen, b"first", public.first)
    put.begin_list(pen, b"bids")
    for bid in public.bids[:players]:
        put.optional(pen, b"", bid)
    put.end_list(pen)
    put.numbers(pen, b"taken", public.taken[:players])
    _plays(pen, b"trick", public, public.moves - public.moves % players)
    _plays(pen, b"plays", public, wide(0))
    put.numbers(pen, b"totals", public.totals[:players])
    put.numbers(pen, b"exact_bids", public.exact_bids[:players])
    return put.written(pens)


@kernel
def _plays(pen: Record, key: bytes, public: Record, first: int) -> None:
    put.begin_list(pen, key)
    unnamed = b""
    for move in range(first, public.moves):
        put.begin_list(pen, unnamed)
        put.number(pen, unnamed, wide(public.seats[move]))
        put.card(pen, unnamed, wide(public.cards[move]))
        put.end_list(pen)
    put.end_list(pen)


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
