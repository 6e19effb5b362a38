import numpy as np
import pytest

from cardtable.matches.match import Match
from cardtable.players.entrants import Bundled, Entrant
from cardtable.players.parameters import Parameters
from cardtable.runtime.errors import UsageError


@pytest.mark.parametrize("name", ["strategy.toml", "strategy.json"])
def test_a_file_reads_back_as_it_was_written(tmp_path, name):
    bundled = Parameters.load()
    awkward = {'a "b"\n[c].\\': bundled["gin"].opponents["ladder"]}
    written = Parameters({**bundled.strategies, "gin": bundled["gin"].model_copy(update={"opponents": awkward})})
    (tmp_path / name).write_text(written.text_for(tmp_path / name), encoding="utf-8")
    assert Parameters.load(tmp_path / name).strategies == written.strategies


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 1\n[gin.policy.knock]\nbsae = 1", r"gin.policy.knock.bsae: unknown key \(did you mean 'base'"),
        (
            "version = 1\n[gin.policy.knock]\nbase = 'high'",
            "gin.policy.knock.base: expected a valid number, not 'high'",
        ),
        ("version = 1\n[gin.policy.knock]\nbase = nan", "gin.policy.knock.base: expected a finite number"),
        ("version = 1\n[gin.policy.knock]\nbase = true", "gin.policy.knock.base: expected a valid number"),
        ("version = 1\n[ohhell.policy.tricks.side_cards]\nA = [1, 1]", r"side_cards.A\[2\]: a value is missing"),
        ("version = 1\n[gin]\npolicy = 3", "gin.policy: expected a table of keys, not 3"),
        ("version = 1\n[ginn]", r"ginn: unknown key \(did you mean 'gin'"),
        ("version = 3", "version 3, and this kibitz reads up to 2"),
        ("version = 2\nchecksum = 3", "checksum: expected text"),
        ("[gin]", "it has no `version`"),
        ("version = 1\n[gin", "line 2|end of document"),
    ],
)
def test_a_wrong_key_or_value_is_named(tmp_path, text, message):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(UsageError, match=message):
        Parameters.load(tmp_path / "s.toml")


def test_keys_left_out_are_untuned_and_a_game_left_out_is_bundled(tmp_path):
    (tmp_path / "s.toml").write_text("version = 1\n[gin.policy.knock]\nbase = -2")
    loaded, untuned = Parameters.load(tmp_path / "s.toml"), Parameters.load("untuned")
    assert (loaded["gin"].policy.knock.base, loaded["gin"].policy.draw) == (-2, untuned["gin"].policy.draw)
    assert loaded["ohhell"] == Parameters.load()["ohhell"]


@pytest.mark.parametrize(("game", "seats"), [("ohhell", 4), ("gin", 2)])
def test_every_section_of_the_policy_changes_the_heuristics_play(game, seats):
    def play(policy):
        players = [Entrant("it", Bundled(game, "heuristic", policy)), *["baseline"] * (seats - 1)]
        return Match.between(game, players, rules="classic" * (game == "ohhell")).play(20).tallies

    policy = Parameters.load()[game].policy
    usual = play(policy)
    for name, section in policy.sections():
        changed = policy.model_copy(update={name: section.with_vector(-2 * section.vector() - 1)})
        assert not np.array_equal(play(changed), usual), name
