"""A hand of fixed-limit hold'em, move by move."""

from decimal import Decimal

from cardtable.games.holdem import betting, kernels
from cardtable.games.holdem.betting import Public
from cardtable.games.holdem.events import (
    Act,
    Action,
    Board,
    Deal,
    Forced,
    Limit,
    Post,
    Pot,
    Result,
    Show,
    Stack,
    Street,
)
from cardtable.games.holdem.kernels import State
from cardtable.games.holdem.rules import RULE_SETS, HoldemRules
from cardtable.games.holdem.view import HoldemView, Move, price_of
from cardtable.rules.cards import CARDS, cards_of, members
from cardtable.rules.kernel_game import KernelTable

_MOVES = tuple(tuple(map(Move, members(moves))) for moves in range(8))


def new_state(rules: HoldemRules) -> State:
    return rules.blank_state(kernels.State)


class HoldemTable(KernelTable[HoldemView]):
    rules: HoldemRules
    state: State
    public: Public
    state_type, rule_sets = kernels.State, RULE_SETS

    def legal_moves(self) -> tuple[Move, ...]:
        return _MOVES[kernels.legal(self.public)]

    def view(self, seat: int) -> HoldemView:
        legal = self.legal_moves() if seat == self.to_move else ()
        return HoldemView(seat, legal, self._hand(seat), self.public.copy())

    def _apply(self, move: int) -> None:
        public, seat = self.public, self.to_move
        added, owed, turned = price_of(public, move), betting.to_call(public, seat), int(public["board"]).bit_count()
        kinds = (Act.FOLD, Act.CALL if owed else Act.CHECK, Act.RAISE if public["to_match"] else Act.BET)
        self._emit(
            Action,
            street=Street(public["street"]),
            seat=seat,
            kind=kinds[move],
            amount=Decimal(added),
            total=Decimal(int(public["bets"][seat]) + added),
            to_call=Decimal(owed),
            pot=Decimal(betting.pot(public)),
            all_in=added == int(public["stacks"][seat]),
        )
        kernels.apply(self.state, move)
        for street in (Street.FLOP, Street.TURN, Street.RIVER):
            first, last = kernels.BOARD_SIZES[street - 1 : street + 1]
            if turned < last <= int(public["board"]).bit_count():
                self._emit(Board, street=street, cards=tuple(CARDS[card] for card in public["cards"][first:last]))
        if self.over:
            self._settle()

    def _settle(self) -> None:
        public = self.public
        for seat, hand in enumerate(public["shown"].tolist()):
            if hand:
                self._emit(Show, seat=seat, cards=cards_of(hand))
        for seat, net in enumerate(self.totals):
            kept, returned = int(public["paid"][seat]), int(public["returned"]) if seat == public["returned_to"] else 0
            self._emit(
                Result,
                seat=seat,
                paid=Decimal(kept + returned),
                returned=Decimal(returned),
                won=Decimal(net + kept),
                net=Decimal(net),
                showdown=bool(public["shown"][seat]),
            )
        self._emit(Pot, total=Decimal(betting.pot(public)))

    def _deal(self) -> None:
        rules, button = self.rules, kernels.button_for(self.game_id, len(self.players))
        kernels.deal(self.state, self.seed, button)
        self._begin_hand(
            Deal,
            limit=Limit.FIXED_LIMIT,
            players=rules.players,
            button=button,
            small_blind=Decimal(rules.small_blind),
            big_blind=Decimal(rules.big_blind),
            small_bet=Decimal(rules.small_bet),
            big_bet=Decimal(rules.big_bet),
        )
        self._emit_seats(Stack, stack=Decimal(rules.stack) if rules.stack else None)
        small, big = kernels.blind_seats(button, rules.players)
        antes = [(seat, Forced.ANTE, rules.ante) for seat in range(rules.players)]
        blinds = [(small, Forced.SMALL_BLIND, rules.small_blind), (big, Forced.BIG_BLIND, rules.big_blind)]
        for seat, kind, amount in antes + blinds:
            if amount:
                self._emit(Post, seat=seat, kind=kind, amount=Decimal(amount))
