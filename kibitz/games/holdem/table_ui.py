"""Hold'em for people."""

from collections.abc import Sequence
from dataclasses import replace

from cardtable.games.holdem import ranking
from cardtable.games.holdem.events import Show, Stack
from cardtable.games.holdem.players.assessment import assess
from cardtable.games.holdem.players.strategy import HoldemStrategy
from cardtable.games.holdem.rules import MOST_PLAYERS, HoldemRules
from cardtable.games.holdem.view import HoldemView, Move
from cardtable.rules.cards import bits_of
from cardtable.rules.events import Event
from kibitz.games.holdem.mirror import HoldemMirror, labels
from kibitz.live.asking import Ask, Choice
from kibitz.live.table_ui import Reasons, TableUI


class HoldemUI(TableUI[HoldemView]):
    mirror = HoldemMirror
    seats = range(2, MOST_PLAYERS + 1)
    games = 20
    measure, measure_format = "Big blinds expected from here on", "+.2f"

    def ask(self, view: HoldemView) -> Ask:
        prompt = f"{view.to_call:,} to call" if view.to_call else "Your move"
        return Ask(prompt, [Choice(str(move), label) for move, label in labels(view).items()])

    def reasons(self, view: HoldemView, move: int, strategy: HoldemStrategy) -> Reasons:
        seen = assess(view, strategy.model_copy(update={"policy": strategy.informed_policy()}))
        made = ranking.describe(ranking.strength(view.held | bits_of(view.board)))
        lines = [f"You have {made}, and about a {seen.win_chance:.0%} chance of winning a showdown."]
        if view.to_call:
            lines.append(f"A call of {view.to_call:,} into {view.pot:,} pays from {seen.pot_odds:.0%} up.")
        if move == Move.RAISE:
            lines.append(f"The chance that everyone folds to it is about {seen.fold_chance:.0%}.")
        if seen.triple[move] < max(seen.triple):
            lines.append("The triple is a rule of thumb's mix of moves. Playing the hand out favours this one.")
        figures = [
            ("Hand strength", f"{seen.strength:.0%}"),
            ("Potential, up / down", f"{seen.positive_potential:.0%} / {seen.negative_potential:.0%}"),
            ("Pot odds", f"{seen.pot_odds:.0%}"),
            ("Triple: fold/call/raise", "/".join(f"{chance:.0%}" for chance in seen.triple)),
        ]
        return Reasons(lines, figures)

    def rivals(self, view: HoldemView, players: int) -> Sequence[int]:
        raised = {turn.seat: place for place, turn in enumerate(view.turns, 1) if turn.move is Move.RAISE}
        return sorted((seat for seat in view.live if seat != view.seat), key=lambda seat: -raised.get(seat, 0))

    def opening(self, rules: HoldemRules, games: int) -> Sequence[int]:
        """Stacks that nobody can lose the whole of, since the rules let every seat call any bet."""
        dearest = rules.ante + rules.big_blind + 2 * rules.bets * (rules.small_bet + rules.big_bet)
        return [-(-games * dearest // 100) * 100] * rules.players

    def as_seen(self, events: Sequence[Event], seat: int | None) -> Sequence[Event]:
        """The events without other seats' cards, unless they were shown down."""
        shown = {(event.hand_id, event.seat): event.cards for event in events if isinstance(event, Show)}
        return [
            replace(event, cards=shown.get((event.hand_id, event.seat)), seen_dealt=False)
            if isinstance(event, Stack) and event.seat != seat
            else event
            for event in events
        ]


TABLE_UI = HoldemUI()
