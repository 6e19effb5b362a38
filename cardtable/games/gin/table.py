"""A game of gin, move by move."""

from collections.abc import Mapping, Sequence

from cardtable.games.gin import kernels, melds
from cardtable.games.gin.arrange import (
    Melder,
    Showdown,
    arrange,
    best_layoffs,
    lay_off,
    lay_off_all,
    melded,
)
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
from cardtable.rules.cards import CARDS, NO_CARD, bits_of, members
from cardtable.rules.kernel_game import KernelTable


def new_state(rules: GinRules) -> State:
    return rules.blank_state(kernels.State)


class GinTable(KernelTable[GinView]):
    """A game of gin in play.

    The table arranges both players' melds and layoffs, each to that player's best advantage. A seat that is among the
    `melders` chooses its own melds after a knock, and what it leaves is laid off as it fits.
    """

    rules: GinRules
    state: State
    public: Public
    state_type, rule_sets = kernels.State, RULE_SETS

    def __init__(self, rules: GinRules, players: Sequence[str], seed: int, game_id: int = 0) -> None:
        super().__init__(rules, players, seed, game_id)
        self.melders: dict[int, Melder] = {}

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
        for penalty in self.penalties:
            self.melders.pop(penalty.seat, None)
        showdown = self._showdown(seat, self.melders) if move == Action.KNOCK else None
        if showdown:
            callers, defenders = showdown.deadwood(seat), showdown.deadwood(1 - seat)
            self.public["laid_off"] = bits_of(card for card, _ in showdown.layoffs)
            kernels.score_call(self.public, kernels.BY_KNOCK if callers else kernels.BY_GIN, callers, defenders)
        else:
            kernels.apply(self.state, move)
        if move == Action.DECLINE:
            self._emit(Decline, seat=seat, card=CARDS[self.public["pile"][0]])
        elif move in (Action.TAKE, Action.STOCK):
            self._emit(Draw, turn=turn, seat=seat, card=CARDS[self.state["drawn"]], pickup=move == Action.TAKE)
        elif move < len(CARDS):
            deadwood = melds.deadwood(self._hand(seat))
            self._emit(Discard, turn=turn, seat=seat, card=CARDS[move], deadwood=deadwood)
        if self.public["phase"] == kernels.SCORED:
            self._score(seat, showdown)

    def _score(self, mover: int, showdown: Showdown | None) -> None:
        ending = Ending(self.public["ending"])
        winner = None if ending is Ending.VOID else int(self.public["winner"])
        if winner is not None:
            self._show(showdown or self._showdown(mover, {}), ending)
        points, undercut = int(self.public["points"]), winner == 1 - mover
        self._emit(Result, ending=ending, winner=winner, points=points, undercut=undercut)
        if self.over:
            champion = kernels.game_winner(self.public)
            self._emit(GameEnd, winner=None if champion == kernels.NOBODY else champion)
        else:
            self._deal()

    def _showdown(self, caller: int, melders: Mapping[int, Melder]) -> Showdown:
        defender, longest = 1 - caller, self.rules.longest_run
        own, other = self._hand(caller), self._hand(defender)
        knockers = melders[caller].melds(own, None) if caller in melders else arrange(own, longest)
        open_melds = knockers if self.rules.layoffs and own != melded(knockers) else []
        if defender in melders:
            defenders = melders[defender].melds(other, knockers)
            layoffs = lay_off(other & ~melded(defenders), open_melds)
        else:
            laid = best_layoffs(other, open_melds)
            defenders, layoffs = arrange(other & ~laid, longest), lay_off_all(laid, open_melds)
        by_seat = [knockers, defenders] if caller == 0 else [defenders, knockers]
        showdown = Showdown(caller, [self._hand(0), self._hand(1)], by_seat, layoffs)
        for melder in melders.values():
            melder.see(showdown)
        return showdown

    def _show(self, showdown: Showdown, ending: Ending) -> None:
        caller = showdown.caller
        self._emit(Call, seat=caller, kind=ending, deadwood=showdown.deadwood(caller))
        for seat in (caller, 1 - caller):
            for cards in showdown.melds[seat]:
                self._emit(Meld, seat=seat, cards=tuple(sorted(cards)))
        for card, _ in showdown.layoffs:
            self._emit(Layoff, seat=1 - caller, card=card)

    def _deal(self) -> None:
        kernels.deal(self.state, self.seed)
        self._begin_hand(
            Deal,
            starter=self.to_move,
            upcard=CARDS[self.public["pile"][0]],
            knock_limit=int(self.public["knock_limit"]),
        )
        self._emit_seats()
