"""The errors that a user can put right. Their messages are written for users."""

from collections.abc import Iterable
from difflib import get_close_matches


class UsageError(ValueError):
    """A name, option or file that kibitz cannot work with."""


class MissingPartError(UsageError):
    """A game lacks the part that a job needs, such as a review."""


class IllegalMoveError(ValueError):
    """A move that the rules do not allow."""


def unknown(kind: str, name: str, known: Iterable[str]) -> UsageError:
    """The error for a name that is not among the `known`, with a suggestion."""
    choices = list(known)
    return UsageError(f"there is no {kind} {name!r}{suggestion(name, choices)}; choose from {', '.join(choices)}")


def suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), n=1)
    return f" (did you mean {close[0]!r}?)" if close else ""
