"""Both games played in step with OpenSpiel: the same legal moves at every turn, and the same scores."""

import random
from dataclasses import replace

import pytest

from cardtable.games.gin import events as gin
from cardtable.games.gin import melds
from cardtable.games.gin.rules import EAAI
from cardtable.games.gin.table import GinTable
from cardtable.games.gin.view import Action
from cardtable.games.ohhell.events import Deal
from cardtable.games.ohhell.rules import MONASH
from cardtable.games.ohhell.table import OhHellTable
from cardtable.players.entrants import entrant
from cardtable.rules.cards import CARD_NAMES, bits_of
from cardtable.rules.events import Seat
from tests.support import oracle


def ohhell_card(card):
    return (card + 12) % 13 * 4 + "CDSH".index(CARD_NAMES[card][1])


@pytest.mark.parametrize("players", [3, 4, 5, 7])
def test_oh_hell(players):
    pyspiel, rng, made = oracle("pyspiel"), random.Random(players), 0
    for seed in range(60):
        size = rng.randint(1, 51 // players)
        table = OhHellTable(replace(MONASH, players=players, sizes=(size,)), "abcdefg"[:players], seed)
        deal, *seats = table.events
        assert isinstance(deal, Deal)
        settings = {"players": players, "num_tricks_fixed": size, "off_bid_penalty": True}
        state = pyspiel.load_game("oh_hell", settings).new_initial_state()
        for action in (size, (deal.leader - 1) % players):
            state.apply_action(action)
        for place in range(size * players):
            state.apply_action(ohhell_card(seats[place % players].cards[place // players]))
        state.apply_action(ohhell_card(deal.turned))
        while not table.over:
            view = table.view(table.to_move)
            actions = {move: 52 + move if view.bidding else ohhell_card(move) for move in view.legal}
            assert state.current_player() == view.seat
            assert state.legal_actions() == sorted(actions.values())
            table.play(move := rng.choice(view.legal))
            state.apply_action(actions[move])
        assert [max(points, 0) for points in state.returns()] == list(table.totals)
        made += sum(map(bool, table.totals))
    assert made > 20


TAKE, STOCK, PASS, KNOCK = range(52, 56)


def gin_card(card):
    return card % 13 + 13 * "SCDH".index(CARD_NAMES[card][1])


def play_gin_hand(pyspiel, seed, rng):
    """One hand in step. Gives our result, unless the hand ran into a rule that OpenSpiel has otherwise."""
    table = GinTable(replace(EAAI, most_hands=1), "ab", seed)
    state = pyspiel.load_game("gin_rummy").new_initial_state()
    deal, first, second = table.events
    for card in (*first.cards, *second.cards, deal.upcard):
        state.apply_action(gin_card(card))
    bots = [entrant("gin", "baseline").new_bot(seed + seat) for seat in range(2)]
    while not table.over:
        view = table.view(table.to_move)
        move = bots[view.seat].choose(view) if rng.random() < 0.9 else rng.choice(view.legal)
        assert state.current_player() == view.seat
        theirs = set(state.legal_actions())
        table.play(move)
        if move < 52:
            # OpenSpiel lets the upcard be thrown back, and knocks before the discard.
            assert theirs - {KNOCK, gin_card(view.drawn)} == set(map(gin_card, view.legal)) - {gin_card(view.drawn)}
            least = min(melds.deadwood(view.held & ~(1 << card)) for card in view.hand)
            assert (KNOCK in theirs) == (least <= 10)
            may_knock = Action.KNOCK in table.legal_moves()
            if may_knock and rng.random() < 0.6:
                table.play(Action.KNOCK)
                state.apply_action(KNOCK)
            elif may_knock:
                table.play(Action.PLAY_ON)
            state.apply_action(gin_card(move))
        else:
            actions = {Action.TAKE: TAKE, Action.STOCK: STOCK, Action.DECLINE: PASS}
            assert theirs == {actions[one] for one in view.legal}
            state.apply_action(actions[move])
            if move is Action.STOCK:
                state.apply_action(gin_card(table.events[-1].card))
        if state.is_terminal():
            return None  # it ends a hand in which both players keep taking the upcard
    return table, state


@pytest.mark.slow
def test_gin():
    pyspiel, rng, endings = oracle("pyspiel"), random.Random(1), []
    utilities = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
    for table, state in filter(None, (play_gin_hand(pyspiel, seed, rng) for seed in range(400))):
        result = table.events[-2]
        if result.ending is gin.Ending.VOID:
            continue  # OpenSpiel offers one last knock at two stock cards
        (call,) = (event for event in table.events if isinstance(event, gin.Call))
        shown = [event for event in table.events if isinstance(event, gin.Meld)]
        layoffs = [event.card for event in table.events if isinstance(event, gin.Layoff)]
        if any(len(meld.cards) > 5 for meld in shown) or melds.in_runs(bits_of(layoffs)):
            continue  # it has no action for a longer run, and chains only two layoffs

        def lay(seat, shown=shown, state=state):
            for meld in (meld for meld in shown if meld.seat == seat):
                state.apply_action(56 + utilities.meld_to_int(sorted(map(gin_card, meld.cards))))
            state.apply_action(PASS)

        lay(call.seat)
        if result.ending is not gin.Ending.GIN:
            for card in layoffs:
                assert gin_card(card) in state.legal_actions()
                state.apply_action(gin_card(card))
            state.apply_action(PASS)
        lay(1 - call.seat)
        tie = result.undercut and result.points == EAAI.undercut_bonus  # which it scores as 0
        assert state.is_terminal()
        assert state.returns()[result.winner] == (0 if tie else result.points)
        endings.append("undercut" if result.undercut else str(result.ending))
    assert min(map(endings.count, ("knock", "gin", "undercut"))) >= 5


def test_deadwood_agrees_on_dealt_hands():
    utilities = oracle("pyspiel").gin_rummy.GinRummyUtils(13, 4, 10)
    for seed in range(300):
        for seat in (event for event in GinTable(EAAI, "ab", seed).events if isinstance(event, Seat)):
            assert melds.deadwood(bits_of(seat.cards)) == utilities.min_deadwood(list(map(gin_card, seat.cards)))
