"""Looking for a pattern near the start of a file."""

import re
from collections.abc import Callable

TOP = 20_000  # characters


def search(pattern: str, cue: str = "", within: int | None = TOP) -> Callable[[str], bool]:
    """The `cue` is in every match, and is much quicker to look for."""
    return lambda text: cue in (start := text[:within]) and bool(re.search(pattern, start, re.MULTILINE))
