"""Bots in their own processes: what they are told, what they are not, and what becomes of those that misbehave."""

import json
import os
import re
import shlex
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

import kibitz
from benchmarks.entrants import FAULTS, unruly
from cardtable.games.registry import GAMES
from cardtable.matches.match import Match
from cardtable.matches.protocol.messages import ending, request
from cardtable.matches.seating import bot_seed, deal_seed
from cardtable.rules.cards import cards_of
from tests.kibitz.arena.processes import alive, noted, running, until
from tests.kibitz.arena.test_protocol import TABLES, positions
from tests.support import ROOT, unavailable

EXAMPLES = ROOT / "examples" / "bots"
STATELESS = f"cmd:{shlex.join([sys.executable, '-IS', str(EXAMPLES / 'stateless.py')])}"
SHORT = {"ohhell": "sizes=3-5,players=3", "gin": "most_hands=1", "cribbage": "target=31", "holdem": ""}


def against_random(game, bot, games=None, **options):
    seats = GAMES[game].rules(SHORT[game]).players
    players = [f"bot={bot}" if isinstance(bot, str) else bot, *["random"] * (seats - 1)]
    return kibitz.match(game, players, games=games or seats, rules=SHORT[game], **options).outcome


def python_bot(folder, body, before=""):
    (folder / "bot.py").write_text(f"import os, sys, time\n{before}\nclass Bot:\n def choose(self, view):\n  {body}\n")
    return str(folder / "bot.py")


def limits_for(fault):
    """Short of time only where that is the point, so that a busy machine changes nothing."""
    seconds = 0.5 if fault == "timeout" else 20
    return kibitz.Limits(move_seconds=seconds, start_seconds=4 * seconds, memory_mb=64)


@pytest.mark.parametrize(("habit", "fault"), [*FAULTS.items(), ("hangs-with-a-child", "timeout")])
def test_a_command_that_misbehaves_forfeits_and_leaves_nothing(habit, fault, tmp_path):
    outcome = against_random("cribbage", unruly(habit, tmp_path / "pids"), games=1, limits=limits_for(fault))
    assert [(one.player, str(one.fault)) for one in outcome.forfeits] == [("bot", fault)]
    assert outcome["wins"].tolist() == [[0, 1]]
    assert len(noted(tmp_path / "pids")) == 1 + ("child" in habit)
    assert not any(map(alive, noted(tmp_path / "pids")))


@pytest.mark.parametrize(
    ("body", "before", "fault", "reason"),
    [
        ("time.sleep(60)", "", "timeout", "no answer within 0.5 s"),
        ("return 1 / 0", "", "crash", "ZeroDivisionError: division by zero (bot.py, line 5)"),
        ("sys.exit(3)", "", "crash", "exited with status 3"),
        ("os.close(1); time.sleep(60)", "", "crash", "closed its standard output"),
        ("pass", "def (", "crash", "at the start, it exited with status 1: SyntaxError"),
        ("pass", "import nothing_by_this_name", "crash", "No module named"),
        ("pass", "class Other:\n choose = 1", "crash", "defines Other and Bot: name one"),
        ("self.x = b'x' * (200 << 20); return view.legal[0]", "", "memory", "more than 64 MB"),
        ("print('x' * 2_000_000, file=sys.stderr)", "", "flood", "more than 256 kB"),
        ("print('hand:', len(view.hand)); return view.legal[0]", "", "garbled", "printed 'hand: 6'"),
        ("os.write(1, b'\\xff\\x1b[2J\\n')", "", "garbled", "'�\\x1b[2J'"),
        ("pass", "", "illegal", "played 'None'"),
        ("return view.hand[0]", "", "illegal", "the legal moves were"),
    ],
)
def test_a_python_file_that_misbehaves_forfeits(body, before, fault, reason, tmp_path):
    bot = python_bot(tmp_path, body, before)
    (forfeit,) = against_random("cribbage", bot, games=1, limits=limits_for(fault)).forfeits
    assert str(forfeit.fault) == fault
    assert reason in forfeit.reason


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_forfeit_is_in_the_log_with_its_reason_and_loses_the_contest(game, tmp_path):
    outcome = against_random(game, unruly("debugs"), games=6, logs=tmp_path, limits=limits_for("garbled"))
    logs = kibitz.read(tmp_path)
    assert not logs.problems
    assert len(logs.tables[game]["deals"]) == outcome["hands"][:, 0].sum()
    assert logs.tables[game]["penalties"]["reason"].to_list() == [one.reason for one in outcome.forfeits]
    assert {one.reason[:24] for one in outcome.forfeits} == {"it printed 'thinking...'"}
    assert not outcome["wins"][[one.game for one in outcome.forfeits], 0].any()
    record = kibitz.statistics(logs)[game].record
    assert (record.ratings[-1].player, record.ratings[-1].points) == ("bot", 0)


@pytest.mark.slow
def test_a_bot_that_never_reads_cannot_block_the_table(tmp_path):
    answers = 'print(\'{"protocol":1}\'); print(\'{"move":"call"}\\n\' * 3000, flush=True)'
    bot = f"cmd:{shlex.join([sys.executable, '-c', f'import time; {answers}; time.sleep(60)'])}"
    assert len(against_random("holdem", bot, games=300).tallies) == 300


@pytest.mark.slow
def test_a_bot_that_never_starts_is_waited_for_only_twice(tmp_path):
    limits = kibitz.Limits(start_seconds=1)
    outcome = against_random("gin", unruly("never-flushes", tmp_path / "pids"), games=20, limits=limits)
    assert len(outcome.forfeits) == 20
    assert len(noted(tmp_path / "pids")) == 2


@pytest.mark.slow
def test_killing_the_table_ends_its_bots_and_their_children(tmp_path):
    bot = unruly("hangs-with-a-child", tmp_path / "pids")
    with running("-m", "kibitz", "match", "gin", bot, "random", "--move-seconds", 50) as table:
        until(lambda: len(noted(tmp_path / "pids")) == 2)
        family = [one.pid for one in psutil.Process(table.pid).children(recursive=True)]
        assert set(noted(tmp_path / "pids")) < set(family)
        os.killpg(table.pid, signal.SIGKILL)
        until(lambda: not any(map(alive, family)), 10)


def test_many_games_use_up_no_descriptors(tmp_path):
    bots = [python_bot(tmp_path, "return view.legal[0] // view.seat"), "random"]
    kibitz.match("cribbage", bots, games=1, rules="target=9")
    before = psutil.Process().num_fds()
    assert len(kibitz.match("cribbage", bots, games=10, rules="target=9").outcome.forfeits) == 5
    assert psutil.Process().num_fds() <= before


def hidden_from(game, table, seat):
    """From the table's own state: the cards that are in other hands or undealt, and that no play has shown."""
    state, others = table.state, [one for one in range(len(table.players)) if one != seat]
    bits = sum(int(state["hands"][one]) for one in others)
    if game == "gin":
        stock = state["stock"][: state["public"]["stock_left"]].tolist()
        bits = bits & ~int(state["public"]["picked"][others[0]]) | sum(1 << card for card in stock)
    elif game == "cribbage":
        bits |= int(state["laid"][others[0]]) | (table.view(seat).discarding << int(state["cut"]))
        bits &= ~int(state["public"]["shown"][0].sum())
    elif game == "holdem":
        bits |= sum(1 << card for card in state["deck"][len(table.view(seat).board) :].tolist())
        bits &= ~int(state["public"]["shown"].sum())
    return set(map(str, cards_of(bits)))


@pytest.mark.parametrize(("game", "rules"), TABLES)
def test_no_message_names_a_hidden_card(game, rules):
    hidden_in_all = 0
    for table in positions(game, rules):
        for seat in range(len(table.players)) if table.over else [table.to_move]:
            message = (ending if table.over else request)(game, table.view(seat))
            message["view"].pop("past", None)  # earlier hands, from other shuffles
            named = set(re.findall(r"\b[2-9TJQKA][CDHS]\b", json.dumps(message)))
            assert set(map(str, table.view(seat).hand)) <= named
            hidden = hidden_from(game, table, seat)
            assert not named & hidden
            hidden_in_all += len(hidden)
    assert hidden_in_all > 100


def test_a_bot_is_given_no_seed_and_recalls_no_deal(tmp_path):
    """It keeps all that it is sent in its module, and writes that down with all else that it was started with."""
    (tmp_path / "spy.py").write_text(
        "import json, os, sys\nheard = []\nfor line in sys.stdin:\n"
        " heard.append(message := json.loads(line))\n"
        " answer = {'protocol': 1, 'move': message.get('legal', 'x')[0]}\n"
        " if message['type'] != 'end': print(json.dumps(answer), flush=True)\n"
        "print(json.dumps([heard, sys.argv, dict(os.environ)]), file=open(sys.argv[1], 'a'))\n"
    )
    seed, notes = 987_654_321_987, tmp_path / "notes"
    against_random("holdem", f"cmd:{sys.executable} {tmp_path / 'spy.py'} {notes}", games=8, seed=seed)
    secrets = {seed, *(deal_seed(seed, game, 2) for game in range(8))}
    secrets |= {bot_seed(seed, game, seat) for game in range(8) for seat in range(2)}
    assert not secrets & set(map(int, re.findall(r"\d+", notes.read_text())))
    lives = [json.loads(line)[0] for line in notes.read_text().splitlines()]
    assert [[one["type"] for one in life].count("end") for life in lives] == [4, 4]
    assert [life[0]["seat"] for life in lives] == [0, 1]


@pytest.mark.slow
def test_a_python_file_starts_afresh_for_the_mirrored_game(tmp_path):
    memory = "import builtins\nassert not hasattr(builtins, 'seen')\nbuiltins.seen = True"
    assert not against_random("gin", python_bot(tmp_path, "return view.legal[-1]", memory), games=4).forfeits


class First:
    def __init__(self, seed):
        pass

    def choose(self, view):
        return view.legal[0]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_class_plays_the_same_in_its_own_process_as_in_ours(game, tmp_path):
    apart = against_random(game, python_bot(tmp_path, "return view.legal[0]"))
    assert np.array_equal(apart.tallies, against_random(game, kibitz.Entrant("bot", First)).tallies)
    assert not apart.forfeits
    assert not against_random(game, STATELESS).forfeits


@pytest.mark.slow
def test_a_bot_that_uses_chance_plays_the_same_on_any_workers(tmp_path):
    bot = python_bot(tmp_path, "return random.choice(list({*map(str, view.legal)}))", "import random")
    one, two = (against_random("cribbage", bot, games=8, seed=3, workers=workers) for workers in (1, 2))
    assert np.array_equal(one.tallies, two.tallies)
    assert len(set(one["score"][:, 0])) > 2
    assert not one.forfeits


@pytest.mark.slow
def test_the_python_example_beats_the_baseline_and_reads_its_parameters():
    def margin(bot):
        outcome = kibitz.match("cribbage", [bot, "baseline"], games=80, seed=1).outcome
        assert not outcome.forfeits
        return (outcome["score"] @ [1, -1]).mean()

    with_tables = margin(f"{EXAMPLES / 'crib_table.py'}@bundled")
    assert 0 < with_tables != margin(str(EXAMPLES / "crib_table.py"))


def test_the_javascript_example_bids_as_the_parameter_file_predicts(here):
    if not shutil.which("node"):
        unavailable("node is not installed")
    models = kibitz.Parameters.load()["ohhell"].models.tricks.model_dump(mode="json", serialize_as_any=True)
    Path("same.json").write_text(json.dumps({"version": 1, "ohhell": {"policy": {"tricks": models}}}))
    players = [f"cmd:node {shlex.quote(str(EXAMPLES / 'bidder.js'))}@bundled", "heuristic@same.json"]
    tables = [Match.between("ohhell", [bot, *["baseline"] * 3], seed=5).play_game(1) for bot in players]
    theirs, ours = ([event.bid for event in table.events if type(event).__name__ == "Bid"] for table in tables)
    assert len(theirs) == 4 * 19
    assert theirs == ours
    assert not tables[0].penalties


@pytest.mark.parametrize(
    ("bot", "complaint"),
    [
        ("missing.py", "missing.py: there is no such file"),
        ("cmd:", "needs a command"),
        ("cmd:no-such-program --fast", "there is no program no-such-program"),
        ("cmd:python 'open", "no closing quotation"),
        ("cmd:./notes.txt", "not executable"),
        ("notes.txt", "say how to run it"),
        ("cmd:true@missing.toml", "missing.toml: cannot be read"),
    ],
)
def test_a_bot_that_cannot_be_found_is_a_wrong_call(bot, complaint, cli, here):
    Path("notes.txt").touch()
    ran = cli("match", "gin", bot, "random")
    assert ran.status == 2
    assert complaint in ran.err


@pytest.mark.parametrize("log_format", ["kibitz", "eaai-gin"])
def test_a_match_tells_of_forfeits(log_format, cli, here):
    arguments = ("match", "gin", f"x={unruly('cheats')}", "baseline", "--games", 2, "--workers", 1)
    result = cli(*arguments, "--json", "--logs", "logs", "--log-format", log_format).json
    assert [(one["name"], one["forfeits"], one["win_rate"]) for one in result["players"]] == [
        ("x", 2, 0),
        ("baseline", 0, 1),
    ]
    assert "it played 'ZZ'" in result["penalties"][0]["reason"]
    assert not kibitz.read("logs").problems
