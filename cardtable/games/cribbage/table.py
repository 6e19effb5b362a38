"""A game of cribbage, move by move."""

from functools import cache, cached_property
from itertools import combinations, starmap

from cardtable.games.cribbage import items, kernels
from cardtable.games.cribbage.events import Cut, Deal, Discard, GameEnd, Play, Reason, Result, Score, Show, Stage
from cardtable.games.cribbage.kernels import Public, State
from cardtable.games.cribbage.rules import RULE_SETS, CribbageRules
from cardtable.games.cribbage.view import CribbageView, Pair
from cardtable.rules.cards import CARDS, cards_of
from cardtable.rules.kernel_game import KernelTable
from cardtable.runtime.records import Ints

_pair = cache(Pair.of)


def new_state(rules: CribbageRules) -> State:
    return rules.blank_state(kernels.State)


class CribbageTable(KernelTable[CribbageView]):
    """A game of cribbage in play. The table says go and counts every point, so there is no muggins."""

    rules: CribbageRules
    state: State
    public: Public
    state_type, rule_sets = kernels.State, RULE_SETS

    @cached_property
    def _items(self) -> Ints:
        return items.blank_items()

    def legal_moves(self) -> tuple[int, ...]:
        hand, phase = self.state["hands"][self.to_move], self.public["phase"]
        if phase == kernels.DISCARDING:
            return tuple(starmap(_pair, combinations(cards_of(hand), 2)))
        return cards_of(kernels.playable(hand, self.public["count"])) if phase == kernels.PEGGING else ()

    def view(self, seat: int) -> CribbageView:
        legal = self.legal_moves() if seat == self.to_move else ()
        public = self.public.copy()
        return CribbageView(seat, legal, self._hand(seat), public, int(self.state["laid"][seat]))

    def _apply(self, move: int) -> None:
        public, seat, discarding = self.public, self.to_move, self.public["phase"] == kernels.DISCARDING
        kernels.apply(self.state, move)
        if discarding:
            self._emit(Discard, seat=seat, cards=Pair(move).cards)
            if seat == public["dealer"]:
                self._emit(Cut, card=CARDS[self.state["cut"]])
                self._itemise(seat, Stage.CUT, self._rows(items.cut_items(self.state["cut"], self._items)))
        else:
            rows, count = self._rows(items.play_items(public, self._items)), public["counts"][0, public["moves"] - 1]
            self._emit(Play, seat=seat, card=CARDS[move], count=int(count), points=sum(row[1] for row in rows))
            self._itemise(seat, Stage.PEGGING, rows)
        if public["phase"] == kernels.SCORED:
            self._score()

    def _rows(self, filled: int) -> list[list[int]]:
        return self._items[:filled].tolist()  # type: ignore[no-any-return]

    def _itemise(self, seat: int, stage: Stage, rows: list[list[int]]) -> None:
        for reason, points, cards in rows:
            self._emit(Score, seat=seat, stage=stage, reason=Reason(reason), points=points, cards=cards_of(cards))

    def _score(self) -> None:
        for show, cards in enumerate(self.public["shown"][0, : self.public["shows"]].tolist()):
            seat, crib = kernels.shown_by(self.public["dealer"], show), show == kernels.SHOWS - 1
            rows = self._rows(items.show_items(cards, self.state["cut"], crib, self._items))
            stage = Stage.CRIB if crib else Stage.HAND
            self._emit(Show, seat=seat, stage=stage, cards=cards_of(cards), points=sum(row[1] for row in rows))
            self._itemise(seat, stage, rows)
        totals = self.totals
        for seat, before in enumerate(self._totals_before):
            self._emit(Result, seat=seat, points=totals[seat] - before, logged=totals[seat] - before)
        if max(totals) >= self.rules.target:
            self._emit(GameEnd, winner=totals.index(max(totals)))
        if not self.over:
            self._deal()

    def _deal(self) -> None:
        kernels.deal(self.state, self.seed)
        self._totals_before, dealer = self.totals, int(self.public["dealer"])
        self._begin_hand(Deal, dealer=dealer, totals=self.totals)
        self._emit_seats()
