"""A view of Oh Hell in the protocol."""

from cardtable.games.cards import CARDS, SUITS
from cardtable.games.ohhell import kernels
from cardtable.games.ohhell.rules import OhHellRules
from cardtable.games.ohhell.table import new_state
from cardtable.games.ohhell.view import OhHellView
from cardtable.matches.protocol.codec import NAMES, NUMBERS, Codec, Json, bits, by_text, fill, names, numbers, reader

_read = reader(kernels.PUBLIC)


def describe(view: OhHellView) -> Json:
    public = _read(view.public)
    players, moves = numbers(public.rules, 1)[0], public.moves
    plays = list(zip(public.seats, map(NAMES.__getitem__, public.cards[:moves]), strict=False))
    return {
        "seat": view.seat,
        "mover": public.mover,
        "number": public.number,
        "players": players,
        "bidding": public.phase == kernels.BIDDING,
        "hand": names(view.held),
        "size": public.size,
        "turned": NAMES[public.turned],
        "trump": SUITS[public.trump],
        "first": public.first,
        "bids": [None if bid == kernels.NO_BID else bid for bid in numbers(public.bids, players)],
        "taken": numbers(public.taken, players),
        "trick": plays[moves - moves % players :],
        "plays": plays,
        "totals": numbers(public.totals, players),
        "exact_bids": numbers(public.exact_bids, players),
    }


def restore(facts: Json, rules: OhHellRules, legal: tuple[int, ...]) -> OhHellView:
    """The hand is played again, which tells the voids and who is winning the trick."""
    state = new_state(rules)
    public, first = state["public"], facts["first"]
    fill(public, facts, "number", "size", "first")
    public["turned"], public["trump"] = NUMBERS[facts["turned"]], SUITS.index(facts["trump"])
    public["mover"], public["bids"][: rules.players], public["best"] = first, kernels.NO_BID, NUMBERS[None]
    bids = [bid for bid in (*facts["bids"][first:], *facts["bids"][:first]) if bid is not None]
    for move in [*bids, *(NUMBERS[card] for _, card in facts["plays"][: rules.players * facts["size"]])]:
        kernels.apply(state, move)
    fill(public, facts, "totals", "exact_bids")
    return OhHellView(facts["seat"], legal, bits(facts["hand"]), public.copy())


CODEC = Codec(describe, restore, by_text(CARDS, range(18)))
