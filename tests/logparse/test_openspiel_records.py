"""OpenSpiel's records, against OpenSpiel itself on random games."""

import json
import random
from itertools import compress

import polars as pl
import pytest

import kibitz
from tests.support import oracle

pytestmark = pytest.mark.slow


def random_game(name, settings, chance):
    """A finished state. Gin's players lean to knocking, melding and low deadwood, or few hands would be scored."""
    pyspiel = oracle("pyspiel")
    state, utilities = pyspiel.load_game(name, settings).new_initial_state(), pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
    skill = chance.choice([0, 0.9, 1]) if name == "gin_rummy" else 0
    while not state.is_terminal():
        legal = state.legal_actions()
        if not state.is_chance_node() and chance.random() < skill:
            if legal[-1] < 52:
                hand = state.hands()[state.current_player()]
                legal = [min(legal, key=lambda card: utilities.min_deadwood([one for one in hand if one != card]))]
            elif legal[-1] >= 55:
                legal = [one for one in legal if one >= 55]
        state.apply_action(chance.choice(legal))
    return state


def playthrough(state):
    settings = ",".join(f"{key}={value}" for key, value in state.get_game().get_parameters().items())
    lines = [
        f"game: {state.get_game().get_type().short_name}",
        "GameType.long_name = generated",
        f"GetParameters() = {{{settings}}}",
    ]
    lines += [f"action: {action}" for action in state.history()]
    return "\n".join([*lines, "IsTerminal() = True", f"Returns() = {state.returns()}", ""])


def read(tmp_path, states):
    (tmp_path / "games.txt").write_text("".join(map(playthrough, states)))
    reading = kibitz.read(tmp_path / "games.txt")
    assert reading.problems == []
    return reading


def test_oh_hell(tmp_path):
    chance = random.Random(1)
    settings = [
        {
            "players": chance.randint(3, 7),
            "off_bid_penalty": chance.random() < 0.5,
            "points_per_trick": chance.randint(0, 3),
        }
        for _ in range(2000)
    ]
    states = [random_game("oh_hell", one, chance) for one in settings]
    scores = read(tmp_path, states).tables["ohhell"]["scores"]
    assert scores["points"].to_list() == [points for state in states for points in state.returns()]


def test_gin(tmp_path):
    chance = random.Random(2)
    settings = [{"oklahoma": chance.random() < 0.3, "gin_bonus": chance.choice([20, 25])} for _ in range(1000)]
    states = [random_game("gin_rummy", one, chance) for one in settings]
    results = read(tmp_path, states).tables["gin"]["results"]
    assert [-points if winner else points for winner, points in results.select("winner", "points").rows()] == [
        state.returns()[0] for state in states
    ]
    assert set(results["ending"]) == {"knock", "gin", "void"}
    assert results["undercut"].any()


def test_cribbage(tmp_path):
    chance = random.Random(3)
    states = [random_game("cribbage", {"winner_bonus_reward": 0.0}, chance) for _ in range(200)]
    (tmp_path / "games.txt").write_text("".join(map(playthrough, states)))
    tables = kibitz.read(tmp_path / "games.txt").tables["cribbage"]
    # OpenSpiel gives 4 for a flush in the crib without the starter, which the rules do not.
    cribs = tables["shows"].filter(stage="crib").join(tables["cuts"].select("hand_id", "card"), on="hand_id")
    suits = pl.col("cards").list.eval(pl.element().cast(pl.String).str.slice(1)).list.unique()
    flushes = cribs.filter(suits.list.len() == 1, suits.list.first() != pl.col("card").cast(pl.String).str.slice(1))
    points = pl.concat(
        [tables["results"].select("hand_id", "seat", "points"), flushes.select("hand_id", "seat", points=4)],
        how="vertical_relaxed",
    )
    totals = (
        points.join(tables["deals"].select("hand_id", "game_id"), on="hand_id")
        .group_by("game_id", "seat")
        .sum()
        .sort("game_id", "seat")
    )
    theirs = [int(score) for state in states for score in str(state).split("Scores: ")[1].split()[:2]]
    # Where a game ends in the pegging, the actions do not show how much more of that deal OpenSpiel counted.
    shown_out = ["Phase: Play" not in str(state) for state in states for _ in range(2)]
    assert totals["points"].filter(shown_out).to_list() == list(compress(theirs, shown_out))
    flushed = flushes.join(tables["deals"], on="hand_id")["game_id"].implode()  # which may end a game early for us
    assert ((totals["points"] >= pl.Series(theirs)) | totals["game_id"].is_in(flushed)).all()


def test_an_episode_names_its_players(tmp_path):
    state = random_game("oh_hell", {"players": 3}, random.Random(4))
    info = {"actionHistory": list(map(str, state.history())), "TeamNames": ["Ann", "Bob", "Ann"]}
    episode = {"configuration": {"openSpielGameString": str(state.get_game())}, "steps": [], "info": info}
    (tmp_path / "1.json").write_text(json.dumps(episode))
    tables = kibitz.read(tmp_path).tables["ohhell"]
    assert tables["seats"]["player"].to_list() == ["Ann#0", "Bob", "Ann#2"]
    assert tables["scores"]["points"].to_list() == state.returns()
