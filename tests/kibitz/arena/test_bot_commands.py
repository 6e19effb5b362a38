"""`kibitz bot new`, `check` and `stdio`."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import kibitz
from benchmarks.entrants import unruly
from cardtable.games.registry import GAMES
from cardtable.matches.protocol.messages import Start, request
from tests.kibitz.arena.test_programs import SHORT, against_random
from tests.support import ROOT, unavailable

PATIENT = ("--move-seconds", 20)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_starter_passes_the_check_in_its_own_game_and_beats_random(game, cli, here):
    assert f"kibitz bot check {game}_bot.py" in cli("bot", "new", game).out
    ran = cli("bot", "check", f"{game}_bot.py", "--games", 2, "--json", *PATIENT)
    reports = ran.json["bots"][0]["games"]
    assert (ran.status, list(reports)) == (0, [game])
    assert reports[game]["moves"] > 0
    assert not reports[game]["warnings"]
    scores = against_random(game, f"{game}_bot.py", games=400 if game == "holdem" else 12)["score"].sum(axis=0)
    assert scores.argmax() == 0


def test_a_starter_in_javascript_passes_and_is_never_overwritten(cli, here):
    if not shutil.which("node"):
        unavailable("node is not installed")
    assert "check mine.js" in cli("bot", "new", "cribbage", "-o", "mine.js").out
    assert cli("bot", "check", "mine.js", "--games", 1, *PATIENT).out.startswith("cribbage: passed")
    Path("mine.js").write_text("hours of work")
    assert cli("bot", "new", "gin", "-o", "mine.js").status == 2
    assert Path("mine.js").read_text() == "hours of work"


def script(answer, after=""):
    source = f"import json, sys, time\nfor line in sys.stdin:\n m = json.loads(line); {answer}\n{after}"
    return f"cmd:{shlex.join([sys.executable, '-IS', '-uc', source])}"


ANSWER = "print(json.dumps({'protocol': 1, 'move': m.get('legal', ['call'])[0]}))"
RIGHT = f"m['type'] == 'end' or {ANSWER}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "told"),
    [
        (unruly("never-flushes"), ["timeout, at the start", "flush after each answer"]),
        (unruly("debugs"), ["garbled, in hand 1", "'thinking...'", "standard error"]),
        (unruly("cheats"), ["it played 'ZZ'", "the legal moves were", '"type":"move"']),
        (unruly("crashes"), ["RuntimeError: no idea", "Traceback"]),
        (script("print('{\"protocol\": 1}', end='')"), ["has no newline after it"]),
        (script("print('{\"protocol\": 7}')"), ["version 7 of the protocol"]),
        (script("print(m['legal'][0] if 'legal' in m else '{\"protocol\": 1}')"), ['a JSON object with "move"']),
        (script(ANSWER), ["answer", "`end`"]),
        (script(RIGHT, "sys.exit(4)"), ["after game", "status 4"]),
    ],
    ids=range(9),
)
def test_the_check_says_what_is_wrong(bot, told, cli):
    ran = cli("bot", "check", bot, "--game", "holdem", "--games", 20, "--start-seconds", 1.5, *PATIENT)
    assert ran.status == 1
    for words in told:
        assert words in ran.out


@pytest.mark.slow
def test_the_check_warns_and_traces(cli):
    erratic = "m['type'] == 'end' or print(json.dumps({'protocol': 1, 'move': random.choice(m.get('legal', 'x'))}))"
    bot = script(f"import random; print('hmm', file=sys.stderr); {erratic}", "time.sleep(9)")
    ran = cli("bot", "check", bot, "--game", "ohhell", "--games", 1, "--trace", *PATIENT)
    assert ran.status == 0
    assert "played the same cards differently" in ran.out
    assert "does not exit" in ran.out
    assert {line[0] for line in ran.err.splitlines()} >= set("<>!")


@pytest.mark.slow
def test_the_check_finds_the_game_of_a_bot_that_names_none(cli, here):
    Path("mine.py").write_text("class Bot:\n def choose(self, view):\n  return view.legal[0 * view.to_call]")
    (result,) = cli("bot", "check", "mine.py", "--games", 4, "--json", *PATIENT).json["bots"]
    assert (result["passed"], list(result["games"])) == (True, ["holdem"])
    assert "no move in ohhell, gin, cribbage" in result["games"]["holdem"]["warnings"][0]
    Path("mine.py").write_text("class Bot: pass")
    assert cli("bot", "check", "mine.py").out.count("at the start") == 1


@pytest.mark.slow
def test_a_bundled_player_plays_the_same_over_the_protocol(here, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    served = f"cmd:{shlex.quote(sys.executable)} -m kibitz bot stdio heuristic"
    for ending in ("", "@untuned"):
        ours = against_random("ohhell", f"heuristic{ending}", games=1).tallies
        assert np.array_equal(against_random("ohhell", served + ending, games=1).tallies, ours)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("bot", ["baseline", "file.py"])
def test_stdio_answers_each_message(game, bot, cli, here, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    Path("file.py").write_text("class Mine:\n def choose(self, view): return view.legal[-1]")
    rules = GAMES[game].rules(SHORT[game])
    table = GAMES[game].table(rules, "abc"[: rules.players], 1, 0)
    asked = request(game, table.view(table.to_move))
    lines = "".join(f"{json.dumps(one)}\r\n\n" for one in (Start(game, rules, 0, table.players).message(), asked))
    ran = cli("bot", "stdio", bot, stdin=lines + "oops\n")
    ready, answer = map(json.loads, ran.out.splitlines())
    assert ready == {"protocol": 1}
    assert answer["move"] in asked["legal"]
    assert (ran.status, ran.err.partition(" is not")[0]) == (2, "kibitz: line 5 of the input")


def test_the_manual_has_every_key_of_every_message():
    manual = (ROOT / "docs" / "bots.md").read_text(encoding="utf-8")
    for name, game in GAMES.items():
        table = game.table(game.rules(), "abcd"[: game.rules().players], 0, 0)
        keys = [*request(name, table.view(0))["view"], *Start(name, game.rules(), 0, ()).message()]
        assert not [key for key in [*keys, *vars(kibitz.Limits())] if f"`{key}`" not in manual]
