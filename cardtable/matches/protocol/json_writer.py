"""Writing JSON in kernels. In Python, describing a view takes longer than sending it and getting the answer.

Each kernel writes one member and a comma. A member of a list has an empty key. A game's writer takes its record
as bytes, since handing a record to numba takes longer than all the writing.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardtable.rules.bits import lowest
from cardtable.rules.cards import RANKS, SUITS
from cardtable.runtime.jit import Record, as_int64, kernel

Text: TypeAlias = NDArray[np.uint8]

# Room for the longest view: a hand of gin with as many turns as its rules can allow.
PEN = np.dtype([("size", np.int64), ("text", np.uint8, 1 << 16)])

_RANKS, _SUITS = (np.frombuffer(letters.encode(), np.uint8) for letters in (RANKS, SUITS))
_QUOTE, _COMMA, _COLON, _MINUS, _ZERO, _LIST, _OBJECT = b'",:-0[{'
_CLOSING = 2  # from an opening bracket's code to its partner's


@kernel
def new_pen() -> Record:
    """An array of one pen, with an object begun."""
    pens = np.empty(1, PEN)
    pens[0].size, pens[0].text[0] = 1, _OBJECT
    return pens


@kernel
def written(pens: Record) -> Text:
    end_object(pens[0])
    return pens[0].text[: pens[0].size - 1].copy()  # type: ignore[no-any-return]


@kernel
def _put(pen: Record, letter: int) -> None:
    pen.text[pen.size] = letter
    pen.size += 1


@kernel
def _spell(pen: Record, text: bytes) -> None:
    size = pen.size
    for place in range(len(text)):
        pen.text[size + place] = text[place]
    pen.size = size + len(text)


@kernel
def _key(pen: Record, key: bytes) -> None:
    if len(key):
        _put(pen, as_int64(_QUOTE))
        _spell(pen, key)
        _put(pen, as_int64(_QUOTE))
        _put(pen, as_int64(_COLON))


@kernel
def _end(pen: Record, opening: int) -> None:
    pen.size -= pen.text[pen.size - 1] == _COMMA
    _put(pen, opening + _CLOSING)
    _put(pen, as_int64(_COMMA))


@kernel
def begin_list(pen: Record, key: bytes) -> None:
    _key(pen, key)
    _put(pen, as_int64(_LIST))


@kernel
def end_list(pen: Record) -> None:
    _end(pen, as_int64(_LIST))


@kernel
def begin_object(pen: Record, key: bytes) -> None:
    _key(pen, key)
    _put(pen, as_int64(_OBJECT))


@kernel
def end_object(pen: Record) -> None:
    _end(pen, as_int64(_OBJECT))


@kernel
def null(pen: Record, key: bytes) -> None:
    _key(pen, key)
    _spell(pen, b"null,")


@kernel
def flag(pen: Record, key: bytes, value: bool) -> None:
    _key(pen, key)
    _spell(pen, b"true," if value else b"false,")


@kernel
def word(pen: Record, key: bytes, text: bytes) -> None:
    _key(pen, key)
    _put(pen, as_int64(_QUOTE))
    _spell(pen, text)
    _put(pen, as_int64(_QUOTE))
    _put(pen, as_int64(_COMMA))


@kernel
def number(pen: Record, key: bytes, value: int) -> None:
    _key(pen, key)
    if value < 0:
        _put(pen, as_int64(_MINUS))
    rest, last = abs(value), pen.size
    while rest > 9:
        rest, last = rest // 10, last + 1
    rest = abs(value)
    for place in range(last, pen.size - 1, -1):
        rest, pen.text[place] = rest // 10, _ZERO + rest % 10
    pen.size = last + 1
    _put(pen, as_int64(_COMMA))


@kernel
def optional(pen: Record, key: bytes, value: int) -> None:
    """Null for a value below 0."""
    if value < 0:
        null(pen, key)
    else:
        number(pen, key, value)


@kernel
def numbers(pen: Record, key: bytes, values: Record) -> None:
    begin_list(pen, key)
    unnamed = b""
    for value in values:
        number(pen, unnamed, value)
    end_list(pen)


@kernel
def _card(pen: Record, value: int) -> None:
    if value < 0:
        _spell(pen, b"null,")
        return
    size, text = pen.size, pen.text
    text[size] = text[size + 3] = _QUOTE
    text[size + 1], text[size + 2], text[size + 4] = _RANKS[value % 13], _SUITS[value // 13], _COMMA
    pen.size = size + 5


@kernel
def card(pen: Record, key: bytes, value: int) -> None:
    _key(pen, key)
    _card(pen, value)


@kernel
def card_list(pen: Record, key: bytes, values: Record) -> None:
    begin_list(pen, key)
    for value in values:
        _card(pen, as_int64(value))
    end_list(pen)


@kernel
def card_set(pen: Record, key: bytes, bits: int) -> None:
    begin_list(pen, key)
    while bits:
        _card(pen, lowest(bits))
        bits &= bits - 1
    end_list(pen)
