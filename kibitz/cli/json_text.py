"""A result as indented JSON in ASCII, a piece at a time, since thousands of players make hundreds of megabytes."""

import json
from collections.abc import Iterator
from contextlib import suppress

import orjson

_DEPTH_IN_PIECES = 3
_OPTIONS = orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_PASSTHROUGH_DATETIME


def pieces(value: object, depth: int = 0) -> Iterator[str]:
    """Yield a value's JSON in pieces. Down to the third level, an iterator of pairs may stand for an object."""
    margin = "\n" + "  " * depth
    if isinstance(value, dict) and depth < _DEPTH_IN_PIECES:
        value = iter(value.items())
    if not isinstance(value, Iterator):
        yield _whole(value).replace("\n", margin)
        return
    opening = "{"
    for key, member in value:
        yield f"{opening}{margin}  {_whole(str(key))}: "
        yield from pieces(member, depth + 1)
        opening = ","
    yield "{}" if opening == "{" else margin + "}"


def _whole(value: object) -> str:
    """A value's JSON. orjson is tried first, but cannot escape text, or write a lone surrogate or a huge integer."""
    with suppress(orjson.JSONEncodeError):
        if (text := orjson.dumps(value, _plain, _OPTIONS)).isascii():
            return text.decode()
    return json.dumps(value, indent=2, default=str)


def _plain(value: object) -> object:
    return list(value) if isinstance(value, tuple) else str(value)
