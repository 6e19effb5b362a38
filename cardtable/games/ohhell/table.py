"""A game of Oh Hell, move by move."""

from collections.abc import Sequence

from cardtable.games.cards import CARDS, Suit, cards_of, members
from cardtable.games.events import Seat
from cardtable.games.game import Table
from cardtable.games.jit import Record, new_record
from cardtable.games.ohhell import kernels
from cardtable.games.ohhell.events import Bid, Deal, Play, Score, Trick
from cardtable.games.ohhell.rules import RULE_SETS, OhHellRules
from cardtable.games.ohhell.view import OhHellView
from cardtable.games.rulesets import describe_rules


def new_state(rules: OhHellRules) -> Record:
    state = new_record(kernels.STATE)
    state["public"]["rules"] = rules.record()
    return state


class OhHellTable(Table[OhHellView]):
    def __init__(self, rules: OhHellRules, players: Sequence[str], seed: int, game_id: int = 0) -> None:
        rules.require("players", len(players), len(players))
        super().__init__(new_state(rules), players, seed, game_id)
        self.rules = rules
        self._deal()

    def legal_moves(self) -> tuple[int, ...]:
        moves = kernels.legal(self.public, self.state["hands"][self.to_move])
        return members(moves) if self.public["phase"] == kernels.BIDDING else cards_of(moves)

    def view(self, seat: int) -> OhHellView:
        legal = self.legal_moves() if seat == self.to_move else ()
        return OhHellView(seat, legal, int(self.state["hands"][seat]), self.public.copy())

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
            tricks = int(self.public["taken"][seat])
            points = kernels.points(self.public["rules"], self.public["bids"][seat], tricks)
            self._emit(Score, seat=seat, tricks=tricks, points=points)
        if not self.over:
            self._deal()

    def _deal(self) -> None:
        kernels.deal(self.state, self.seed)
        self._begin_hand()
        turned, players = CARDS[self.public["turned"]], len(self.players)
        self._emit(
            Deal,
            game_id=self.game_id,
            rules=describe_rules(self.rules, RULE_SETS),
            size=int(self.public["size"]),
            trump=turned.suit,
            turned=turned,
            leader=self.to_move,
            order=tuple((self.to_move + place) % players for place in range(players)),
        )
        for seat, player in enumerate(self.players):
            self._emit(Seat, seat=seat, player=player, cards=cards_of(self.state["hands"][seat]))
