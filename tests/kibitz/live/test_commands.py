"""play, serve and join, as people run them."""

import json
import re
import socket
import sys
from contextlib import ExitStack, contextmanager, suppress
from threading import Thread
from urllib.parse import urlsplit

import pytest

import kibitz
from cardtable.games.gin.events import GameEnd, Result
from kibitz.live.asking import Ask, Choice, card_choices
from kibitz.live.console import typed
from logparse.formats.interface import each
from tests.kibitz.live.servers import PATIENCE, Server, announced, command, eventually, serving

# It takes its time, so that there is a game in progress to drop out of.
SLOW_BOT = """
import json, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print('{"protocol": 1}', flush=True)
    elif message["type"] == "move":
        time.sleep(0.01)
        print(json.dumps({"move": message["legal"][-1]}), flush=True)
"""


@contextmanager
def flaky_line(port, cut_after):
    """A relay to a port of this machine. It cuts its first connection after so many bytes from the server."""
    connections = []

    def carry(source, target, limit):
        with suppress(OSError):
            while limit > 0 and (data := source.recv(4096)):
                target.sendall(data)
                limit -= len(data)
        for end in (source, target):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def accept():
        with suppress(OSError):
            while True:
                near = stack.enter_context(listener.accept()[0])
                far = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
                Thread(target=carry, args=(near, far, sys.maxsize), daemon=True).start()
                Thread(target=carry, args=(far, near, sys.maxsize if connections else cut_after), daemon=True).start()
                connections.append(near)

    with ExitStack() as stack, socket.create_server(("127.0.0.1", 0)) as listener:
        Thread(target=accept, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}", connections
        with suppress(OSError):
            listener.shutdown(socket.SHUT_RDWR)


def result_of(process):
    out, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, err
    return json.loads(out), err


@pytest.mark.slow
def test_two_processes_play_gin_to_100_through_a_drop_and_the_log_agrees_after_a_kill(tmp_path, cli):
    with command("serve", "--port", 0, "--data", tmp_path, "--table", "gin Ann Bob", "--seed", 3, "--json") as serve:
        opened = announced(serve)
        assert opened["url"].startswith("http://127.0.0.1:")
        ann, bob = (seat["link"] for seat in opened["tables"][0]["seats"])
        with (
            flaky_line(urlsplit(opened["url"]).port, cut_after=20_000) as (relay, connections),
            command("join", opened["url"] + ann, "heuristic", "--json") as first,
            command("join", relay + bob, "baseline", "--json") as second,
        ):
            (result, _), (same, told) = result_of(first), result_of(second)
    assert len(connections) == 2
    assert "Back in the seat" in told
    assert result == same
    assert (result["status"], result["forfeits"], max(result["totals"]) >= 100) == ("over", [], True)
    logs = kibitz.read(tmp_path / "logs")
    events = list(logs.events())
    assert list(logs.problems) == []
    assert [sum(one.points for one in each(Result, events) if one.winner == seat) for seat in (0, 1)] == result[
        "totals"
    ]
    assert each(GameEnd, events)[0].winner == result["totals"].index(max(result["totals"]))
    players = cli("stats", tmp_path / "logs", "--json").json["games"]["gin"]["players"]
    assert [players[name]["points"] for name in ("Ann", "Bob")] == result["totals"]
    with command("serve", "--port", 0, "--data", tmp_path, "--json") as serve:
        again = announced(serve)
        (past,) = Server(again["url"], again["token"], tmp_path).call("/api/lobby")[1]["past"]
    assert (past["status"], past["totals"]) == ("over", result["totals"])


@pytest.mark.slow
def test_a_killed_server_loses_no_finished_hand(tmp_path):
    with command("serve", "--port", 0, "--data", tmp_path, "--table", "cribbage Ann baseline", "--json") as serve:
        opened = announced(serve)
        table = opened["tables"][0]
        with Server(opened["url"], "", tmp_path).visit(table["seats"][0]["link"]) as person:
            scored = person.play_as_person(hands=2)
            serve.kill()
    assert len(kibitz.read(tmp_path / "logs").tables["cribbage"]["deals"]) == 2
    with serving(tmp_path) as server, server.visit(table["watch"]) as spectator:
        past = spectator.until("table")
    assert (past["status"], past["hands"], past["scene"]["sheet"]) == ("stopped", 2, scored["scene"]["sheet"])


@pytest.mark.slow
def test_a_killed_game_in_the_terminal_loses_no_finished_hand(tmp_path):
    with command("play", "holdem", "raiser", "--seed", 1, "--logs", tmp_path) as play:
        play.stdin.write("fold\nfold\n")
        play.stdin.flush()
        eventually(lambda: any(log.read_text().count("\nhand ") == 2 for log in tmp_path.glob("*.kibitz")))
    assert (len(kibitz.read(tmp_path).tables["holdem"]["deals"]), len(list(tmp_path.glob("*.kibitz")))) == (2, 1)


@pytest.mark.slow
def test_a_killed_entrant_takes_its_seat_again_from_a_new_process(server, tmp_path, cli):
    (tmp_path / "slow.py").write_text(SLOW_BOT)
    table, bot = server.table("gin", None, "heuristic"), f"cmd:{sys.executable} {tmp_path / 'slow.py'}"
    link = server.url + table["seats"][0]["link"]
    with server.visit(table["watch"]) as spectator, command("join", link, bot, "--name", "Zoë") as first:
        spectator.until("table", lambda table: "{0} discards" in str(table.get("lines")))
        first.kill()
        assert spectator.until("table", lambda table: table["away"])["status"] == "playing"
    result = cli("join", link, "baseline", "--json").json
    assert (result["players"], result["status"], result["forfeits"]) == (["Zoë", "heuristic"], "over", [])
    assert "The game is over" in cli("join", link, "baseline").out


def test_an_entrants_bot_that_crashes_forfeits_and_its_author_is_told_why(server, cli):
    table = server.table("cribbage", None, "baseline")
    ran = cli("join", server.url + table["seats"][0]["link"], f"cmd:{sys.executable} -c 'exit(3)'", "--json")
    assert ran.json["forfeits"] == [[0, "crash"]]
    assert "The game is forfeited: crash" in ran.err


@pytest.mark.slow
def test_a_tournament_file_mixes_the_organisers_bots_with_those_that_join(tmp_path, cli):
    plan = tmp_path / "cup.toml"
    plan.write_text(
        'game = "holdem"\nformat = "knockout"\ngames = 8\n[entrants]\nAnn = ""\nB = "random"\nC = "raiser"\n'
    )
    with command("serve", "--port", 0, "--data", tmp_path, "--tournament", plan, "--json") as serve:
        opened = announced(serve)
        result = cli("join", opened["url"] + opened["tournaments"][0]["entrants"]["Ann"], "heuristic", "--json").json
    assert (result["finished"], result["games"], result["penalties"]) == (True, 16, [])


def test_wrong_calls_are_explained(server, cli, tmp_path):
    table = server.table("gin", None, None)
    seat = server.url + table["seats"][0]["link"]
    for arguments, error in [
        (["join", server.url, "baseline"], "give the whole link"),
        (["join", seat + "0", "baseline"], "not for any seat"),
        (["join", seat, "baselin"], "did you mean 'baseline'"),
        (["serve", "--port", urlsplit(server.url).port, "--data", tmp_path], "it is in use"),
        (["serve", "--port", 0, "--data", tmp_path, "--table", "gin"], "--table takes a game and its seats"),
        (["play", "gin", "random", "random"], "players must be 2"),
        (["advise", "bridge"], "there is no game"),
    ]:
        ran = cli(*arguments)
        assert (ran.status, error in ran.err) == (2, True), ran.err


ANYTHING = ["nonsense", "0", "1", "pass", "draw", "knock", "check", "call"]
CARDS = [rank + suit for rank in [*"kqj", "10", *"98765432a"] for suit in "cdhs"]
PAIRS = [f"{one} {other}" for place, one in enumerate(CARDS) for other in CARDS[place + 1 : place + 10]]


@pytest.mark.parametrize(
    ("game", "options", "tries", "item"),
    [
        ("ohhell", ["baseline", "baseline", "--rules", "sizes=2-3"], CARDS, r"Bid \d, took \d: exact +1\d"),
        ("gin", ["heuristic", "--rules", "most_hands=1"], CARDS, r"Deadwood, \d+ less \d+ +\d+"),
        ("cribbage", ["baseline", "--rules", "most_hands=1"], PAIRS + CARDS * 4, r"Fifteen( \w+[♣♦♥♠])+ +2"),
        ("holdem", ["baseline", "--hands", 3], [], r"Won +\+\d"),
    ],
)
def test_play_asks_again_after_a_slip_itemises_the_score_and_logs_the_game(game, options, tries, item, cli, tmp_path):
    typing = "\n".join(["hint", *(ANYTHING + tries) * (1 if game == "cribbage" else 30)])
    ran = cli("play", game, *options, "--seed", 1, "--name", "[red]Ann{1}", "--logs", tmp_path, stdin=typing)
    assert ran.status == 0
    for wanted in ("Hint: ", "That is not a move", "Final: ", "[red]Ann{1} "):
        assert wanted in ran.out
    assert re.search(item, ran.out)
    logs = kibitz.read(tmp_path)
    assert list(logs.problems) == []
    assert "[red]Ann{1}" in logs.tables[game]["seats"]["player"]


def test_leaving_keeps_the_finished_hands(cli, tmp_path):
    ran = cli("play", "holdem", "raiser", "--seed", 1, "--logs", tmp_path, stdin="fold\nfold\nquit\n")
    assert "You have left" in ran.out
    assert len(kibitz.read(tmp_path).tables["holdem"]["deals"]) == 2


def test_moves_are_read_as_people_type_them():
    cards = Ask("", card_choices("Discard", [35, 0]))
    for text in ("th", "10H", "10♥", " 10 h ", "discard 10h"):
        assert typed(cards, text).move == "TH"
    pair = Ask("", [Choice("5C TD", "Lay away [5C] [TD]", ["5C", "TD"])])
    assert all(typed(pair, text) for text in ("10d 5c", "5C,TD", "5ctd", "lay away 5c 10d"))
    words = Ask("", [Choice("fold", "Fold"), Choice("call", "Check"), Choice("raise", "Bet 2")])
    assert [typed(words, text).move for text in ("f", "c", "CHECK", "bet", "bet 2", "r")] == [
        *("fold", "call", "call"),
        *["raise"] * 3,
    ]
    bids = Ask("", [Choice(str(bid), f"Bid {bid}") for bid in (0, 10)])
    assert typed(bids, "bid 10").move == "10"
    wrong = [(cards, "9h"), (cards, "th ac"), (cards, ""), (pair, "5c"), (words, "bet 9"), (bids, "1"), (bids, "b")]
    assert [typed(ask, text) for ask, text in wrong] == [None] * len(wrong)
