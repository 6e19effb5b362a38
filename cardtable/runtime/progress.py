"""Telling the user how far long work has got."""

from collections.abc import Callable
from typing import TypeAlias

# Told what is being done, how much of it is finished, and how much there is.
Progress: TypeAlias = Callable[[str, int, int], None]


def quietly(_doing: str, _done: int, _total: int) -> None:
    """The `Progress` that tells nobody."""
