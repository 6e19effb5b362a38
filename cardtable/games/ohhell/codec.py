"""A view of Oh Hell in the protocol."""

from cardtable.games.ohhell import kernels
from cardtable.games.ohhell.rules import OhHellRules
from cardtable.games.ohhell.table import new_state
from cardtable.games.ohhell.view import OhHellView
from cardtable.matches.protocol.codec import NUMBERS, Codec, Json, bits, by_text, fill
from cardtable.rules.cards import CARDS, SUITS

_KEYS = (
    *("seat", "mover", "number", "players", "bidding", "hand", "size", "turned", "trump", "first"),
    *("bids", "taken", "trick", "plays", "totals", "exact_bids"),
)


def restore(facts: Json, rules: OhHellRules, legal: tuple[int, ...]) -> OhHellView:
    """The view that a message describes. The hand is replayed, to find the voids and who is winning the trick."""
    state = new_state(rules)
    public, first = state["public"], facts["first"]
    if not 0 <= first < rules.players:
        raise ValueError(f"there is no seat {first}")
    fill(public, facts, "number", "size", "first")
    public["turned"] = NUMBERS[facts["turned"]] if facts["turned"] else kernels.UNSEEN
    public["trump"] = SUITS.index(facts["trump"]) if facts["trump"] else kernels.NO_TRUMPS
    public["mover"], public["bids"][: rules.players], public["best"] = first, kernels.NO_BID, NUMBERS[None]
    bids = [bid for bid in (*facts["bids"][first:], *facts["bids"][:first]) if bid is not None]
    cards = [NUMBERS[card] for _, card in facts["plays"]]
    if len(bids) > rules.players or len(cards) > len(CARDS):
        raise ValueError("it has more bids or plays than a hand can")
    for move in bids + cards:
        kernels.apply(state, move)
    fill(public, facts, "totals", "exact_bids")
    return OhHellView(facts["seat"], legal, bits(facts["hand"]), public.copy())


CODEC = Codec(_KEYS, restore, by_text(CARDS, range(27)))
