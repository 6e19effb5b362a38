"""A game of gin, move by move."""

from cardtable.games.gin import kernels, melds
from cardtable.games.gin.arrange import arrange, layoff_order
from cardtable.games.gin.events import (
    Call,
    Deal,
    Decline,
    Discard,
    Draw,
    Ending,
    GameEnd,
    Layoff,
    Meld,
    Result,
)
from cardtable.games.gin.kernels import Public, State
from cardtable.games.gin.rules import RULE_SETS, GinRules
from cardtable.games.gin.view import MOVES, Action, GinView
from cardtable.rules.cards import CARDS, NO_CARD, members
from cardtable.rules.kernel_game import KernelTable


def new_state(rules: GinRules) -> State:
    return rules.blank_state(kernels.State)


class GinTable(KernelTable[GinView]):
    """A game of gin in play.

    The table arranges both players' melds and layoffs, each to that player's best advantage.
    """

    rules: GinRules
    state: State
    public: Public
    state_type, rule_sets = kernels.State, RULE_SETS

    def legal_moves(self) -> tuple[int, ...]:
        moves = kernels.legal(self.public, self._hand(self.to_move), self.state["drawn"])
        return tuple(MOVES[move] for move in members(moves))

    def view(self, seat: int) -> GinView:
        public, moving = self.public.copy(), seat == self.to_move
        if public["phase"] == kernels.KNOCKING and not moving:
            public["phase"] = kernels.DISCARDING  # that the mover could knock is the mover's secret
        drawn = CARDS[self.state["drawn"]] if moving and public["phase"] == kernels.DISCARDING else NO_CARD
        return GinView(seat, self.legal_moves() if moving else (), self._hand(seat), public, drawn)

    def _apply(self, move: int) -> None:
        seat, turn = self.to_move, int(self.public["turns"]) + 1
        kernels.apply(self.state, move)
        if move == Action.DECLINE:
            self._emit(Decline, seat=seat, card=CARDS[self.public["pile"][0]])
        elif move in (Action.TAKE, Action.STOCK):
            self._emit(Draw, turn=turn, seat=seat, card=CARDS[self.state["drawn"]], pickup=move == Action.TAKE)
        elif move < len(CARDS):
            deadwood = melds.deadwood(self._hand(seat))
            self._emit(Discard, turn=turn, seat=seat, card=CARDS[move], deadwood=deadwood)
        if self.public["phase"] == kernels.SCORED:
            self._score(seat)

    def _score(self, mover: int) -> None:
        ending = Ending(self.public["ending"])
        winner = None if ending is Ending.VOID else int(self.public["winner"])
        if winner is not None:
            self._show(mover, ending)
        points, undercut = int(self.public["points"]), winner == 1 - mover
        self._emit(Result, ending=ending, winner=winner, points=points, undercut=undercut)
        if self.over:
            champion = kernels.game_winner(self.public)
            self._emit(GameEnd, winner=None if champion == kernels.NOBODY else champion)
        else:
            self._deal()

    def _show(self, caller: int, ending: Ending) -> None:
        defender, laid = 1 - caller, int(self.public["laid_off"])
        self._emit(Call, seat=caller, kind=ending, deadwood=melds.deadwood(self._hand(caller)))
        for seat in (caller, defender):
            for cards in arrange(self._hand(seat) & ~laid, self.rules.longest_run):
                self._emit(Meld, seat=seat, cards=cards)
        for card in layoff_order(laid, self._hand(caller)):
            self._emit(Layoff, seat=defender, card=card)

    def _deal(self) -> None:
        kernels.deal(self.state, self.seed)
        self._begin_hand(
            Deal,
            starter=self.to_move,
            upcard=CARDS[self.public["pile"][0]],
            knock_limit=int(self.public["knock_limit"]),
        )
        self._emit_seats()
