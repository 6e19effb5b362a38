"""Oh Hell for people."""

from cardtable.games.ohhell import kernels
from cardtable.games.ohhell.players.strategy import OhHellStrategy
from cardtable.games.ohhell.players.tricks import expected_tricks
from cardtable.games.ohhell.rules import MOST_PLAYERS
from cardtable.games.ohhell.view import OhHellView
from cardtable.runtime.wording import counted
from kibitz.games.ohhell.mirror import OhHellMirror
from kibitz.live.asking import Ask, Choice, card_choices
from kibitz.live.table_ui import Reasons, TableUI
from reports.replayer.scene import spelt


class OhHellUI(TableUI[OhHellView]):
    mirror = OhHellMirror
    seats = range(2, MOST_PLAYERS + 1)
    short_game = "sizes=3-4-5-4-3"
    measure, measure_format = "Points expected from this hand", ".1f"

    def ask(self, view: OhHellView) -> Ask:
        if view.bidding:
            barred = [bid for bid in range(view.size + 1) if bid not in view.legal]
            hook = f" Not {barred[0]}, which would make the bids add up." if barred else ""
            return Ask(f"How many tricks will you take?{hook}", [Choice(str(bid), f"Bid {bid}") for bid in view.legal])
        if not view.trick:
            return Ask("Your lead", card_choices("Lead", view.legal))
        led = view.trick[0][1].suit
        following = any(card.suit == led for card in view.hand)
        return Ask(f"Follow with a [{led}]" if following else "Play any card", card_choices("Play", view.legal))

    def reasons(self, view: OhHellView, move: int, strategy: OhHellStrategy) -> Reasons:
        if view.bidding:
            tricks = expected_tricks(strategy.models.tricks.record(), view.held, view.public["trump"], view.players)
            lines = [f"Cards like yours take about {tricks:.1f} of the {counted(view.size, 'trick')}."]
            if bids := [bid for bid in view.bids if bid is not None]:
                lines.append(f"Those before you have bid {sum(bids)} in all.")
            return Reasons(lines)
        need = (view.bids[view.seat] or 0) - view.taken[view.seat]
        if need > len(view.hand) or need < 0:
            lines = ["Your bid can no longer be made."]
        elif need:
            lines = [f"You need {counted(need, 'more trick')} from the {len(view.hand)} left."]
        else:
            lines = ["You have your bid, and must lose the rest."]
        if view.trick:
            best = int(view.public["best"])
            beats = kernels.beats(int(move), best, view.public["trump"])
            lines.append(f"{spelt(move)} {'beats' if beats else 'loses to'} {spelt(best)}, the best card so far.")
        return Reasons(lines)


TABLE_UI = OhHellUI()
