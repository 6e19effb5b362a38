"""The server's guards, limits and clocks, met as its visitors would meet them."""

import json
import re
import sqlite3
import time
from contextlib import suppress
from functools import partial

import pytest
import uvicorn
from websockets.exceptions import ConnectionClosed, InvalidStatus

import kibitz
from cardtable.games.penalties import Penalty
from cardtable.runtime.errors import UsageError
from kibitz.live.server.web import Address, about
from logparse.formats.interface import each
from tests.kibitz.live.servers import eventually, serving

SHORT = {"rules": "most_hands=1"}


def link(table, seat=0):
    return table["seats"][seat]["link"]


def refusal(server, link, *role, **more):
    with server.visit(link, *role, **more) as client:
        return client.until("refused")["reason"]


def penalties(server, table):
    logs = kibitz.read(server.folder / "logs" / f"{table['id']}.kibitz")
    return [(one.seat, str(one.fault), one.reason) for one in each(Penalty, list(logs.events()))]


def test_only_the_organiser_opens_and_closes_tables(server):
    table = server.table("gin", None, "baseline")
    seat_token, path = link(table).partition("#")[2], f"/api/tables/{table['id']}"
    for token in ("", "wrong", seat_token):
        assert server.call("/api/tables", {"game": "gin", "seats": [{}, {}]}, token)[0] == 403
        assert server.call("/api/tournaments", {"game": "gin", "format": "ladder"}, token)[0] == 403
        assert server.call(path, token=token, method="DELETE")[0] == 403
    public = json.dumps(server.call("/api/lobby", token="")[1])
    assert table["id"] in public
    assert seat_token not in public
    with server.visit(link(table), "bot") as bot:
        bot.until("move")
        assert server.call(path, method="DELETE")[0] == 200
        assert bot.until("over")["status"] == "stopped"


def test_a_seat_needs_its_own_token(server):
    table, other = server.table("gin", None, None), server.table("gin", None, None)
    for token in ("0" * 32, "é", server.token, link(other).partition("#")[2]):
        assert "not for any seat" in refusal(server, f"{table['watch']}#{token}")
    assert "not for any seat" in refusal(server, table["watch"], "bot")
    assert "no such table" in refusal(server, "/table/none")
    assert len(link(table).partition("#")[2]) * 4 == 128


def test_other_origins_and_host_names_are_refused(server):
    for headers in ({"Origin": "http://other.invalid"}, {"Origin": "null"}, {"Host": "other.invalid"}, {"Host": "["}):
        assert server.call("/api/lobby", headers=headers)[0] == 403
    assert server.call("/api/lobby", headers={"Origin": server.url})[0] == 200
    with pytest.raises(InvalidStatus, match="403"):
        server.socket(origin=server.url + "1")


def test_a_name_given_by_the_organiser_is_let_through(tmp_path):
    with serving(tmp_path, address=Address(names=["club.invalid"])) as server:
        assert server.call("/", headers={"Host": "club.invalid"})[0] == 200
        assert server.call("/", headers={"Host": "other.invalid"})[0] == 403


@pytest.mark.parametrize("bot", ["cmd:true", "examples/bot.py", "heuristic@strategy.toml", "search:ms=9999999"])
def test_no_program_file_or_option_is_taken_from_the_network(server, bot):
    for path, key in (("/api/tables", "seats"), ("/api/tournaments", "entrants")):
        status, answer = server.call(path, {"game": "gin", key: [{"name": "A"}, {"name": "B", "bot": bot}]})
        assert (status, answer["error"][:11]) == (400, "there is no")


@pytest.mark.parametrize(
    ("order", "error"),
    [
        ("{", "Invalid JSON"),
        ({"game": "gni", "seats": [{}, {}]}, "did you mean 'gin'"),
        ({"game": "gin", "seats": [{}] * 3}, "players must be 2"),
        ({"game": "gin", "seats": [{}, {}], "hands": 3}, "the rules decide"),
        ({"game": "holdem", "seats": [{}, {}], "hands": 0}, "from 1 to 500"),
        ({"game": "gin", "seats": [{"name": "x" * 41}, {}]}, "from 1 to 40"),
        ({"game": "gin", "seats": [{"name": "\x1b[2J"}, {}]}, "printable"),
        ({"game": "gin", "seats": [{}, {}], "seed": 1}, "seed: Extra inputs"),
    ],
)
def test_a_wrong_order_is_explained(server, order, error):
    status, answer = server.call("/api/tables", order)
    assert status == 400
    assert error in answer["error"]


@pytest.mark.slow
def test_the_limits_on_size_rate_and_connections(tmp_path):
    with serving(tmp_path, tables=1, spectators=1, hello_seconds=1, body_bytes=999) as server:
        table = server.table("gin", None, None)
        assert "as many as it takes" in server.call("/api/tables", {"game": "gin", "seats": [{}, {}]})[1]["error"]
        assert server.call("/api/tables", " " * 1000)[0] == 413
        with server.socket() as silent:
            assert "no `hello`" in silent.recv(10)
        with server.socket() as garbled:
            garbled.send("[]")
            assert "must be a `hello`" in garbled.recv(10)
        with server.visit(link(table)) as wordy:
            wordy.send(type="next", padding="x" * 4096)
            with pytest.raises(ConnectionClosed, match="1009"):
                wordy.until("nothing")
        with server.visit(table["watch"]) as hasty:
            hasty.until("table")
            assert "as many spectators" in refusal(server, table["watch"])
            with suppress(ConnectionClosed):
                for _ in range(300):
                    hasty.send(type="next")
            assert "20 messages a second" in hasty.until("refused")["reason"]
    with serving(tmp_path, connections=2, requests_a_second=2) as server:
        with server.socket(), server.socket(), pytest.raises(InvalidStatus, match="503"):
            server.socket()
        assert 429 in [server.call("/")[0] for _ in range(20)]


@pytest.mark.slow
def test_a_silent_seat_times_out_while_another_table_plays_on(tmp_path):
    with serving(tmp_path, person_seconds=600, bot_seconds=1.5, away_seconds=0.2) as server:
        idle, mute, gone, busy = (server.table("cribbage", None, "baseline", **SHORT) for _ in range(4))
        with server.visit(link(idle)) as person, server.visit(link(mute), "bot") as bot:
            person.until("table", lambda table: table["ask"])
            with server.visit(link(gone), "bot") as leaver:
                leaver.play_as_bot(moves=1)
            with server.visit(link(busy)) as other:
                assert other.play_as_person()["forfeits"] == []
            bot.play_as_bot(moves=0)
            assert bot.until("forfeit")["fault"] == "timeout"
            assert bot.until("over")["forfeits"] == [[0, "timeout"]]
            assert server.call(f"/api/tables/{idle['id']}")[1]["status"] == "playing"
        server.wait(f"/api/tables/{gone['id']}", lambda table: table["status"] == "over")
        assert penalties(server, mute) == [(0, "timeout", "no move came in 1.5 s")]
        assert penalties(server, gone) == [(0, "timeout", "its connection was down for too long")]


@pytest.mark.slow
def test_a_spectator_who_stops_reading_is_dropped_and_holds_up_nobody(tmp_path):
    with serving(tmp_path, backlog=20) as server:
        table = server.table("holdem", None, *["raiser"] * 9, hands=60)
        with server.socket(max_queue=1, close_timeout=0) as stalled, server.visit(link(table), "bot") as bot:
            stalled.send(json.dumps({"type": "hello", "protocol": 1, "table": table["id"]}))
            assert bot.play_as_bot()["games"] == 60
            assert '"status":"over"' not in list(stalled_messages(stalled))[-1]


def stalled_messages(socket):
    with suppress(ConnectionClosed):
        yield from socket


@pytest.mark.slow
def test_a_thinking_bot_holds_up_no_other_table(server):
    slow = server.table("ohhell", *["search"] * 4, rules="sizes=" + "-".join(["12"] * 64))
    quick = server.table("cribbage", None, "baseline")
    with server.visit(slow["watch"]) as spectator:
        spectator.until("table", lambda table: "bids" in str(table.get("lines")))
        with server.visit(link(quick), "bot") as bot:
            assert bot.play_as_bot()["status"] == "over"
        assert server.call(f"/api/tables/{slow['id']}", method="DELETE")[0] == 200  # it was still in play


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ohhell", "gin", "cribbage", "holdem"])
def test_search_plays_and_hints_in_every_game(server, game):
    terms = {"ohhell": {"rules": "sizes=3"}, "holdem": {"hands": 2}}.get(game, SHORT)
    table = server.table(game, None, *["search"] * (2 if game == "ohhell" else 1), **terms)
    with server.visit(link(table)) as person:
        asked = person.until("table", lambda table: table["ask"])
        person.send(type="hint")
        choice = person.until("advice")["advice"]["choice"]
        assert choice in asked["ask"]["choices"]
        person.send(type="move", asked=asked["asked"], move=choice["move"])
        ended = person.play_as_person()
    assert (ended["status"], ended["forfeits"]) == ("over", [])


@pytest.mark.parametrize(("answer", "fault"), [('{"move": "fold"}', "illegal"), ("hello", "garbled")])
def test_a_bots_wrong_answer_forfeits_with_the_reason_in_the_log(server, answer, fault):
    table = server.table("cribbage", None, "baseline", **SHORT)
    with server.visit(link(table), "bot") as bot:
        bot.play_as_bot(moves=0)
        bot.socket.send(answer)
        reason = bot.until("forfeit")["reason"]
        bot.until("over")
    assert penalties(server, table) == [(0, fault, reason)]


def test_a_persons_wrong_or_repeated_move_costs_nothing_and_a_reload_keeps_the_seat(server):
    table = server.table("cribbage", None, "baseline", **SHORT)
    with server.visit(link(table)) as first:
        asked = first.until("table", lambda table: table["ask"])
        move = asked["ask"]["choices"][0]["move"]
        for wrong in ({"asked": asked["asked"], "move": "XX"}, {"asked": asked["asked"] - 1, "move": move}):
            first.send(type="move", **wrong)
            first.until("notice")
        with server.visit(link(table)) as second:
            assert "taken over" in first.until("refused")["reason"]
            again = second.until("table")
            assert (again["scene"], again["ask"]) == (asked["scene"], asked["ask"])
            assert again["history"][0].startswith("Hand 1")
            assert second.play_as_person()["forfeits"] == []


def test_a_person_who_timed_out_of_a_hand_can_be_dealt_back_in(tmp_path):
    with serving(tmp_path, person_seconds=0.5) as server:
        table = server.table("holdem", None, "baseline", hands=500, pace=0.01)
        with server.visit(link(table)) as person:
            person.until("table", lambda table: table["forfeits"])
            person.send(type="next")
            assert person.until("table", lambda table: table["ask"])["forfeits"] == []


@pytest.mark.slow
def test_a_restart_keeps_finished_games_tokens_and_the_hands_of_an_open_table(tmp_path):
    with serving(tmp_path) as server:
        whole, part = server.table("gin", "baseline", "heuristic"), server.table("holdem", None, "baseline")
        before = server.wait(f"/api/tables/{whole['id']}", lambda table: table.get("scene"))
        with server.visit(link(part)) as person:
            person.send(type="move", asked=person.until("table", lambda table: table["ask"])["asked"], move="fold")
            person.until("table", lambda table: table["next"])
        with pytest.raises(UsageError, match="another server is using it"), serving(tmp_path):
            pass
    with serving(tmp_path) as again:
        assert again.token == server.token
        past = {table["id"]: (table["status"], table["games"]) for table in again.call("/api/lobby")[1]["past"]}
        assert past == {whole["id"]: ("over", 1), part["id"]: ("stopped", 1)}
        with again.visit(whole["watch"]) as spectator:
            assert spectator.until("table") == before
    assert set(kibitz.read(tmp_path / "logs").tables) == {"gin", "holdem"}


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ohhell", "gin", "cribbage", "holdem"])
def test_each_hand_is_logged_as_it_ends_and_a_closed_table_shows_each_seat_its_own_cards(server, game):
    table = server.table(
        game, None, *["baseline"] * (3 if game == "ohhell" else 1), rules="target=999" * (game == "gin")
    )
    log = server.folder / "logs" / f"{table['id']}.kibitz"
    with server.visit(link(table)) as person:
        scored = person.play_as_person(hands=2)
        assert len(kibitz.read(log).tables[game]["deals"]) == 2
        told = [line for text in person.texts for line in json.loads(text).get("lines", [])]
        person.send(type="next")
        person.until("table", lambda table: table["ask"])
        server.call(f"/api/tables/{table['id']}", method="DELETE")
        closed = person.until("table", lambda table: table["status"] == "stopped")
    logs = kibitz.read(log)
    assert (logs.problems, len(logs.tables[game]["deals"]), closed["hands"]) == ([], 2, 2)
    assert list(log.parent.glob("*.old-*")) == []
    assert server.call("/api/lobby")[1]["past"][0]["totals"] == closed["totals"] != [0] * len(closed["totals"])
    with server.visit(link(table)) as again:
        past = again.until("table")
    assert (past["scene"], past["history"], past["seat"]) == (scored["scene"], told, 0)


def test_a_bot_that_answers_no_ping_while_it_thinks_keeps_its_connection(tmp_path, monkeypatch):
    """uvicorn's own defaults are cut to a two-hundredth, and the client reads nothing while it thinks."""
    monkeypatch.setattr(uvicorn, "Config", partial(uvicorn.Config, ws_ping_interval=0.1, ws_ping_timeout=0.1))
    with serving(tmp_path, bot_seconds=60) as server:
        table = server.table("cribbage", None, "baseline", **SHORT)
        with server.visit(link(table), "bot") as bot:
            asked = bot.play_as_bot(moves=0)
            with bot.socket.protocol_mutex:
                time.sleep(0.6)
            bot.send(move=asked["legal"][0])
            assert bot.play_as_bot()["forfeits"] == []


def standings(server, tournament, done=lambda _: True):
    return server.wait(f"/api/tournaments/{tournament['id']}", done)["standings"]


@pytest.mark.slow
def test_a_round_robin_seats_guests_and_house_bots_and_resumes_after_a_restart(tmp_path):
    entrants = [{"name": "Ann"}, {"bot": "heuristic"}, {"bot": "random"}, {"name": "Absent"}]
    with serving(tmp_path) as server:
        _, hosted = server.call("/api/tournaments", {"game": "cribbage", "entrants": entrants, "games": 4})
        assert standings(server, hosted, lambda found: found["standings"]["games"] == 4)["finished"] is False
        assert server.call(f"/api/tournaments/{hosted['id']}", token="")[1]["links"] is None
        assert "not for any entrant" in refusal(server, f"{hosted['watch']}#QW5u.00", "bot")
        with server.visit(hosted["entrants"]["Ann"], "bot") as ann:
            ann.play_as_bot(moves=150)
    with serving(tmp_path) as server, server.visit(hosted["entrants"]["Ann"], "bot") as ann:
        ann.until("welcome")
        assert server.call(f"/api/tournaments/{hosted['id']}/start", {})[0] == 200
        result = ann.play_as_bot()
        past = server.call(f"/api/tournaments/{hosted['id']}")[1]["past"]
        assert server.call(f"/table/{past[0]['id']}/log")[1].startswith("kibitz 1")
    players = {one["name"]: (one["games"], one["forfeits"]) for one in result["players"]}
    assert players == {"Ann": (12, 0), "heuristic": (12, 0), "random": (12, 0), "Absent": (12, 12)}
    assert (result["winner"], result["players"][-1]["name"]) == ("heuristic", "Absent")
    logs = kibitz.read(tmp_path / "tournaments" / hosted["id"] / "logs")
    first_hands = (
        logs.tables["cribbage"]["deals"]
        .unique("game_id", keep="first")
        .join(logs.tables["cribbage"]["seats"].filter(seat=0), on="hand_id")
    )
    assert first_hands["cards"].n_unique() == len(first_hands) == 24  # no deal is played twice


@pytest.mark.slow
def test_a_ladder_takes_newcomers_by_invitation_and_plays_those_who_are_connected(server):
    order = {"game": "ohhell", "format": "ladder", "rules": "sizes=3", "table_size": 3, "games": 3}
    _, ladder = server.call("/api/tournaments", order | {"entrants": [{"bot": "baseline"}, {"bot": "heuristic"}]})
    assert "give a --name" in refusal(server, ladder["invitation"], "bot")
    assert "joined already" in refusal(server, ladder["invitation"], "bot", name="baseline")
    assert standings(server, ladder)["games"] == 0
    with server.visit(ladder["invitation"], "bot", name="Ann") as ann:
        own = f"{ladder['watch']}#{ann.until('welcome')['token']}"
        assert "joined already" in refusal(server, ladder["invitation"], "bot", name="Ann")
        ann.play_as_bot(moves=30)
    with server.visit(own, "bot") as ann:
        assert ann.until("welcome")["name"] == "Ann"
        ann.play_as_bot(moves=30)
        rows = eventually(lambda: (found := standings(server, ladder))["games"] >= 12 and found["players"])
        assert server.call(f"/api/tournaments/{ladder['id']}", token="", method="DELETE")[0] == 403
        assert server.call(f"/api/tournaments/{ladder['id']}", method="DELETE")[0] == 200
        assert ann.play_as_bot()["games"] >= 12
    assert {row["name"]: row["forfeits"] for row in rows} == {"Ann": 0, "baseline": 0, "heuristic": 0}


def test_the_databases_need_nothing_that_old_sqlite_lacks(tmp_path, monkeypatch):
    """Upserts came in 3.24 and 3.35, RETURNING in 3.35, and JSON functions were optional until 3.38."""
    statements, connect = [], sqlite3.connect

    def traced(*arguments, **options):
        (connection := connect(*arguments, **options)).set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    with serving(tmp_path) as server:
        order = {"game": "gin", "entrants": [{"bot": "random"}, {"bot": "baseline"}], "games": 2, **SHORT}
        standings(server, server.call("/api/tournaments", order)[1], lambda found: found["status"] == "over")
    assert {"entrants", "results", "tables", "games"} <= set(re.findall(r"INTO (\w+)", " ".join(statements)))
    assert [one for one in statements if re.search(r"ON CONFLICT|RETURNING|json_\w+\(|pragma_|\bOVER\b", one)] == []


def test_a_ladder_of_bots_with_no_last_round_plays_and_then_rests(server):
    order = {"game": "cribbage", "format": "ladder", "rules": "most_hands=1", "games": 2}
    _, ladder = server.call("/api/tournaments", order | {"entrants": [{"bot": "baseline"}, {"bot": "random"}]})
    path = f"/api/tournaments/{ladder['id']}"
    found = server.wait(path, lambda found: found["standings"]["games"] == 20 and found["status"] == "waiting")
    assert found["standings"]["rounds"] == 10
    server.call(path, method="DELETE")


def test_the_lobby_offers_only_rules_that_can_be_played():
    offered = about("ohhell")["rule_sets"]
    assert ("classic" in offered, "sheet" in offered) == (True, False)
    assert {"hook", "decks", "teams", "as_logged"} & set(offered["classic"]) == {"hook"}
