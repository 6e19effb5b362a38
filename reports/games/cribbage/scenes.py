"""Cribbage in pictures."""

from dataclasses import replace

from cardtable.games.cribbage import GAME, events
from cardtable.games.cribbage.events import Cut, Deal, Discard, GameEnd, Play, Reason, Result, Score, Show
from cardtable.rules.cards import Card
from cardtable.rules.events import Event
from reports.replayer.builder import SceneBuilder, by_rank
from reports.replayer.scene import Entry, Group, Pegs, Pile, Place, Scene, faces, spelt, who

_ITEMS = {
    Reason.HEELS: "his heels",
    Reason.FIFTEEN: "fifteen",
    Reason.THIRTY_ONE: "thirty-one",
    Reason.GO: "go",
    Reason.FLUSH: "flush",
    Reason.NOBS: "his nobs",
}
_ALIKE = {2: "pair", 6: "three of a kind", 12: "four of a kind"}


class CribbageScenes(SceneBuilder):
    frame_events = (Discard, Cut, Play, Show)

    def dealt(self) -> int:
        return 6

    def see(self, event: Event) -> str | None:
        match event:
            case Deal():
                self._dealer, self._target = event.dealer, GAME.rules(event.rules).target
                self._front, self._back = list(event.totals), list(event.totals)
                self._crib, self._line = list[Card | None](), list[Card]()
                self._starter: Card | None = None
                self._count = 0
                self._pegged: tuple[list[tuple[str, str]], ...] = ([], [])
                return f"Hand {self.number}: {who(event.dealer)} deals and has the crib"
            case Discard(seat=seat, cards=cards):
                for card in cards:
                    self.give_up(seat, card)
                self._crib += [None] * len(cards)
                return f"{who(seat)} lays away {spelt(*cards) if seat in self.visible else 'two cards'}"
            case Cut():
                self._starter, self._moved = event.card, False
                return f"The starter is {spelt(event.card)}"
            case Play(seat=seat, card=card):
                self.give_up(seat, card)
                self._line = [card] if event.count == min(card % 13 + 1, 10) else [*self._line, card]
                self._count, self._moved = event.count, False
                return f"{who(seat)} plays {spelt(card)}: {event.count}"
            case Show():
                return self._show(event)
            case Score():
                return self._score(event)
            case Result(seat=seat):
                self.ended = True
                if items := self._pegged[seat]:
                    total = sum(int(points) for _, points in items)
                    self.sheet.append(Entry(f"{who(seat)} pegged", f"+{total}", items))
            case GameEnd():
                return f"{who(event.winner)} wins the game"
        return None

    def _show(self, show: Show) -> str:
        cards = sorted(show.cards, key=by_rank)
        self._line, self._moved = [], False
        if show.stage is events.Stage.CRIB:
            self._crib = [*cards]
        else:
            self.hands[show.seat] = [*cards]
            self.shown.add(show.seat)
        title, groups = f"{who(show.seat)}'s {show.stage}", [Group(faces(cards)), Group(faces([self._starter]))]
        self.sheet.append(Entry(title, f"+{show.points}", groups=groups))
        return f"{title}, {spelt(*cards)}, scores {show.points}"

    def _score(self, score: Score) -> str | None:
        seat = score.seat
        if not self._moved:
            self._back[seat], self._moved = self._front[seat], True
        self._front[seat] += score.points
        name = _ITEMS.get(score.reason) or (_ALIKE[score.points] if score.reason is Reason.PAIR else "run")
        item = f"{name.capitalize()} {spelt(*sorted(score.cards, key=by_rank))}", str(score.points)
        if score.stage in (events.Stage.HAND, events.Stage.CRIB):
            self.sheet[-1] = replace(self.sheet[-1], items=[*self.sheet[-1].items, item])
            return None
        self._pegged[seat].append(item)
        return f"{who(seat)} pegs {score.points} for {'a ' * (name in ('pair', 'run'))}{name}"

    def scene(self) -> Scene:
        piles = [Pile("starter", "Starter", faces([self._starter]))]
        if not self.shown:
            piles.append(Pile("count", f"Count {self._count}", faces(self._line)))
        piles.append(Pile("crib", "Crib", faces(self._crib)))
        places = [
            Place(
                self.names[seat],
                str(self._front[seat]),
                [Group(self.holding(seat, by_rank))],
                *(("has the crib", "Dealer") if seat == self._dealer else ("", "")),
            )
            for seat in self.seats
        ]
        pegs = Pegs(self._target, list(self._front), list(self._back))
        facts = [f"Hand {self.number}", f"Game to {self._target}"]
        return Scene(facts, places, piles, list(self.sheet), self.actor, pegs=pegs)


SCENE_BUILDER = CribbageScenes
