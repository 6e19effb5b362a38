"""The protocol, and helpers. Cards are numbered 13 * suit + rank, and a set of them is the bits of a number."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any, NamedTuple  # noqa: F401 (for the classes of features that are copied in after this)

NAMES = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]
inf, log, sqrt = math.inf, math.log, math.sqrt


def serve(choose: Callable[[Any, list[str], Any, Any, Any], str], policy: Any) -> None:
    """Answer the table's messages, a JSON object to a line, until they end."""
    rules, memory = None, zeros(64)
    for line in sys.stdin:
        message = json.loads(line) if line.strip() else {}
        if message.get("type") == "start":
            rules, memory = record(**message["rules"]), zeros(64)
            print(json.dumps({"protocol": 1}), flush=True)
        elif message.get("type") == "move":
            legal = message["legal"]
            move = choose(record(**message["view"]), legal, rules, policy, memory) if legal[1:] else legal[0]
            print(json.dumps({"move": move}), flush=True)


def record(**fields: Any) -> Any:
    return SimpleNamespace(**fields)


def weights(table: dict[str, Any]) -> Any:
    """A table of weights as a list, in the order of its features; or a table of such tables, by name."""
    if any(isinstance(value, dict) for value in table.values()):
        return record(**{name: weights(value) for name, value in table.items()})
    return list(table.values())


def number(card: str | None) -> int:
    return NAMES.index(card) if card else -1


def card_set(cards: Iterable[str]) -> int:
    return sum(1 << number(card) for card in cards)


def count(bits: int) -> int:
    return bin(bits).count("1")


def lowest(bits: int) -> int:
    """The position of the lowest set bit."""
    return (bits & -bits).bit_length() - 1


def exp(power: float) -> float:
    return math.exp(min(power, 700.0))


def zeros(shape: int | tuple[int, int], _kind: type = float) -> Any:
    return [0] * shape if isinstance(shape, int) else [[0] * shape[1] for _ in range(shape[0])]
