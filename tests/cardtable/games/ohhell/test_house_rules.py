"""House rules are data: the scoring, the hands without trumps, and tables from 2 to 10."""

import pytest

import kibitz
from cardtable.games.ohhell import GAME
from cardtable.games.ohhell.kernels import points
from cardtable.runtime.errors import UsageError


@pytest.mark.parametrize(
    ("rules", "made_two", "made_none", "missed_by_three"),
    [
        ("monash", 12, 10, 0),
        ("every-trick", 12, 10, 4),
        ("oh-heck", 7, 5, -3),
        ("wizard", 40, 20, -30),
        ("squared", 14, 10, -30),
        ("classic,zero_bonus=-5,miss_penalty=10", 12, 5, -10),
    ],
)
def test_scoring(rules, made_two, made_none, missed_by_three):
    record = GAME.rules(rules).record()
    assert [points(record, *case) for case in ((2, 2), (0, 0), (1, 4))] == [made_two, made_none, missed_by_three]


def test_schedules():
    assert [len(GAME.rules(f"squared,players={players}").schedule) for players in (2, 5, 6)] == [20, 23, 20]
    assert len(GAME.rules("squared,players=6,decks=2").schedule) == 24
    with pytest.raises(UsageError, match="from 1 to 12 cards"):
        GAME.rules("sizes=13")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "players"), [("oh-heck,sizes=13-2-1,no_trumps=1-3", 4), ("squared,sizes=25", 2), ("wizard", 10)]
)
def test_matches_under_house_rules_are_logged_and_read_back(tmp_path, rules, players):
    result = kibitz.match(
        "ohhell", ["heuristic", *["random"] * (players - 1)], games=10 * players, rules=rules, logs=tmp_path
    )
    reading = kibitz.read(tmp_path)
    assert reading.problems == []
    scores = kibitz.statistics(reading)["ohhell"].counts.sort("score")
    assert scores["player"][-1] == "heuristic"
    assert result.games == 10 * players
    assert reading.tables["ohhell"]["deals"]["trump"].null_count() == ("no_trumps" in rules) * 2 * result.games


def test_rules_that_no_bot_can_play_are_refused():
    with pytest.raises(UsageError, match="two decks"):
        kibitz.match("ohhell", ["random"] * 4, games=4, rules="decks=2")
