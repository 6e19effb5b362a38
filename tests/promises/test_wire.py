"""The promised messages and routes, on a real server."""

import pytest

from tests.kibitz.live.servers import announced, command, serving
from tests.promises.checks import broken
from tests.promises.promised import GAMES, JSON, MESSAGES, ROUTES, VIEWS

SHORT = {"ohhell": "sizes=2", "gin": "most_hands=1", "cribbage": "most_hands=1", "holdem": ""}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), seed=1) as running:
        yield running


def table_for_a_guest(server, game):
    others, more = ["baseline"] * (2 if game == "ohhell" else 1), {"hands": 2} if game == "holdem" else {}
    return server.table(game, None, *others, rules=SHORT[game], pace=0, hints=False, **more)


def heard(server, link, choose=lambda legal: legal[0]):
    """The first message of each type that a bot gets in a whole game."""
    messages = {}
    with server.visit(link, "bot", name="Ann") as client:
        while not messages.keys() & {"over", "refused"}:
            messages.setdefault((message := client.receive())["type"], message)
            if message["type"] == "start":
                client.send(protocol=1)
            elif message["type"] == "move":
                client.send(move=choose(message["legal"]))
    return messages


@pytest.mark.parametrize("game", GAMES)
def test_a_view_has_the_promised_keys(game, server):
    messages = heard(server, table_for_a_guest(server, game)["seats"][0]["link"])
    assert "forfeit" not in messages
    assert broken(VIEWS[game], messages["move"]["view"]) == broken(VIEWS[game], messages["end"]["view"]) == {}


def test_each_message_has_the_promised_keys(server):
    links = [table_for_a_guest(server, "cribbage")["seats"][0]["link"] for _ in range(2)]
    messages = heard(server, f"{links[0]}0") | heard(server, links[0], lambda _: "pass") | heard(server, links[1])
    assert {kind: faults for kind, paths in MESSAGES.items() if (faults := broken(paths, messages[kind]))} == {}


@pytest.mark.slow
def test_each_route_gives_the_promised_answer(server):
    answers = {}

    def ask(route, key="", body=None):
        method, path = route.split()
        status, answers[route] = server.call(path.replace("ID", key), body, method=method)
        assert status in (200, 201), (route, answers[route])
        return answers[route]

    table = {"game": "cribbage", "rules": "most_hands=1", "seats": [{"name": "Ann"}, {"bot": "baseline"}]}
    ask("DELETE /api/tables/ID", ask("POST /api/tables", body=table)["id"])
    played = ask("POST /api/tables", body=table)
    heard(server, played["seats"][0]["link"])
    server.wait(f"/table/{played['id']}/log", lambda log: "kibitz 1" in log)
    ask("GET /api/tables/ID", played["id"])
    assert "game cribbage" in ask("GET /table/ID/log", played["id"])
    assert "<html" in ask("GET /table/ID/review", played["id"])
    entrants = [{"name": "Ann"}, {"bot": "baseline"}]
    cup = {"game": "cribbage", "format": "knockout", "entrants": entrants, "games": 2, "pace": 0}
    key = ask("POST /api/tournaments", body=cup)["id"]
    for route in ("GET /api/tournaments/ID", "POST /api/tournaments/ID/start", "DELETE /api/tournaments/ID"):
        ask(route, key)
    assert {route: faults for route, paths in ROUTES.items() if (faults := broken(paths, answers[route]))} == {}


def test_join_prints_the_promised_keys(server, cli):
    link = table_for_a_guest(server, "cribbage")["seats"][0]["link"]
    assert broken(JSON["join"], cli("join", server.url + link, "baseline", "--json").json) == {}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["serve", "advise"])
def test_a_server_prints_the_promised_keys(name, tmp_path):
    with command(name, *(["--data", tmp_path] if name == "serve" else ["gin"]), "--port", 0, "--json") as process:
        assert broken(JSON[name], announced(process)) == {}
