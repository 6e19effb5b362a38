import numpy as np
import pytest

from cardtable.games.gin.players import sampling as gin_sampling
from cardtable.games.gin.players.search import game_chance
from cardtable.games.gin.view import Action
from cardtable.games.ohhell.players import baseline, sampling
from cardtable.games.registry import GAMES
from cardtable.matches.engine import ENGINES
from cardtable.matches.match import Match
from cardtable.matches.seating import fresh_memories
from cardtable.players.entrants import entrant
from cardtable.players.parameters import Parameters
from cardtable.players.search import SearchBot
from cardtable.rules.cards import bits_of
from cardtable.runtime.errors import UsageError

POLICIES = np.array([Parameters.load("untuned")["gin"].policy.record()] * 2)


def table_after(game, moves, seed=4, rules=""):
    rule_set = GAMES[game].rules(rules)
    table, bot = GAMES[game].table(rule_set, "abcd"[: rule_set.players], seed, 0), entrant(game, "baseline").new_bot(1)
    for _ in range(moves):
        table.play(bot.choose(table.view(table.to_move)))
    return table


def test_sampled_oh_hell_hands_respect_voids_and_explain_the_bids():
    clone, stream = Parameters.load()["ohhell"].clones()["baseline"].record(), np.array([1])
    explained, voids = [], 0
    for seed in range(20):
        table = table_after("ohhell", 4 + 21, seed, "sizes=10,hook=off")
        view = table.view(table.to_move)
        odds, hands = sampling.play_odds(view.public, clone), sampling.first_deal(view.public, view.held, stream)
        sampling.resample(view.public, hands, odds, clone, 500, stream)
        for seat in set(range(4)) - {view.seat}:
            assert int(hands[seat]).bit_count() == int(table.state["hands"][seat]).bit_count()
            assert not hands[seat] & (view.public["voids"][seat] | view.held | view.public["played"])
            dealt = hands[seat] | bits_of(card for who, card in view.plays if who == seat)
            explained.append(baseline.bid(view.public, dealt, -1) == view.bids[seat])
            voids += bool(view.public["voids"][seat])
    assert np.mean(explained) > 0.85
    assert voids > 10


def test_with_no_clues_every_unknown_gin_card_is_sampled_as_often():
    view, stream = (table := table_after("gin", 20)).view(table.to_move), np.array([1])
    evidence, weights = gin_sampling.evidence_of(view.public, view.held), np.zeros(len(gin_sampling.WholeHand._fields))
    hand, counts = gin_sampling.first_hand(evidence, stream), np.zeros(52)
    for _ in range(3000):
        hand = gin_sampling.resample(evidence, hand, np.zeros(52), weights, 20, stream)
        counts += hand >> np.arange(52) & 1
    unknown, known = (np.flatnonzero(cards >> np.arange(52) & 1) for cards in (evidence.unknown, evidence.known))
    assert counts[unknown] / 3000 == pytest.approx((10 - len(known)) / len(unknown), abs=0.04)
    assert counts[known].sum() + counts[unknown].sum() == 30_000 == counts.sum()


def test_oh_hell_search_outscores_the_heuristic_and_repeats_itself():
    def play(player, games):
        return Match.between("ohhell", [player, *["baseline"] * 3], seed=2).play(games)["score"][:, 0]

    scores = play("search:samples=60", 16)
    assert scores.mean() > play("heuristic", 16).mean() + 10
    assert np.array_equal(scores[:2], play("search:samples=60", 2))


def test_gin_search_knocks_more_readily_when_that_wins_the_game():
    bot, knocks = entrant("gin", "search:samples=200").new_bot(1), {0: 0, 99: 0}
    for seed in range(25):
        table, mover = table_after("gin", 0, seed), entrant("gin", "baseline").new_bot(1)
        while Action.KNOCK not in table.legal_moves():
            table.play(mover.choose(table.view(table.to_move)))
        for total in knocks:
            table.public["totals"][table.to_move] = total
            knocks[total] += bot.choose(table.view(table.to_move)) is Action.KNOCK
    assert knocks[99] > knocks[0] + 5


def test_the_chance_of_the_game_matches_equal_players():
    leads = []
    for seed in range(1500):
        table = table_after("gin", 0, seed)
        table.public["totals"] = 70, 30
        memories = fresh_memories(seed, 0, 2, 64)
        ENGINES["gin"].compiled.play_out(
            table.state, seed, 0, np.array([1, 1]), POLICIES, memories, tallies := np.zeros((2, 6))
        )
        leads.append(tallies[0, 0])
    assert np.mean(leads) == pytest.approx(game_chance(100, 70, 30), abs=0.05)


def test_the_time_limit_ends_a_search_that_samples_would_not():
    class Endless:
        caution, taken = 0.0, 0

        def candidates(self, view, _stream):
            return view.legal

        def trials(self, _view, _stream):
            def run(_moves, values):
                self.taken += len(values)
                values[:] = 0

            return run

    table, searcher = table_after("ohhell", 0), Endless()
    assert SearchBot(searcher, 1, 10**9, 0.0).choose(table.view(table.to_move)) in table.legal_moves()
    assert 0 < searcher.taken < 100


def test_a_wrong_effort_is_named():
    with pytest.raises(UsageError, match="samples=N and ms=N"):
        entrant("gin", "search:depth=3")
