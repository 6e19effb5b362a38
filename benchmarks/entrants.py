"""Entrants for trying the arena: some of known strength, and some that misbehave."""

import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

BOTS = Path(__file__).with_name("bots")

# What bots/unruly.py can do, and the fault that each is.
FAULTS = {
    "hangs": "timeout",
    "never-flushes": "timeout",
    "hoards": "memory",
    "floods": "flood",
    "floods-stderr": "flood",
    "debugs": "garbled",
    "crashes": "crash",
    "is-killed": "crash",
    "abandons-a-child": "crash",
    "cheats": "illegal",
}


def unruly(habit: str, *more: object) -> str:
    return f"cmd:{shlex.join([sys.executable, '-IS', str(BOTS / 'unruly.py'), habit, *map(str, more)])}"


def misbehaving(habits: Iterable[str]) -> dict[str, str]:
    return {habit: unruly(habit) for habit in habits}


def of_known_strength(folder: Path, blunders: float, count: int) -> dict[str, str]:
    """Gin bots that make a random move with that chance."""
    file = folder / f"blunders_{round(100 * blunders)}.py"
    file.write_text((BOTS / "known.py").read_text().replace("BLUNDERS = 0.0", f"BLUNDERS = {blunders}"))
    return {f"{file.stem}/{number}": str(file) for number in range(count)}
