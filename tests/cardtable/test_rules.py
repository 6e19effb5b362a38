"""The rule sets and options that the oracle does not have."""

import random
from collections import Counter

import pytest

from cardtable.games.gin import events as gin
from cardtable.games.gin import melds
from cardtable.games.gin.view import Action
from cardtable.games.ohhell import events as ohhell
from cardtable.games.registry import GAMES
from cardtable.matches.match import Match
from cardtable.rules.cards import Card, bits_of
from cardtable.rules.events import Seat
from cardtable.runtime.errors import IllegalMoveError, UsageError


def hands_of(game, players, rules="", games=4):
    match = Match.between(game, players, rules=rules, seed=3)
    for index in range(games):
        events = match.play_game(index).events
        for number in sorted({event.hand_id for event in events}):
            yield [event for event in events if event.hand_id == number]


def each(kind, hand):
    return [event for event in hand if isinstance(event, kind)]


def test_oh_hell_deals_up_and_down_and_the_size_picks_the_leader():
    deals = [hand[0] for hand in hands_of("ohhell", ["random"] * 4, games=1)]
    assert [deal.size for deal in deals] == [*range(3, 13), *range(11, 2, -1)]
    assert [deal.leader for deal in deals[:5]] == [1, 0, 3, 2, 1]


def test_a_large_table_stops_at_the_hands_that_the_deck_allows():
    assert [hand[0].size for hand in hands_of("ohhell", ["random"] * 7, games=1)] == [3, 4, 5, 6, 7, 6, 5, 4, 3]


@pytest.mark.parametrize(("rules", "may_add_up"), [("monash", False), ("monash,hook=off", True)])
def test_the_hook(rules, may_add_up):
    hands = hands_of("ohhell", ["baseline"] * 4, rules)
    assert any(sum(bid.bid for bid in each(ohhell.Bid, hand)) == hand[0].size for hand in hands) == may_add_up


@pytest.mark.parametrize(
    ("rules", "points"),
    [
        ("monash", lambda bid, tricks: (10 + bid) * (bid == tricks)),
        ("squared=on", lambda bid, tricks: (10 + bid * bid) * (bid == tricks)),
        ("trick_points=on,sizes=1-9-2", lambda bid, tricks: 10 + bid if bid == tricks else tricks),
    ],
)
def test_oh_hell_scoring(rules, points):
    for hand in hands_of("ohhell", ["baseline"] * 4, rules):
        bids = {bid.seat: bid.bid for bid in each(ohhell.Bid, hand)}
        taken = Counter(trick.winner for trick in each(ohhell.Trick, hand))
        assert [score.points for score in each(ohhell.Score, hand)] == [points(bids[s], taken[s]) for s in range(4)]


def held_at_the_end(hand):
    held = [set(seat.cards) for seat in each(Seat, hand)]
    for draw, discard in zip(each(gin.Draw, hand), each(gin.Discard, hand), strict=True):
        held[draw.seat] = (held[draw.seat] | {draw.card}) - {discard.card}
    return [melds.deadwood(bits_of(cards)) for cards in held]


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "undercut_bonus"), [("oklahoma", 25), ("monash", 10)])
def test_gin_without_layoffs_scores_the_plain_difference(rules, undercut_bonus):
    endings = Counter()
    for hand in hands_of("gin", ["baseline", "heuristic"], rules, games=80):
        (result,), deadwood = each(gin.Result, hand), held_at_the_end(hand)
        assert not each(gin.Layoff, hand)
        for call in each(gin.Call, hand):
            mine, theirs = deadwood[call.seat], deadwood[1 - call.seat]
            due = 25 + theirs if mine == 0 else theirs - mine if theirs > mine else undercut_bonus + mine - theirs
            assert (result.points, result.undercut) == (due, 0 < mine >= theirs)
            endings[result.undercut] += 1
    assert len(endings) == 2


def test_oklahoma_knocks_at_the_first_upcards_value():
    limits = set()
    for hand in hands_of("gin", ["baseline"] * 2, "oklahoma"):
        limit = min("A23456789TJQK".index(hand[0].upcard.rank) + 1, 10)
        first_chance = next((one for one in each(gin.Discard, hand) if one.deadwood <= limit), None)
        assert first_chance == (each(gin.Discard, hand)[-1] if each(gin.Call, hand) else None)
        limits.add(limit)
    assert len(limits) > 5


def test_monash_plays_the_stock_out_and_scores_the_last_mover():
    hands = list(hands_of("gin", ["random"] * 2, "monash"))
    for hand in hands:
        draws, discards = each(gin.Draw, hand), each(gin.Discard, hand)
        assert not each(gin.Decline, hand)
        assert all(draw.card != discard.card for draw, discard in zip(draws, discards, strict=True))
        assert sum(not draw.pickup for draw in draws) == 31
        assert [(call.kind, call.seat) for call in each(gin.Call, hand)] == [(gin.Ending.DROP, draws[-1].seat)]
    assert hands


def test_after_a_void_hand_the_same_player_starts_only_under_eaai():
    for rules, starters in (("eaai", [0, 0, 0]), ("oklahoma", [0, 1, 0])):
        hands = list(hands_of("gin", ["random"] * 2, f"{rules},most_hands=3", games=1))
        assert [sum(not draw.pickup for draw in each(gin.Draw, hand)) for hand in hands] == [29] * 3
        assert [hand[0].starter for hand in hands] == starters


def test_two_stubborn_players_cannot_go_on_for_ever():
    table = GAMES["gin"].table(GAMES["gin"].rules("most_hands=2"), "ab", 1, 0)
    while not table.over:
        legal = table.legal_moves()
        table.play(Action.TAKE if Action.TAKE in legal else legal[-1])
    assert len(each(gin.Discard, table.events)) == 2 * 200
    assert [result.ending for result in each(gin.Result, table.events)] == [gin.Ending.VOID] * 2
    assert table.events[-1].winner is None


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_an_illegal_move_is_refused_by_name_and_changes_nothing(game):
    rules, rng = game.rules(), random.Random(1)
    table = game.table(rules, ["ann", "bob", "cy", "di"][: rules.players], 1, 0)
    for _ in range(40):
        before, legal = table.state.tobytes(), table.legal_moves()
        for move in (next(one for one in range(64) if one not in legal), -1, None, "AS"):
            with pytest.raises(IllegalMoveError, match=table.players[table.to_move]):
                table.play(move)
        assert table.state.tobytes() == before
        table.play(rng.choice(legal))
        if table.over:
            table = game.table(rules, table.players, rng.randrange(100), 0)


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        ("gin", "oklahomma", "did you mean 'oklahoma'"),
        ("gin", "eaai,layoff=off", "did you mean 'layoffs'"),
        ("gin", "target=many", "takes a whole number"),
        ("ohhell", "hook=maybe", "on or off"),
        ("ohhell", "players=11", "from 2 to 10"),
        ("ohhell", "sizes=13", "from 1 to 12 cards"),
    ],
)
def test_wrong_rules_are_named(game, text, message):
    with pytest.raises(UsageError, match=message):
        GAMES[game].rules(text)


def test_rules_and_cards_read_back_as_they_are_written():
    game, text = GAMES["ohhell"], "monash,players=5,sizes=1-2-3,hook=off"
    assert game.describe(game.rules(text)) == text
    assert f"{Card.named('TS')}" == "TS"


def test_a_gin_view_shows_what_the_events_do():
    table, rng = GAMES["gin"].table(GAMES["gin"].rules("monash"), "ab", 1, 0), random.Random(1)
    for _ in range(40):
        table.play(rng.choice(table.legal_moves()))
    view, draws, discards = table.view(0), each(gin.Draw, table.events), each(gin.Discard, table.events)
    upcards = [table.events[0].upcard, *(discard.card for discard in discards)]
    assert set(view.opponent_threw) == {discard.card for discard in discards if discard.seat == 1}
    assert set(view.opponent_refused) == {
        upcards[draw.turn - 1] for draw in draws if draw.seat == 1 and not draw.pickup
    }
    assert set(view.opponent_holds) == {draw.card for draw in draws if draw.pickup} & set(table.view(1).hand) != set()
    assert (view.pile[-1], view.stock_left) == (upcards[-1], 31 - sum(not draw.pickup for draw in draws))
    assert table.view(1).legal == ()
