"""Gin in pictures."""

from cardtable.games.gin import GAME
from cardtable.games.gin.arrange import arrange
from cardtable.games.gin.events import Call, Deal, Decline, Discard, Draw, Ending, GameEnd, Layoff, Meld, Result
from cardtable.games.gin.kernels import STOCK_SIZE
from cardtable.rules.cards import Card, bits_of
from cardtable.rules.events import Event
from reports.replayer.builder import SceneBuilder, by_rank
from reports.replayer.scene import Entry, Group, Pile, Place, Scene, faces, spelt, who

_CALLS = {Ending.KNOCK: "knocks", Ending.GIN: "goes gin", Ending.DROP: "shows, as the stock has run out"}
_PILE_SHOWN = 3


class GinScenes(SceneBuilder):
    frame_events = (Decline, Draw, Discard, Call)

    def dealt(self) -> int:
        return 10

    def see(self, event: Event) -> str | None:
        match event:
            case Deal():
                self._deal, self._rules = event, GAME.rules(event.rules)
                self._pile, self._stock = [event.upcard], STOCK_SIZE
                self._pickups, self._laid_off = set[Card](), list[Card]()
                self._melds: tuple[list[tuple[Card, ...]], ...] = ([], [])
                self._fresh: Card | None = None
                self._caller: int | None = None
                return f"Hand {self.number}: the upcard is {spelt(event.upcard)}"
            case Decline(seat=seat):
                return f"{who(seat)} passes {spelt(event.card)}"
            case Draw():
                return self._draw(event)
            case Discard(seat=seat, card=card):
                self.give_up(seat, card)
                self._pile.append(card)
                self._fresh = None
                return f"{who(seat)} discards {spelt(card)}"
            case Call(seat=seat):
                self._caller, self.shown = seat, {0, 1}
                return f"{who(seat)} {_CALLS[event.kind]}" + (f" with {event.deadwood}" if event.deadwood else "")
            case Meld(seat=seat):
                self._melds[seat].append(event.cards)
            case Layoff(seat=seat):
                self._laid_off.append(event.card)
                return f"{who(seat)} lays off {spelt(event.card)}"
            case Result():
                return self._score(event)
            case GameEnd():
                return f"{who(event.winner)} wins the game"
        return None

    def _draw(self, draw: Draw) -> str:
        seat, card = draw.seat, draw.card
        seen = draw.pickup or seat in self.visible
        self.hands[seat].append(card if draw.pickup or None not in self.hands[seat] else None)
        self._fresh = card if seen else None
        if draw.pickup:
            self._pickups.add(self._pile.pop())
            return f"{who(seat)} takes {spelt(card)}"
        self._stock -= 1
        return f"{who(seat)} draws {spelt(card) + ' ' if seen else ''}from the stock"

    def _score(self, result: Result) -> str:
        self.ended, winner = True, result.winner
        if winner is None or self._caller is None:
            cause = "the stock ran down to its last cards" if self._stock <= 2 else "the limit of turns was reached"
            why = "The hand is forfeited" if result.ending is Ending.FORFEIT else f"A void hand: {cause} with no knock"
            self.sheet.append(Entry(why, "0"))
            return f"{why}. Nobody scores"
        self.totals[winner] += result.points
        deadwood = [_value(self._loose(seat)) for seat in self.seats]
        for seat in (self._caller, 1 - self._caller):
            self.sheet.append(Entry(f"{who(seat)}'s deadwood", str(deadwood[seat]), groups=self._groups(seat)))
        difference = deadwood[1 - winner] - deadwood[winner]
        items = [(f"Deadwood, {deadwood[1 - winner]} less {deadwood[winner]}", str(difference))]
        if rest := result.points - difference:
            bonus = "Undercut bonus" if result.undercut else "As logged" if deadwood[winner] else "Gin bonus"
            items.append((bonus, str(rest)))
        self.sheet.append(Entry(f"{who(winner)} scores", f"+{result.points}", items))
        return f"{who(winner)} {'undercuts and ' * result.undercut}scores {result.points}"

    def _laid_out(self, seat: int) -> list[tuple[Card, ...]]:
        hand = [card for card in self.open_cards(seat) if card not in self._laid_off]
        return self._melds[seat] or arrange(bits_of(hand), self._rules.longest_run)

    def _loose(self, seat: int) -> list[Card]:
        used = {card for meld in self._laid_out(seat) for card in meld} | set(self._laid_off)
        return sorted((card for card in self.open_cards(seat) if card not in used), key=by_rank)

    def _groups(self, seat: int) -> list[Group]:
        hand = self.hands[seat]
        if len(self.open_cards(seat)) < len(hand):
            known = sorted((card for card in self._pickups if card in hand), key=by_rank)
            return [Group([None] * (len(hand) - len(known))), Group(faces(known), "picked up")]
        melds = [Group(faces(meld), "set" if meld[0].rank == meld[1].rank else "run") for meld in self._laid_out(seat)]
        laid_off = Group(faces(card for card in self._laid_off if card in hand), "laid off")
        loose = self._loose(seat)
        return [*melds, laid_off, Group(faces(loose), f"deadwood {_value(loose)}")]

    def scene(self) -> Scene:
        dealer = 1 - self._deal.starter
        return Scene(
            [f"Hand {self.number}", f"Knock limit {self._deal.knock_limit}", f"Game to {self._rules.target}"],
            [
                Place(self.names[seat], str(self.totals[seat]), self._groups(seat), badge="Dealer" * (seat == dealer))
                for seat in self.seats
            ],
            [
                Pile("stock", f"Stock {self._stock}", [None] * min(self._stock, _PILE_SHOWN)),
                Pile("pile", "Discards", faces(self._pile[-_PILE_SHOWN:])),
            ],
            list(self.sheet),
            self.actor,
            fresh=faces([self._fresh])[0],
        )


def _value(cards: list[Card]) -> int:
    return sum(min(card % 13 + 1, 10) for card in cards)


SCENE_BUILDER = GinScenes
