"""The statistics against plain loops over the events."""

from collections import defaultdict
from itertools import groupby

import numpy as np
import pytest

import kibitz
from cardtable.games.gin import events as gin
from cardtable.games.gin.arrange import arrange
from cardtable.games.ohhell import events as ohhell
from cardtable.matches.engine import ENGINES
from cardtable.rules.cards import bits_of
from cardtable.rules.events import Seat
from stats.games.gin.models import judged
from stats.games.gin.positions import RELATIONS, positions_of
from stats.models.positions import Positions
from stats.summary.analysis import ANALYSES
from stats.summary.summaries import Summary, Tallier
from stats.tuning.method import TUNING_METHODS
from tests.support import ROOT


def hands(reading, game):
    for _, events in groupby(reading.events(game), key=lambda event: event.hand_id):
        by_kind = defaultdict(list)
        for event in events:
            by_kind[type(event)].append(event)
        yield by_kind


def agrees(summary, cases):
    for (player, measure, by, level), values in cases.items():
        found = summary.split(player, measure, by)[level]
        assert (found.n, found.value) == (len(values), pytest.approx(np.mean(values))), (player, measure, by, level)
        assert found.low is None or found.low <= found.value <= found.high
    return len(cases)


def test_oh_hell(played):
    cases, points = defaultdict(list), defaultdict(lambda: ([], []))
    for hand in hands(played, "ohhell"):
        (deal,), bids = hand[ohhell.Deal], {bid.seat: bid.bid for bid in hand[ohhell.Bid]}
        for seat, score in zip(hand[Seat], hand[ohhell.Score], strict=True):
            bid, position = bids[seat.seat], deal.order.index(seat.seat)
            trumps = sum(card.suit == deal.trump for card in seat.cards)
            points[seat.player, deal.game_id][position == 3].append(score.points)
            for by, level in {
                "": 0,
                "size": deal.size,
                "bid": bid,
                "position": position,
                "trumps_held": trumps,
            }.items():
                for measure, happened in {"exact": bid == score.tricks, "over": bid > score.tricks}.items():
                    cases[seat.player, measure, by, level].append(happened)
        for play in hand[ohhell.Play]:
            measure = "trump_wins" if play.card.suit == deal.trump else "side_wins"
            won = hand[ohhell.Trick][play.trick - 1].winner == play.seat
            for player in (hand[Seat][play.seat].player, None):
                cases[player, measure, "rank", "23456789TJQKA".index(play.card.rank)].append(won)
    for (player, _), (others, last) in points.items():
        cases[player, "hook_cost", "", 0] += [np.mean(others) - one for one in last]
    assert agrees(kibitz.statistics(played)["ohhell"], cases) > 300


def relation(card, held, thrown, refused):
    def same_rank(cards):
        return any(other.rank == card.rank for other in cards)

    def rank_away(cards, in_suit):
        return any(abs(other % 13 - card % 13) == 1 and (other.suit == card.suit or not in_suit) for other in cards)

    near = [same_rank(cards) or rank_away(cards, True) for cards in (held, refused)]
    return [near[0], same_rank(thrown), rank_away(thrown, True), near[1], rank_away(thrown, False), True].index(True)


def test_gin(played):
    cases = defaultdict(list)
    for hand in hands(played, "gin"):
        names, held = [seat.player for seat in hand[Seat]], [set(seat.cards) for seat in hand[Seat]]
        picked, thrown, refused = ([set(), set()] for _ in range(3))
        for decline in hand[gin.Decline]:
            refused[decline.seat].add(decline.card)
        upcard, before = hand[gin.Deal][0].upcard, None
        for draw, discard in zip(hand[gin.Draw], hand[gin.Discard], strict=True):
            me, them = draw.seat, 1 - draw.seat
            (picked if draw.pickup else refused)[me].add(upcard)
            held[me] = (held[me] | {draw.card}) - {discard.card}
            if before:
                melded = any(upcard in meld for meld in arrange(bits_of(held[me])))
                laid = any(layoff.card == upcard and layoff.seat == me for layoff in hand[gin.Layoff])
                for measure, happened in {"picked_up": True, "fed_meld": melded, "laid_off": laid}.items():
                    for by, level in before.items():
                        cases[names[them], measure, by, level].append(draw.pickup and happened)
            turn = min((draw.turn + 1) // 2, 15)
            kind = relation(discard.card, picked[them] & held[them], thrown[them], refused[them])
            before, upcard = {"": 0, "rank": discard.card % 13, "own_turn": turn, "relation": kind}, discard.card
            thrown[me].add(upcard)
            cases[names[me], "deadwood", "own_turn", turn].append(discard.deadwood)
        (result,) = hand[gin.Result]
        for seat, name in enumerate(names):
            cases[name, "margin", "", 0].append(result.points * (1 if result.winner == seat else -1))
    assert agrees(kibitz.statistics(played)["gin"], cases) > 200
    assert len({level for _, _, by, level in cases if by == "relation"}) == len(RELATIONS)


@pytest.mark.slow
def test_the_uniform_brier_score_follows_its_definition(played):
    errors = []
    for hand in hands(played, "gin"):
        held, picked, pile = [set(seat.cards) for seat in hand[Seat]], [set(), set()], {hand[gin.Deal][0].upcard}
        for draw, discard in zip(hand[gin.Draw], hand[gin.Discard], strict=True):
            me, them = draw.seat, 1 - draw.seat
            held[me].add(draw.card)
            picked[me] |= {draw.card} & pile
            pile.discard(draw.card)
            unknown = set(range(52)) - held[me] - pile - picked[them]
            errors += [((10 - len(picked[them])) / len(unknown) - (card in held[them])) ** 2 for card in unknown]
            for cards in (held[me], picked[me]):
                cards.discard(discard.card)
            pile.add(discard.card)
    scores = kibitz.evaluate(kibitz.Parameters.load(), played)["gin"].scores
    assert (scores["uniform_brier"].n, scores["uniform_brier"].value) == (len(errors), pytest.approx(np.mean(errors)))
    assert scores["uniform_brier"].above(scores["hand_brier"])


def test_gin_predictions_do_not_see_the_opponents_hand(played):
    positions, models = positions_of(played.tables["gin"]), kibitz.Parameters.load()["gin"].models
    blinded = positions.records.copy()
    blinded["theirs"] = 0
    (rows, bands), (blind_rows, blind_bands) = (
        judged(positions, models),
        judged(Positions(positions.rows, blinded), models),
    )
    assert rows["risk"].equals(blind_rows["risk"])
    assert np.array_equal(bands[:, :, 2], blind_bands[:, :, 2])


@pytest.mark.parametrize(("game", "measure", "power"), [("ohhell", "tricks_error", 2), ("gin", "hand_brier", 1)])
def test_fitting_and_play_use_the_same_features(played, game, measure, power):
    summary, models = kibitz.statistics(played)[game], kibitz.Parameters.load()[game].models
    model = TUNING_METHODS[summary.game].models[0]
    examples = model.examples(played.tables[game], models, None)
    errors = (model.predict(examples, getattr(models, model.key).vector()) - examples.outcomes) ** 2
    assert errors.mean() == pytest.approx(summary.get(None, measure).value ** power, rel=1e-4)


def test_the_chance_of_a_void_is_calibrated_when_play_is_random(tmp_path):
    kibitz.match("ohhell", ["random"] * 4, games=40, seed=1, rules="sizes=2-2-2-2", logs=tmp_path)
    summary = kibitz.statistics(kibitz.read(tmp_path), parameters=kibitz.Parameters.load("untuned"))["ohhell"]
    happened, predicted = (summary.split(None, measure, "void_band") for measure in ("void", "void_predicted"))
    assert all(abs(one.value - predicted[band].value) < 0.06 for band, one in happened.items() if one.n > 500)
    assert sum(one.n for one in happened.values()) > 5000


@pytest.mark.parametrize("game", ["ohhell", "gin", "cribbage"])
def test_the_manual_defines_all_that_is_shown(game):
    page, analysis = (ROOT / "docs/statistics.md").read_text(encoding="utf-8"), ANALYSES[game]
    keys = [*analysis.measures, *analysis.breakdowns, *TUNING_METHODS[game].scores, *ENGINES[game].rates]
    assert [key for key in keys if f"`{key}`" not in page] == []
    assert [one.title for one in analysis.measures.values() if one.title not in page] == []


def test_form_has_periods_of_about_five_games_that_add_up_to_the_whole(played):
    tally = Tallier(kibitz.Parameters.load(), form=True)("ohhell", played.tables["ohhell"])
    summary = Summary.of("ohhell", [tally])
    periods, whole = [one.estimate for one in summary.form("random")], summary.get("random", "points")
    assert [one.n for one in periods] == [6 * 19] * 4
    assert np.mean([one.value for one in periods]) == pytest.approx(whole.value)


def test_players_taken_some_at_a_time_get_the_same_estimates(monkeypatch):
    logs = kibitz.read(ROOT / "sample_logs" / "ohhell-kibitz")
    at_once = kibitz.statistics(logs)["ohhell"].estimates
    monkeypatch.setattr("stats.summary.summaries._SUMS_AT_ONCE", 500)
    assert kibitz.statistics(logs)["ohhell"].estimates.equals(at_once)
