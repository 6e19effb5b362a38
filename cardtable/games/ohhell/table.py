"""A game of Oh Hell, move by move."""

from cardtable.games.ohhell import kernels
from cardtable.games.ohhell.events import Bid, Deal, Play, Score, Trick
from cardtable.games.ohhell.kernels import Public, State
from cardtable.games.ohhell.rules import RULE_SETS, OhHellRules
from cardtable.games.ohhell.view import OhHellView
from cardtable.rules.cards import CARDS, Suit, cards_of, members
from cardtable.rules.kernel_game import KernelTable


def new_state(rules: OhHellRules) -> State:
    return rules.blank_state(kernels.State)


class OhHellTable(KernelTable[OhHellView]):
    rules: OhHellRules
    state: State
    public: Public
    state_type, rule_sets = kernels.State, RULE_SETS

    def legal_moves(self) -> tuple[int, ...]:
        moves = kernels.legal(self.public, self.state["hands"][self.to_move])
        return members(moves) if self.public["phase"] == kernels.BIDDING else cards_of(moves)

    def view(self, seat: int) -> OhHellView:
        legal = self.legal_moves() if seat == self.to_move else ()
        return OhHellView(seat, legal, self._hand(seat), self.public.copy())

    def _apply(self, move: int) -> None:
        public, seat, players = self.public, self.to_move, len(self.players)
        bidding = public["phase"] == kernels.BIDDING
        trick, position = divmod(int(public["moves"]), players)
        kernels.apply(self.state, move)
        if bidding:
            self._emit(Bid, seat=seat, bid=move)
            return
        self._emit(Play, trick=trick + 1, seat=seat, card=CARDS[move], position=position)
        if position == players - 1:
            led, winner = Suit(public["led"]), int(public["winner"])
            self._emit(Trick, trick=trick + 1, leader=(seat + 1) % players, led=led, winner=winner)
        if public["phase"] == kernels.SCORED:
            self._score()

    def _score(self) -> None:
        for seat in range(len(self.players)):
            bid, tricks = int(self.public["bids"][seat]), int(self.public["taken"][seat])
            points = kernels.points(self.public["rules"], bid, tricks)
            self._emit(Score, seat=seat, tricks=tricks, points=points, exact=bid == tricks)
        if not self.over:
            self._deal()

    def _deal(self) -> None:
        kernels.deal(self.state, self.seed)
        view, players = self.view(self.to_move), len(self.players)
        self._begin_hand(
            Deal,
            size=int(self.public["size"]),
            trump=view.trump,
            turned=view.turned,
            leader=self.to_move,
            order=tuple((self.to_move + place) % players for place in range(players)),
        )
        self._emit_seats()
