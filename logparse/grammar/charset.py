"""Sets of characters, in a form that both Python's and polars' regular expressions read alike."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class CharSet:
    """The listed characters or, if negated, all others."""

    listed: frozenset[str]
    negated: bool = False

    @classmethod
    def of(cls, characters: Iterable[str]) -> "CharSet":
        return cls(frozenset(characters))

    @classmethod
    def without(cls, characters: Iterable[str]) -> "CharSet":
        """All characters but those and the line end."""
        return cls(frozenset(characters) | {"\n"}, negated=True)

    def __contains__(self, character: str) -> bool:
        return (character in self.listed) != self.negated

    def overlaps(self, other: "CharSet", but: str = "") -> bool:
        """Whether some character is in both, `but` for those."""
        if self.negated:
            return other.negated or other.overlaps(self, but)
        return any(character in other and character not in but for character in self.listed)

    @property
    def regex(self) -> str:
        if self.negated and not self.listed:
            return r"[\s\S]"
        return f"[{'^' * self.negated}{escape(''.join(sorted(self.listed)))}]"


def escape(text: str) -> str:
    return "".join(char if char.isalnum() or not char.isascii() else f"\\x{ord(char):02x}" for char in text)
