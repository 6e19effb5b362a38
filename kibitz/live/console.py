"""A table as text in a terminal, and typed moves."""

import re
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from kibitz.cli.terminal import harmless
from kibitz.live.advice import Advice
from kibitz.live.asking import Ask, Choice
from reports.replayer.scene import Entry, Faces, Group, Scene, who

_MARKS = re.compile(r"(\{\d+\}|\[[A2-9TJQK]?[CDHS]\])")
_SIGNS = dict(zip("CDHS", "♣♦♥♠", strict=True))
_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤,_", "CDHSCDHS  ", "[]\ufe0e\ufe0f")
_CARD = re.compile(r"(10|[A2-9TJQK]) ?([CDHS])")


class Screen:
    def __init__(self, names: Sequence[str], seat: int) -> None:
        self._names, self._seat = names, seat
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

    def scene(self, scene: Scene) -> None:
        self.say("\n" + " | ".join([*scene.facts, f"Pot {scene.pot}"] if scene.pot else scene.facts), "bold")
        rows = []
        for seat, place in enumerate(scene.seats):
            seen = _groups(place.hand) if seat != self._seat else ""
            notes = [place.badge.lower(), place.note, place.bet and f"bet {place.bet}", seen]
            rows.append((who(seat), f"{place.score:>5}  {', '.join(filter(None, notes))}"))
        piles = [pile for pile in scene.piles if any(pile.cards) or pile.label[-1:].isdigit()]
        rows += [(pile.label or pile.key.capitalize(), _cards(pile.cards)) for pile in piles]
        if scene.trick and not scene.winning:
            rows.append(("Trick", ", ".join(f"{who(seat)} [{card}]" for seat, card in scene.trick)))
        self._columns([*rows, ("Your hand", _groups(scene.seats[self._seat].hand))])

    def score(self, scene: Scene) -> None:
        self.say()
        self._columns(row for entry in scene.sheet for row in _rows(entry))
        self.say(
            "Scores: " + ", ".join(f"{who(seat)} {one.score}" for seat, one in enumerate(scene.seats)) + "\n", "bold"
        )

    def advice(self, advice: Advice) -> None:
        self.say(f"Hint: {advice.choice.label}. {' '.join(advice.reasons.lines)}", "green")
        self._columns(advice.reasons.figures)
        if advice.options:
            self.say(f"  {advice.measure}: " + ", ".join(f"{label} {value}" for label, value in advice.options))
        if likely := advice.reasons.likely:
            self.say("  Likely cards: " + ", ".join(f"[{card}] {chance:.0%}" for card, chance in likely))

    def _columns(self, rows: Iterable[tuple[str, str]]) -> None:
        drawn = [(self._styled(left), self._styled(right)) for left, right in rows]
        width = max((left.cell_len for left, _ in drawn), default=0)
        for left, right in drawn:
            line = Text.assemble("  ", left, " " * (width - left.cell_len + 2), right)
            line.rstrip()
            self._console.print(line)


def _cards(cards: Faces) -> str:
    return " ".join(f"[{card}]" for card in cards if card)


def _groups(groups: Sequence[Group]) -> str:
    return "  ".join(_cards(one.cards) + f" ({one.label})" * bool(one.label) for one in groups if any(one.cards))


def _rows(entry: Entry) -> list[tuple[str, str]]:
    title = entry.title + (f": {_groups(entry.groups)}" if entry.groups else "")
    return [(title, f"{entry.total:>4}"), *((f"    {text}", f"{points:>4}") for text, points in entry.items)]


def options(ask: Ask) -> str:
    cards = dict.fromkeys(card for choice in ask.choices for card in choice.cards)
    if cards:
        return _cards(list(cards))
    return ", ".join(choice.move if choice.move.isdigit() else choice.label for choice in ask.choices)


def typed(ask: Ask, text: str) -> Choice | None:
    """The one choice that the text names: by its cards, as `10h`, `TH` or `10♥`, or by its words or their start."""
    text = " ".join(text.upper().translate(_LETTERS).split())
    verbs = "|".join({choice.label.split()[0].upper() for choice in ask.choices})
    rest = re.sub(rf"^({verbs})( AWAY)? ", "", text)
    cards = sorted(rank.replace("10", "T") + suit for rank, suit in _CARD.findall(rest))
    only_cards = cards and not _CARD.sub("", rest).strip()
    exact, begun = [], []
    for choice in ask.choices:
        names = [name.upper().translate(_LETTERS) for name in (choice.move, choice.label)]
        if text in names or (only_cards and cards == sorted(choice.cards or re.findall(r"\[(..)\]", choice.label))):
            exact.append(choice)
        elif text[:1].isalpha() and not choice.cards and any(name.startswith(text) for name in names):
            begun.append(choice)
    found = exact or begun
    return found[0] if len(found) == 1 else None
