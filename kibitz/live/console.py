"""Advice in a terminal, and typed moves."""

import re

from kibitz.cli.screen import Screen, cards_text
from kibitz.live.advice import Advice
from kibitz.live.asking import Ask, Choice

_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤,_", "CDHSCDHS  ", "[]\ufe0e\ufe0f")
_CARD = re.compile(r"(10|[A2-9TJQK]) ?([CDHS])")


def show_advice(screen: Screen, advice: Advice) -> None:
    screen.say(f"Hint: {advice.choice.label}. {' '.join(advice.reasons.lines)}", "green")
    screen.columns(advice.reasons.figures)
    if advice.options:
        screen.say(f"  {advice.measure}: " + ", ".join(f"{label} {value}" for label, value in advice.options))
    if likely := advice.reasons.likely:
        screen.say("  Likely cards: " + ", ".join(f"[{card}] {chance:.0%}" for card, chance in likely))


def options(ask: Ask) -> str:
    cards = dict.fromkeys(card for choice in ask.choices for card in choice.cards)
    if cards:
        return cards_text(list(cards))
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
