"""A table as text in a terminal."""

import re
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from kibitz.cli.terminal import harmless
from reports.replayer import unnumbered
from reports.replayer.scene import Entry, Faces, Group, Scene, who

_MARKS = re.compile(r"(\{\d+\}|\[[A2-9TJQK]?[CDHS]\])")
_SIGNS = dict(zip("CDHS", "♣♦♥♠", strict=True))


class Screen:
    """Prints scenes and their text, for the player in a seat or for an onlooker."""

    def __init__(self, names: Sequence[str], seat: int | None, indent: int = 0) -> None:
        self._names, self._seat, self._indent = names, seat, " " * indent
        self._console = Console(highlight=False, soft_wrap=True)
        self._signs = _SIGNS if self._console.encoding.startswith("utf") else {}

    def say(self, text: str = "", style: str = "", end: str = "\n") -> None:
        self._console.print(self._styled(text, style), end=end)

    def _styled(self, text: str, style: str = "") -> Text:
        line = Text(style=style)
        for place, part in enumerate(_MARKS.split(text)):
            if place % 2 == 0:
                line.append(harmless(part))
            elif part[0] == "{":
                line.append(harmless(self._names[int(part[1:-1])]))
            else:
                rank, suit = part[1:-2].replace("T", "10"), part[-2]
                line.append(rank + self._signs.get(suit, suit), "bold red" if suit in "DH" else "bold")
        return line

    def scene(self, scene: Scene, numbered: bool = True, own: str = "Your hand") -> None:
        facts = [*(scene.facts if numbered else map(unnumbered, scene.facts)), scene.pot and f"Pot {scene.pot}"]
        self.say("\n" * numbered + self._indent + " | ".join(filter(None, facts)), "bold")
        rows = []
        for seat, place in enumerate(scene.seats):
            seen = _groups(place.hand) if seat != self._seat else ""
            notes = [place.badge.lower(), place.note, place.bet and f"bet {place.bet}", seen]
            rows.append((who(seat), f"{place.score:>5}  {', '.join(filter(None, notes))}"))
        piles = [pile for pile in scene.piles if any(pile.cards) or pile.label[-1:].isdigit()]
        rows += [(pile.label or pile.key.capitalize(), cards_text(pile.cards)) for pile in piles]
        if scene.trick and not scene.winning:
            rows.append(("Trick", ", ".join(f"{who(seat)} [{card}]" for seat, card in scene.trick)))
        self.columns(rows if self._seat is None else [*rows, (own, _groups(scene.seats[self._seat].hand))])

    def sheet(self, scene: Scene) -> None:
        self.say()
        self.columns(row for entry in scene.sheet for row in _rows(entry))

    def score(self, scene: Scene) -> None:
        self.sheet(scene)
        self.say(
            "Scores: " + ", ".join(f"{who(seat)} {one.score}" for seat, one in enumerate(scene.seats)) + "\n", "bold"
        )

    def columns(self, rows: Iterable[tuple[str, str]]) -> None:
        drawn = [(self._styled(left), self._styled(right)) for left, right in rows]
        width = max((left.cell_len for left, _ in drawn), default=0)
        for left, right in drawn:
            line = Text.assemble(self._indent, "  ", left, " " * (width - left.cell_len + 2), right)
            line.rstrip()
            self._console.print(line)


def cards_text(cards: Faces) -> str:
    return " ".join(f"[{card}]" for card in cards if card)


def _groups(groups: Sequence[Group]) -> str:
    return "  ".join(cards_text(one.cards) + f" ({one.label})" * bool(one.label) for one in groups if any(one.cards))


def _rows(entry: Entry) -> list[tuple[str, str]]:
    title = entry.title + (f": {_groups(entry.groups)}" if entry.groups else "")
    return [(title, f"{entry.total:>4}"), *((f"    {text}", f"{points:>4}") for text, points in entry.items)]
