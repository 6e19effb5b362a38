"""Questions for a person. Their text is written as a scene's is: `{1}` is a player and `[TS]` a card."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cardtable.rules.cards import CARDS
from reports.replayer.scene import spelt


@dataclass(frozen=True, slots=True)
class Choice:
    """One answer to a question.

    `move` is its text in the bot protocol. It is made by picking its `cards`, its `pile`, or else a button.
    """

    move: str
    label: str
    cards: Sequence[str] = ()
    pile: str = ""


@dataclass(frozen=True, slots=True)
class Ask:
    """A question, with its possible answers."""

    prompt: str
    choices: Sequence[Choice]

    def choice(self, move: object) -> Choice:
        return next(choice for choice in self.choices if choice.move == str(move))


def card_choices(verb: str, cards: Iterable[int]) -> list[Choice]:
    return [Choice(str(CARDS[card]), f"{verb} {spelt(card)}", [str(CARDS[card])]) for card in cards]
