"""Numbers in sentences."""


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in `1 hand` or `2,000 hands`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
