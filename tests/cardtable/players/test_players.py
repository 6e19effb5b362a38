import random
from collections import Counter

import numpy as np
import pytest

import kibitz
from cardtable.games.gin import events as gin
from cardtable.games.gin import melds
from cardtable.games.gin.players import baseline, groups, ladder
from cardtable.games.registry import GAMES
from cardtable.matches.match import Match
from cardtable.players.entrants import entrant
from cardtable.players.roster import ROSTERS
from cardtable.rules.cards import CARDS, Card, bits_of, cards_of
from cardtable.rules.events import Seat
from tests.support import parse_cards


def bits(names):
    return bits_of(parse_cards(names))


def test_gin_baseline_could_have_made_every_decision_of_simple(shared):
    checked = Counter()
    for event in kibitz.read(shared / "logs/gin/eaai/Simple_vs_Simple.log").events():
        match event:
            case gin.Deal():
                held, upcard, declines, may_knock = {}, event.upcard, 0, False
                memory = np.zeros((2, 64), np.int64)
            case Seat():
                held[event.seat] = bits_of(event.cards)
            case gin.Decline():
                assert not melds.in_some_meld(held[event.seat], upcard)
                declines += 1
            case gin.Draw():
                assert not may_knock
                forced = declines == 2 and event.turn == 1
                assert event.pickup == (not forced and melds.in_some_meld(held[event.seat], upcard))
                held[event.seat] |= 1 << event.card
                draw = event
            case gin.Discard():
                hand, notes = held[event.seat], memory[event.seat]
                allowed = baseline.unrepeated(1, int(draw.card), hand & ~(draw.pickup << draw.card), notes)
                assert event.card in cards_of(baseline.discards(hand, allowed)), event
                baseline.remember(int(draw.card), int(event.card), notes)
                held[event.seat], upcard, may_knock = hand & ~(1 << event.card), event.card, event.deadwood <= 10
        checked[type(event)] += 1
    assert (checked[gin.Discard], checked[gin.Call]) == (1593 + 1585, 254)


def test_four_oh_hell_baselines_make_about_41_percent_of_their_bids():
    outcome = Match.between("ohhell", ["baseline"] * 4, seed=1).play(1000)
    assert outcome["exact_bids"].sum() / outcome["hands"].sum() == pytest.approx(0.41, abs=0.01)


@pytest.mark.parametrize(("game", "seats"), [("ohhell", 4), ("gin", 2), ("cribbage", 2)])
def test_the_untuned_heuristic_is_the_baseline(game, seats):
    untuned, plain = (Match.between(game, [name] * seats).play(60) for name in ("heuristic@untuned", "baseline"))
    assert np.array_equal(untuned.tallies, plain.tallies)


def test_groups_collects_ranks_and_ignores_runs():
    hand = bits("2C 2D 5C 5D 5H 7S 8S 9S KH 3D")
    assert groups.takes(hand, Card.named("3S"))
    assert not groups.takes(hand, Card.named("TS"))
    assert cards_of(groups.discards(hand | bits("KS"), hand)) == parse_cards("9S")


def test_ladder_discards_down_its_classes():
    hand, dead, thrown = bits("AC 2C 3C 4D TH TS 6H 7H KC KD"), bits("KH KS"), []
    while len(thrown) < 5:
        thrown.append(cards_of(ladder.discards(hand, hand & ~bits_of(thrown), dead))[0])
    assert thrown == list(parse_cards("4D KC KD 7H 6H"))
    assert ladder.takes(hand, Card.named("4C"))
    assert not ladder.takes(hand, Card.named("4S"))
    assert [ladder.knocks(bits(loose)) for loose in ("9C", "TC")] == [True, False]


def shuffle_hidden_cards(table, rng):
    """Deal again all that the mover cannot see."""
    state, seats = table.state, [seat for seat in range(len(table.players)) if seat != table.to_move]
    if "laid" in state.dtype.names:
        return shuffle_cribbage(table, rng)
    if "deck" in state.dtype.names:
        return shuffle_holdem(table, rng)
    known = bits_of(cards_of(np.bitwise_or.reduce(table.public["known"]))) if "known" in table.public.dtype.names else 0
    piles = [list(cards_of(int(state["hands"][seat]) & ~known)) for seat in seats]
    stock = state["stock"][: table.public["stock_left"]] if "stock" in state.dtype.names else np.zeros(0, int)
    hidden = [card for pile in piles for card in pile] + stock.tolist()
    rng.shuffle(hidden)
    for seat, pile in zip(seats, piles, strict=True):
        state["hands"][seat] = int(state["hands"][seat]) & known | bits_of(hidden.pop() for _ in pile)
    stock[:] = hidden
    return None


def shuffle_cribbage(table, rng):
    state, view, them = table.state, table.view(table.to_move), 1 - table.to_move
    seen = {*view.hand, *view.discarded, view.starter, *(play.card for play in view.plays)}
    hidden = rng.sample([card for card in CARDS if card not in seen], 7)
    for field in ("hands", "laid"):
        state[field][them] = bits_of([hidden.pop() for _ in cards_of(state[field][them])])
    state["cut"] = hidden.pop() if view.starter is None else view.starter


def shuffle_holdem(table, rng):
    state, view = table.state, table.view(table.to_move)
    hidden = rng.sample([card for card in CARDS if card not in (*view.hand, *view.board)], 25)
    for seat in set(range(view.players)) - {view.seat}:
        state["hands"][seat] = bits_of([hidden.pop(), hidden.pop()])
    state["deck"][len(view.board) :] = hidden[: 5 - len(view.board)]


@pytest.mark.parametrize(
    ("game", "kind"),
    [(game, kind) for game in ROSTERS for kind in (*ROSTERS[game].bots, "search:samples=30", "clone:baseline")],
)
def test_no_choice_changes_when_the_hidden_cards_do(game, kind):
    rules, rng, new_bot = GAMES[game].rules(), random.Random(1), entrant(game, kind).new_bot
    table, changed = GAMES[game].table(rules, "abcd"[: rules.players], 7, 0), 0
    for turn in range(120):
        choice, truth = new_bot(turn).choose(table.view(table.to_move)), table.state.copy()
        shuffle_hidden_cards(table, rng)
        changed += table.state.tobytes() != truth.tobytes()
        assert new_bot(turn).choose(table.view(table.to_move)) == choice
        for field in set(truth.dtype.names) - {"public"}:
            table.state[field] = truth[field]
        table.play(choice)
        if table.over:
            table = GAMES[game].table(rules, table.players, turn, turn)
    assert changed > 50
