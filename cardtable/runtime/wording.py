"""Numbers in sentences."""

from datetime import UTC, datetime
from decimal import Decimal

LAST_SECOND = 253_402_300_799  # that a date can have


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in `1 hand` or `2,000 hands`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def amount(number: Decimal | float | None, unit: str | None = None, signed: bool = False) -> str:
    """Points or money with no needless zero, as in `+1,250.5 USD`. A dash stands for what is not known."""
    if number is None:
        return "-"
    return f"{Decimal(str(number)).normalize() + 0:{'+' * signed},f} {(unit or '').replace('_', ' ')}".strip()


def date_of(time: int | None) -> str:
    """A time's date, or nothing if the time is unknown or has no date."""
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d}" if time is not None and 0 <= time <= LAST_SECOND else ""
