"""Cribbage for people."""

from cardtable.games.cribbage import scoring
from cardtable.games.cribbage.players.discarding import keeping
from cardtable.games.cribbage.players.strategy import CribbageStrategy
from cardtable.games.cribbage.view import CribbageView, Pair
from cardtable.rules.cards import bits_of
from kibitz.games.cribbage.mirror import CribbageMirror
from kibitz.live.asking import Ask, Choice, card_choices
from kibitz.live.table_ui import Reasons, TableUI
from reports.replayer.scene import spelt, who


class CribbageUI(TableUI[CribbageView]):
    mirror = CribbageMirror
    seats = range(2, 3)
    short_game = "target=61"

    def ask(self, view: CribbageView) -> Ask:
        if not view.discarding:
            return Ask(f"Play a card on {view.count}" if view.count else "Your lead", card_choices("Play", view.legal))
        pairs = [Pair(move) for move in view.legal]
        choices = [Choice(str(pair), f"Lay away {spelt(*pair.cards)}", str(pair).split()) for pair in pairs]
        return Ask(f"Pick two cards for {_whose(view)} crib", choices)

    def reasons(self, view: CribbageView, move: int, strategy: CribbageStrategy) -> Reasons:
        if view.discarding:
            laid, table = Pair(move).cards, strategy.policy.record()["crib"]
            worth = keeping(view.held, bits_of(laid), view.seat == view.dealer, table)
            kept = spelt(*(card for card in view.hand if card not in laid))
            crib = worth.own_crib + worth.their_crib
            return Reasons(
                [
                    f"You keep {kept}: {worth.bare_hand:.0f} points now, {worth.expected_hand:.1f} on average.",
                    f"With {spelt(*laid)} in it, {_whose(view)} crib averages {crib:.1f}.",
                ]
            )
        count = view.count + scoring.pips(move % 13)
        points = scoring.peg_points(scoring.extended(int(view.public["line"]), move % 13), count)
        lines = [f"It makes the count {count}" + (f" and pegs {points}." if points else ".")]
        if count + 10 in (15, scoring.LIMIT):
            lines.append(f"A ten or a court would then make {count + 10}.")
        return Reasons(lines)


def _whose(view: CribbageView) -> str:
    return "your" if view.seat == view.dealer else f"{who(view.dealer)}'s"


TABLE_UI = CribbageUI()
