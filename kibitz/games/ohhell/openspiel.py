"""Oh Hell to and from OpenSpiel's `oh_hell`, which is one hand with the hook."""

import numpy as np
import pyspiel

from cardtable.games.ohhell.players import sampling
from cardtable.games.ohhell.players.strategy import OhHellClone
from cardtable.games.ohhell.rules import openspiel_rules
from cardtable.games.ohhell.table import OhHellTable
from cardtable.games.ohhell.view import OhHellView
from cardtable.players.roster import Bot
from cardtable.rules.cards import CARD_NAMES, CARDS, bits_of, members
from cardtable.runtime.errors import UsageError
from kibitz.openspiel.bridge import Bridge, Game, NewBot, Settings, State, require

ACTIONS = [(card + 12) % 13 * 4 + "CDSH".index(CARD_NAMES[card][1]) for card in CARDS]
FIRST_BID = 52

_SWAPS = 300
_NO_CLUES = OhHellClone().with_vector(0 * OhHellClone().vector()).record()
_NO_CLUES["spread"] = 1e6


def check(settings: Settings) -> None:
    require(settings, num_suits=4, num_cards_per_suit=13)


def our_action(state: State, bot: Bot[OhHellView]) -> int:
    players, settings = state.num_players(), state.get_game().get_parameters()
    size, dealer, *history = state.history()
    rules = openspiel_rules(players, size, settings["points_per_trick"], bool(settings["off_bid_penalty"]))
    table = OhHellTable(rules, list(map(str, range(players))), 0)
    cards = [ACTIONS.index(action) for action in history[: size * players + 1]]
    table.state["hands"][:players] = [bits_of(cards[seat:-1:players]) for seat in range(players)]
    table.public["turned"], table.public["trump"] = cards[-1], cards[-1] // 13
    table.public["first"] = table.public["mover"] = (dealer + 1) % players
    for action in history[len(cards) :]:
        table.play(action - FIRST_BID if action >= FIRST_BID else ACTIONS.index(action))
    view = table.view(table.to_move)
    return bot.choose(view) + FIRST_BID if view.bidding else ACTIONS[bot.choose(view)]


class Guest:
    """An OpenSpiel bot at our table, which is made afresh for each hand."""

    def __init__(self, new_bot: NewBot, seed: int) -> None:
        self._new_bot, self._stream = new_bot, np.array([seed], np.int64)

    def choose(self, view: OhHellView) -> int:
        rules = view.public["rules"]
        if not rules["hook"] or rules["squared"] or view.turned is None or not 3 <= view.players <= 7:
            raise UsageError(
                "OpenSpiel's Oh Hell is for 3 to 7, always has the hook and trumps, and never squares a bid"
            )
        if view.bidding:
            settings = {
                "players": view.players,
                "num_tricks_fixed": view.size,
                "off_bid_penalty": not rules["trick_points"],
            }
            self._game: Game = pyspiel.load_game("oh_hell", settings)
            self._bot = self._new_bot(self._game, view.seat, int(self._stream[0] % 2**31))
        action = self._bot.step(self._state_of(view))
        return int(action - FIRST_BID if view.bidding else ACTIONS.index(action))

    def _state_of(self, view: OhHellView) -> State:
        public, players, first = view.public, view.players, int(view.public["first"])
        hands, odds = sampling.first_deal(public, view.held, self._stream), sampling.play_odds(public, _NO_CLUES)
        while any(hands[seat] & public["voids"][seat] for seat in range(players) if seat != view.seat):
            sampling.resample(public, hands, odds, _NO_CLUES, _SWAPS, self._stream)
        hands[view.seat] = view.held
        dealt = [[*members(hands[seat]), *(card for who, card in view.plays if who == seat)] for seat in range(players)]
        bids = (view.bids[(first + place) % players] for place in range(players))
        actions = [view.size, (first - 1) % players]
        actions += [ACTIONS[card] for cards in (*zip(*dealt, strict=True), [public["turned"]]) for card in cards]
        actions += [FIRST_BID + bid for bid in bids if bid is not None] + [ACTIONS[card] for _, card in view.plays]
        state = self._game.new_initial_state()
        for action in actions:
            state.apply_action(action)
        return state


BRIDGE = Bridge("oh_hell", check, our_action, Guest)
