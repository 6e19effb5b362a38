"""A view of cribbage in the protocol."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import combinations, starmap
from typing import Any

from cardtable.games.cards import CARDS
from cardtable.games.cribbage import kernels
from cardtable.games.cribbage.rules import RULES, CribbageRules
from cardtable.games.cribbage.scoring import extended
from cardtable.games.cribbage.table import new_state
from cardtable.games.cribbage.view import CribbageView, Pair
from cardtable.games.jit import Record
from cardtable.matches.protocol.codec import NAMES, NUMBERS, Codec, Json, bits, by_text, fill, names, numbers, reader

_PLAYS = 8  # in a hand
_TARGET, _PEGGING = map(list(RULES.names or ()).index, ("target", "pegging"))
_read = reader(kernels.PUBLIC)


def describe(view: CribbageView) -> Json:
    public = _read(view.public)
    rules, shown = numbers(public.rules, len(RULES)), numbers(public.shown, kernels.REMEMBERED * kernels.SHOWS)
    plays = _plays(public.seats, public.cards[: public.moves], public.counts)
    earlier = public.starters[1 : min(public.number, kernels.REMEMBERED)]
    history = (public.seats[_PLAYS:], public.cards[_PLAYS:] * rules[_PEGGING], public.counts[_PLAYS:])
    return {
        "seat": view.seat,
        "mover": public.mover,
        "number": public.number,
        "discarding": public.phase == kernels.DISCARDING,
        "hand": names(view.held),
        "discarded": names(view.laid),
        "dealer": public.dealer,
        "starter": None if public.phase == kernels.DISCARDING else NAMES[public.starters[0]],
        "count": public.count,
        "pile": [card for _, card, _ in plays[public.moves - (public.line.bit_length() + 3) // 4 :]],
        "plays": plays,
        "shown": list(map(names, shown[: public.shows])),
        "totals": numbers(public.totals, 2),
        "target": rules[_TARGET],
        "pegged": numbers(public.pegged, 2),
        "from_hands": numbers(public.from_hands, 2),
        "from_cribs": numbers(public.from_cribs, 2),
        "past": _past(public.dealer, earlier, shown[kernels.SHOWS :], *history),
    }


def _plays(seats: bytes, cards: bytes, counts: bytes) -> list[tuple[int, str | None, int]]:
    return list(zip(seats, map(NAMES.__getitem__, cards), counts, strict=False))


@lru_cache(64)
def _past(
    dealer: int, starters: bytes, shown: tuple[int, ...], seats: bytes, cards: bytes, counts: bytes
) -> tuple[Json, ...]:
    plays = _plays(seats, cards, counts)
    return tuple(
        {
            "dealer": (dealer + age + 1) % 2,
            "starter": NAMES[starter],
            "plays": plays[_PLAYS * age : _PLAYS * (age + 1)],
            "shown": list(map(names, shown[kernels.SHOWS * age : kernels.SHOWS * (age + 1)])),
        }
        for age, starter in enumerate(starters)
    )


def restore(facts: Json, rules: CribbageRules, legal: tuple[int, ...]) -> CribbageView:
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


def _restore_hand(public: Record, age: int, starter: str | None, plays: Sequence[Any], shown: Sequence[Any]) -> None:
    public["starters"][age], public["shown"][age, : len(shown)] = NUMBERS[starter], list(map(bits, shown))
    for field, values in zip(("seats", "cards", "counts"), zip(*plays, strict=True), strict=False):
        public[field][age, : len(plays)] = [NUMBERS[card] for card in values] if field == "cards" else values


CODEC = Codec(describe, restore, by_text(CARDS, starmap(Pair.of, combinations(CARDS, 2))))
