"""Numbers in sentences."""

from decimal import Decimal


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in `1 hand` or `2,000 hands`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def amount(number: Decimal | float | None, unit: str | None = None, signed: bool = False) -> str:
    """Points or money with no needless zero, as in `+1,250.5 USD`. A dash stands for what is not known."""
    if number is None:
        return "-"
    return f"{Decimal(str(number)).normalize() + 0:{'+' * signed},f} {(unit or '').replace('_', ' ')}".strip()
