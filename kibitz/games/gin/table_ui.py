"""Gin for people."""

from cardtable.games.gin import kernels, melds
from cardtable.games.gin.players.inference import hand_chances, pickup_chance
from cardtable.games.gin.players.strategy import GinStrategy
from cardtable.games.gin.view import Action, GinView
from cardtable.rules.cards import CARD_NAMES, members
from cardtable.rules.game import Table
from kibitz.games.gin.mirror import GinMirror
from kibitz.live.asking import Ask, Choice, card_choices
from kibitz.live.table_ui import Reasons, TableUI
from reports.replayer.scene import spelt, who

_LIKELY_SHOWN = 10


class GinUI(TableUI[GinView]):
    mirror = GinMirror
    seats = range(2, 3)
    short_game = "target=50"

    def ask(self, view: GinView) -> Ask:
        if Action.KNOCK in view.legal:
            call = f"Knock with {view.deadwood}" if view.deadwood else "Go gin"
            return Ask("Will you end the hand?", [Choice("knock", call), Choice("play_on", "Play on")])
        if view.public["phase"] == kernels.DISCARDING:
            return Ask("Discard a card", card_choices("Discard", view.legal))
        choices: dict[int, Choice] = {
            Action.TAKE: Choice("take", f"Take {spelt(view.pile[-1])}", pile="pile"),
            Action.STOCK: Choice("stock", "Draw a new card", pile="stock"),
            Action.DECLINE: Choice("decline", "Pass"),
        }
        prompt = "Do you want the first upcard?" if Action.DECLINE in view.legal else "Your draw"
        return Ask(prompt, [choices[move] for move in view.legal])

    def reasons(self, view: GinView, move: int, strategy: GinStrategy) -> Reasons:
        models, them = strategy.models.record(), who(1 - view.seat)
        chances = hand_chances(view.public, view.held, models["hand"])
        if Action.KNOCK in view.legal:
            lines = [f"Your deadwood is {view.deadwood}, with {view.stock_left} cards left in the stock."]
        elif view.public["phase"] == kernels.DISCARDING:
            taken = pickup_chance(view.public, chances, int(move), models["pickup"])
            lines = [
                f"That leaves you {melds.deadwood(view.held & ~(1 << move))} deadwood.",
                f"The chance that {them} takes {spelt(move)} is about {taken:.0%}.",
            ]
        else:
            upcard = int(view.pile[-1])
            best = min(melds.deadwood(view.held & ~(1 << card) | 1 << upcard) for card in members(view.held))
            fits = "fits a meld" if melds.in_some_meld(view.held, upcard) else "makes no meld"
            lines = [f"{spelt(upcard)} {fits}. With it your deadwood would go from {view.deadwood} to {best}."]
        likeliest = sorted(range(len(chances)), key=lambda card: -chances[card])[:_LIKELY_SHOWN]
        return Reasons(lines, likely=[(CARD_NAMES[card], float(chances[card])) for card in likeliest])

    def is_secret_question(self, table: Table) -> bool:
        """Whether the mover is being asked to knock, which only a player with little deadwood is."""
        return Action.KNOCK in table.legal_moves()


TABLE_UI = GinUI()
