"""Knobs: the named values of a user's own bot, which kibitz can set and tune."""

import math
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeAlias

from cardtable.runtime.errors import UsageError

Value: TypeAlias = bool | int | float | str
Knobs: TypeAlias = Mapping[str, Value]

_NAME = re.compile(r"[A-Za-z_][\w.]*")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def parse_knobs(text: str) -> dict[str, Value]:
    """The knobs in a text such as `lean=0.5,style=bold`."""
    knobs: dict[str, Value] = {}
    for setting in filter(None, text.split(",")):
        name, _, word = (part.strip() for part in setting.partition("="))
        if not (name and word):
            raise UsageError(f"a knob is set as name=value, not as {setting!r}")
        knobs[name] = {"true": True, "false": False}.get(word, word)
        if _NUMBER.fullmatch(word):
            if not math.isfinite(float(word)):
                raise UsageError(f"the knob {name} cannot be as large as {word:.40}")
            knobs[name] = int(word) if word.lstrip("+-").isdigit() else float(word)
    return knobs


def is_number(value: Value) -> bool:
    return not isinstance(value, bool | str)


def with_constants_set(
    source: str, file: Path, knobs: Knobs, definition: str, expression: Callable[[str, re.Match[str]], str]
) -> str:
    """The source with each knob's constant given a new `expression`, which is made from its name and its match.

    `definition` is the pattern of a constant, with NAME for its name and a group `value`.
    """
    for name in knobs:
        found = list(re.finditer(definition.replace("NAME", re.escape(name)), source, re.MULTILINE))
        if len(found) != 1:
            lines = " and ".join(str(source.count("\n", 0, one.start("value")) + 1) for one in found[:3])
            cause = f"defines {name} more than once, on lines {lines}" if found else f"has no constant named {name}"
            raise UsageError(f"{file} {cause}: a knob names a constant that is given a plain value, once")
        value, quoted = knobs[name], found[0]["value"].startswith('"')
        if isinstance(value, str) and not quoted and not _NAME.fullmatch(value):
            raise UsageError(f"{file}: {name} is no string, so it cannot be {value!r:.40}")
        start, end = found[0].span("value")
        source = source[:start] + expression(name, found[0]) + source[end:]
    return source
