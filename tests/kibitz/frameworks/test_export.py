"""Exported bots, run as their users would run them, against `heuristic` itself."""

import sys
from dataclasses import replace

import numpy as np
import pytest

import kibitz
from cardtable.matches.match import Match
from tests.support import slow


def shaken(game, folder):
    """A parameter file in which no weight is zero, so that a feature that an export lacks would show."""
    strategy = kibitz.Parameters.load()[game]
    weights = strategy.policy.vector()
    policy = strategy.policy.with_vector(weights + np.random.default_rng(1).normal(0, 0.03 + abs(weights) / 20))
    kibitz.save(kibitz.Parameters({game: strategy.model_copy(update={"policy": policy})}), folder / "shaken.toml")
    return folder / "shaken.toml"


def without_arrangements(events):
    """A contest's bot arranges its own melds, and may pick others that are as good as the table's."""
    return [replace(one, step=0) for one in events if type(one).__name__ not in ("Meld", "Layoff")]


def agreeing_events(game, bot, file, rules, games):
    """The number of events in some games, which must go just as they do with `heuristic` in the bot's place."""
    seats, events = int(rules.partition("players=")[2] or (4 if game == "ohhell" else 2)), 0
    for index in range(games):
        others = [("baseline", "heuristic", "random")[(index + seat) % 3] for seat in range(seats - 1)]
        exported, own = (
            Match.between(game, [f"x={one}", *others], rules=rules).play_game(index).events
            for one in (bot, f"heuristic@{file}")
        )
        assert without_arrangements(exported) == without_arrangements(own)
        events += len(own)
    return events


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rules", "games"),
    [
        ("ohhell", "monash", 4),
        slow("ohhell", "classic,players=5", 5),
        slow("ohhell", "squared,players=3", 4),
        slow("ohhell", "oh-heck,trumps=off", 4),
        slow("ohhell", "wizard,players=2", 6),
        slow("ohhell", "every-trick,players=7", 4),
        ("gin", "eaai", 8),
        slow("gin", "oklahoma", 8),
        slow("gin", "monash", 8),
        slow("gin", "openspiel", 12),
        ("cribbage", "", 16),
    ],
)
def test_in_python(game, rules, games, tmp_path):
    bot = kibitz.export(file := shaken(game, tmp_path), tmp_path / "bot.py", game=game)
    assert agreeing_events(game, f"cmd:{sys.executable} -I -S {bot}", file, rules, games) > 100


@pytest.mark.parametrize("rules", [slow("monash"), slow("squared,players=3")])
def test_in_haskell(course, rules, tmp_path):
    bot = kibitz.export(file := shaken("ohhell", tmp_path), course / "Mine.hs", game="ohhell", rules=rules)
    assert agreeing_events("ohhell", bot, file, rules, 12) > 3000


@pytest.mark.parametrize("rules", [slow("eaai"), slow("oklahoma")])
def test_in_java(contest, rules, tmp_path):
    bot = kibitz.export(file := shaken("gin", tmp_path), contest / "Mine.java", game="gin", rules=rules)
    assert agreeing_events("gin", bot, file, rules, 12) > 1500


def test_the_heading_tells_of_the_tuning_and_stays_a_comment(tmp_path):
    strategy = kibitz.Parameters.load()["gin"]
    source = strategy.source.model_copy(
        update={"verdict": "Against \\u000a evil();\nmore it gained +3.", "hands": 1234}
    )
    tuned = replace(kibitz.Parameters({"gin": strategy.model_copy(update={"source": source})}), origin="mine.toml")
    heading = kibitz.export(tuned, tmp_path / "Mine.java", game="gin").read_text().partition("import")[0]
    assert all(line.startswith("//") and "\\" not in line for line in heading.splitlines())
    assert all(words in heading for words in ("heuristic@mine.toml", "1,234 hands", "+3."))


def test_it_replaces_only_its_own_unedited_file(cli, tmp_path):
    def export(name, game="gin", *more):
        return cli("export", "bundled", "--game", game, "-o", tmp_path / name, *more)

    assert export("bot.py", "gin", "--json").json == {"outputs": {"bot": str(tmp_path / "bot.py")}}
    assert export("bot.py").status == 0
    assert len(list(tmp_path.iterdir())) == 1
    (tmp_path / "bot.py").write_text((tmp_path / "bot.py").read_text() + "# mine\n")
    assert "is kept as" in export("bot.py").err
    (tmp_path / "Player.hs").write_text("module Player where\n")
    assert "a file of your own" in export("Player.hs", "ohhell").err
    assert "exported as .py or .java" in export("x.hs").err
    assert "no bot can be exported for holdem" in export("x.py", "holdem").err
    assert "no first offer" in export("X.java", "gin", "--rules", "monash").err
