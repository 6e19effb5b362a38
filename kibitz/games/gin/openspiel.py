"""Gin to and from OpenSpiel's `gin_rummy`, which is one hand.

There a knock comes before its discard, and melds and layoffs are moves.
"""

import random
from dataclasses import dataclass, replace

import pyspiel

from cardtable.games.gin import kernels, melds
from cardtable.games.gin.arrange import arrange
from cardtable.games.gin.rules import EAAI, GinRules
from cardtable.games.gin.table import GinTable
from cardtable.games.gin.view import Action, GinView
from cardtable.players.roster import Bot
from cardtable.rules.cards import CARD_NAMES, CARDS, DECK, NO_CARD, bits_of, members
from cardtable.runtime.errors import UsageError
from kibitz.openspiel.bridge import Bridge, Game, NewBot, Settings, State, require

ACTIONS = [card % 13 + 13 * "SCDH".index(CARD_NAMES[card][1]) for card in CARDS]
TAKE, STOCK, PASS, KNOCK, FIRST_MELD = range(52, 57)

_DRAWS = {Action.TAKE: TAKE, Action.STOCK: STOCK, Action.DECLINE: PASS}
_DEALT, _HIGHEST_KNOCK, _WALL = 21, 10, 2
_UTILITIES = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)


def rules_of(settings: Settings) -> GinRules:
    """Our rules for their game, but for the knock limit, which only a state knows: in Oklahoma an ace makes it 0."""
    require(settings, num_ranks=13, num_suits=4, hand_size=10)
    return replace(EAAI, gin_bonus=settings["gin_bonus"], undercut_bonus=settings["undercut_bonus"], most_hands=1)


def our_action(state: State, bot: Bot[GinView]) -> int:
    legal, history = state.legal_actions(), state.history()
    if len(legal) == 1:
        return legal[0]
    table = _table_after(state, history[: history.index(KNOCK)] if KNOCK in history else history)
    view = table.view(state.current_player())
    if KNOCK in history or table.over:
        return _showdown_action(state, legal)
    move = bot.choose(view)
    if move in _DRAWS:
        return _DRAWS[Action(move)]
    table.play(move)
    may_knock = KNOCK in legal and Action.KNOCK in table.legal_moves()  # their count of deadwood can be above the least
    return KNOCK if may_knock and bot.choose(table.view(view.seat)) == Action.KNOCK else ACTIONS[move]


def _table_after(state: State, history: list[int]) -> GinTable:
    rules = replace(rules_of(state.get_game().get_parameters()), knock_limit=state.knock_card())
    table, cards = GinTable(rules, ["0", "1"], 0), [ACTIONS.index(action) for action in history[:_DEALT]]
    table.state["hands"] = bits_of(cards[:10]), bits_of(cards[10:20])
    kernels.begin(table.public, 0, cards[20])
    actions = iter(history[_DEALT:])
    for action in actions:
        if table.over:
            break
        if action == STOCK:
            table.state["stock"][table.public["stock_left"] - 1] = ACTIONS.index(next(actions))
        move = (
            ACTIONS.index(action)
            if action < TAKE
            else next(ours for ours, theirs in _DRAWS.items() if theirs == action)
        )
        kernels.apply(table.state, int(move))  # unchecked, since there the upcard may be thrown back
        if table.public["phase"] == kernels.KNOCKING:
            kernels.apply(table.state, kernels.PLAY_ON)
    return table


def _showdown_action(state: State, legal: list[int]) -> int:
    """Knock if the stock is out; discard for the least deadwood, lay the best melds, and lay off what they leave."""
    hand = bits_of(ACTIONS.index(card) for card in state.hands()[state.current_player()])
    cards = [ACTIONS.index(action) for action in legal if action < TAKE]
    if hand.bit_count() == 11 and cards:
        return ACTIONS[min(cards, key=lambda card: melds.deadwood(hand & ~(1 << card)))]
    wanted = [KNOCK, *(ACTIONS[card] for card in cards if melds.unmelded(hand) >> card & 1)]
    wanted += [FIRST_MELD + _UTILITIES.meld_to_int(sorted(ACTIONS[card] for card in meld)) for meld in arrange(hand, 5)]
    return next(action for action in [*wanted, PASS, *legal] if action in legal)


def _their_game(view: GinView) -> Game:
    """OpenSpiel's game with this hand's knock limit and bonuses."""
    rules = view.public["rules"]
    if not rules["first_offer"] or rules["stock_floor"] < _WALL or view.public["knock_limit"] > _HIGHEST_KNOCK:
        raise UsageError("OpenSpiel's gin always offers the first upcard, leaves two cards, and knocks with 10 at most")
    bonuses = {name: int(rules[name]) for name in ("gin_bonus", "undercut_bonus")}
    game: Game = pyspiel.load_game("gin_rummy", {"knock_card": int(view.public["knock_limit"]), **bonuses})
    return game


@dataclass
class _Turn:
    """One turn of a hand. `drawn` is a card that this seat drew from the stock. The opponent's stay None."""

    mine: bool
    action: int
    drawn: int | None = None
    discard: int | None = None


class Guest:
    """An OpenSpiel bot at our table. A view lacks the hand's history, so this keeps the turns as they pass."""

    def __init__(self, new_bot: NewBot, seed: int) -> None:
        self._new_bot, self._random = new_bot, random.Random(seed)
        self._hand, self._stock, self._discards, self._knocks = 0, 0, 0, False

    def choose(self, view: GinView) -> int:
        if Action.KNOCK in view.legal:
            return Action.KNOCK if self._knocks else Action.PLAY_ON
        self._catch_up(view)
        state = self._state_of(view)
        action = self._ask(state)
        if view.drawn is None:
            move = next((ours for ours, theirs in _DRAWS.items() if theirs == action), view.legal[-1])
            self._turns.append(_Turn(True, _DRAWS[Action(move)]))
            self._stock -= move is Action.STOCK
            return move
        self._knocks = action == KNOCK
        if self._knocks:
            state.apply_action(KNOCK)
            action = self._ask(state)
        card = ACTIONS.index(action) if action < TAKE else NO_CARD
        if card not in view.legal:  # it threw the upcard back, or went gin with all eleven
            card = min(view.legal, key=lambda one: melds.deadwood(view.held & ~(1 << one)))
        self._turns[-1].discard, self._discards = card, self._discards + 1
        return card

    def _ask(self, state: State) -> int:
        """The bot's action, or a pass where OpenSpiel has ended a hand that keeps repeating itself."""
        return PASS if state.is_terminal() or state.current_player() != self._seat else int(self._bot.step(state))

    def _catch_up(self, view: GinView) -> None:
        public, them = view.public, 1 - view.seat
        if public["number"] != self._hand:
            self._hand, self._dealt, self._stock, self._discards = (
                int(public["number"]),
                view.hand,
                kernels.STOCK_SIZE,
                0,
            )
            self._turns: list[_Turn] = []
            self._first_upcard = (*members(public["picked"][them]), *view.pile)[0]
            self._seat = int(view.seat != public["starter"])
            self._game = _their_game(view)
            self._bot = self._new_bot(self._game, self._seat, self._random.getrandbits(31))
        if view.drawn is not None:
            self._turns[-1].drawn = view.drawn
            return
        if public["declines"] > sum(turn.action == PASS for turn in self._turns):
            self._turns.append(_Turn(False, PASS))
        if public["turns"] > self._discards:
            self._turns.append(_Turn(False, STOCK if view.stock_left < self._stock else TAKE, discard=view.pile[-1]))
            self._stock, self._discards = view.stock_left, self._discards + 1

    def _state_of(self, view: GinView) -> State:
        """An OpenSpiel state for the view. Each of the opponent's unexplained discards came in as late as it could."""
        places: list[int | None] = [None] * 10
        picked, upcard = set(), self._first_upcard
        for turn in self._turns:
            if not turn.mine and turn.action != PASS:
                places += [None] * (turn.action == STOCK)
                picked |= {upcard} if turn.action == TAKE else set()
                if turn.discard not in picked:
                    places[max(place for place, card in enumerate(places) if card is None)] = turn.discard
                picked -= {turn.discard}
            upcard = upcard if turn.discard is None else turn.discard
        unseen = list(members(DECK & ~(view.held | bits_of(view.pile) | bits_of(view.opponent_holds))))
        self._random.shuffle(unseen)
        theirs = [unseen.pop() if card is None else card for card in places]
        hands = (theirs[:10], self._dealt) if self._seat else (self._dealt, theirs[:10])
        actions, hidden = [ACTIONS[card] for card in (*hands[0], *hands[1], self._first_upcard)], iter(theirs[10:])
        for turn in self._turns:
            drawn = (turn.drawn if turn.mine else next(hidden)) if turn.action == STOCK else None
            actions += [turn.action, *(ACTIONS[card] for card in (drawn, turn.discard) if card is not None)]
        state = self._game.new_initial_state()
        for action in actions:
            if not state.is_terminal():
                state.apply_action(action)
        return state


BRIDGE = Bridge("gin_rummy", rules_of, our_action, Guest)
