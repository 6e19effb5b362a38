"""A view of cribbage in the protocol."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations, starmap

from cardtable.games.cribbage import kernels
from cardtable.games.cribbage.rules import CribbageRules
from cardtable.games.cribbage.scoring import extended, show_points
from cardtable.games.cribbage.table import new_state
from cardtable.games.cribbage.view import CribbageView, Pair, PastHand
from cardtable.matches.protocol.codec import NUMBERS, Codec, Json, bits, by_text, fill
from cardtable.rules.cards import CARDS

_KEYS = (
    *("seat", "mover", "number", "discarding", "hand", "discarded", "dealer", "starter", "plays", "shown"),
    *("count", "pile", "totals", "target", "pegged", "from_hands", "from_cribs", "past"),
)


def restore(facts: Json, rules: CribbageRules, legal: tuple[int, ...]) -> CribbageView:
    """The view that a message describes."""
    public = new_state(rules)["public"]
    fill(public, facts, "mover", "number", "dealer", "count", "totals", "pegged", "from_hands", "from_cribs")
    public["over"] = over = max(facts["totals"]) >= rules.target or len(facts["shown"]) == kernels.SHOWS
    public["phase"] = kernels.SCORED if over else kernels.DISCARDING if facts["discarding"] else kernels.PEGGING
    public["moves"], public["shows"] = len(facts["plays"]), len(facts["shown"])
    public["line"] = reduce(extended, (NUMBERS[card] % 13 for card in facts["pile"]), 0)
    public["played"] = [bits(card for by, card, _ in facts["plays"] if by == seat) for seat in range(2)]
    for age, hand in enumerate([facts, *facts["past"]]):
        _restore_hand(public, age, hand["starter"], hand["plays"], hand["shown"])
    return CribbageView(facts["seat"], legal, bits(facts["hand"]), public, bits(facts["discarded"]))


def _restore_hand(
    public: kernels.Public,
    age: int,
    starter: str | None,
    plays: Sequence[tuple[int, str, int]],
    shown: Sequence[list[str]],
) -> None:
    public["starters"][age], public["shown"][age, : len(shown)] = NUMBERS[starter], list(map(bits, shown))
    for field, values in zip(("seats", "cards", "counts"), zip(*plays, strict=True), strict=False):
        public[field][age, : len(plays)] = [NUMBERS[card] for card in values] if field == "cards" else values


_MOVES = by_text(CARDS, starmap(Pair.of, combinations(CARDS, 2)))

CODEC = Codec(_KEYS, restore, _MOVES, objects=[PastHand], warm_up=lambda: show_points(0b1111, 4, False))
