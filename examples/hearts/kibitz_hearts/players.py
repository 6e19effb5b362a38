"""The bundled Hearts players, and the messages by which a user's own bot plays."""

from random import Random

from cardtable.matches.protocol.codec import Codec, Json, bits, by_text
from cardtable.players.roster import Roster
from cardtable.rules.cards import CARDS, Card

from kibitz_hearts.rules import HeartsView, height, penalty


class RandomBot:
    def __init__(self, seed: int, _policy: object) -> None:
        self._random = Random(seed)

    def choose(self, view: HeartsView) -> int:
        return self._random.choice(view.legal)


class Baseline:
    """Sheds its most dangerous cards, leads low, and ducks as high as it can."""

    def __init__(self, _seed: int, _policy: object) -> None:
        pass

    def choose(self, view: HeartsView) -> int:
        cards = sorted((card for card in view.hand if card in view.legal), key=height)
        if view.passing or (view.trick and cards[0].suit != view.trick[0].suit):
            return max(cards, key=lambda card: penalty(card) + height(card))
        best = max((height(card) for card in view.trick if card.suit == view.trick[0].suit), default=0)
        ducking = [card for card in cards if height(card) < best]
        return ducking[-1] if ducking else cards[0]


ROSTER = Roster({"random": RandomBot, "baseline": Baseline})


def _restore(facts: Json, _rules: object, legal: tuple[int, ...]) -> HeartsView:
    trick, played = (tuple(map(Card.named, facts[key])) for key in ("trick", "played"))
    return HeartsView(
        facts["seat"], legal, bits(facts["hand"]), facts["passing"], trick, played, tuple(facts["totals"])
    )


CODEC = Codec(("seat", "hand", "passing", "trick", "played", "totals"), _restore, by_text(CARDS))
