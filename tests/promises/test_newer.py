"""What a later release wrote is refused in plain words, and left as it is. Each has things that we do not know."""

import json
import shlex
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

import kibitz
from kibitz.live.server.web import Site
from tests.kibitz.live.servers import serving
from tests.promises.checks import contents

REFUSAL = "version 2, and this kibitz reads up to 1: upgrade kibitz"
LOG_REFUSAL = "version 3, and this kibitz reads up to 2: upgrade kibitz"
READING = [
    "run {} -o out",
    "parse {} -o out",
    "stats {}",
    "report {} -o out.html",
    "tune {} -o out.toml",
    "evaluate bundled {}",
    "review {} -o out.html",
    "audit {}",
    "sql 'select 1' {}",
    "convert {} -o out",
    "formats --check {}",
]


@pytest.fixture
def frozen(frozen, monkeypatch):
    """A server that wrongly starts fails the test, and does not hold it for ever."""
    monkeypatch.setattr(Site, "serve", lambda *_: pytest.fail("the server started"))
    return frozen


def assert_refused(cli, call, status=2, refusal=REFUSAL):
    before = contents(Path())
    ran = cli(*shlex.split(call))
    assert (ran.status, refusal in ran.out + ran.err) == (status, True), (call, ran.err)
    assert contents(Path()) == before, call


@pytest.mark.parametrize("name", ["strategy.toml", "strategy.json"])
def test_a_newer_parameter_file(name, frozen, cli):
    newer = {"version": 3, "bridge": {}, "gin": {"policy": {"signals": 1}}}
    Path(name).write_text(json.dumps(newer) if "json" in name else "version = 3\n[bridge]\n[gin.policy]\nsignals = 1")
    for call in [
        "run logs -o out --start {}",
        "tune logs -o out.toml --start {}",
        "stats logs --parameters {}",
        "report logs -o out.html --parameters {}",
        "review logs --parameters {}",
        "review --compare {} bundled --game gin",
        "evaluate {} logs",
        "match gin heuristic@{} baseline --logs out",
        "match gin cmd:false@{} baseline",
        "tournament gin search@{} baseline -o out",
        "bot check heuristic@{} --game gin",
        "play gin --parameters {} --logs out",
        "serve --port 0 --data out --parameters {}",
        "advise gin --port 0 --parameters {}",
    ]:
        assert_refused(cli, call.format(name), refusal="version 3, and this kibitz reads up to 2: upgrade kibitz")


NEWER_LOG = "kibitz 3\n\ngame bridge rubber\nseat 0 Ann\n\nhand vulnerable\n"


@pytest.mark.slow
@pytest.mark.parametrize("first_line", ["kibitz 3", "kibitz 3 compact"])
def test_a_newer_log(first_line, frozen, cli):
    ours = next(Path("logs").glob("gin-*")).read_text(encoding="utf-8").removeprefix("kibitz 1")
    Path("newer.kibitz").write_text(first_line + ours + NEWER_LOG.removeprefix("kibitz 3"))
    for call in READING:
        assert_refused(cli, call.format("newer.kibitz"), status=1, refusal=LOG_REFUSAL)


def test_a_newer_log_among_others_costs_only_itself(frozen):
    texts = [path.read_text(encoding="utf-8") for path in sorted(Path("logs").iterdir())]
    newer = texts[0].replace("kibitz 1", "kibitz 3") + NEWER_LOG
    Path("joined.kibitz").write_text("".join([texts[0], newer, *texts[1:]]), encoding="utf-8")
    joined = kibitz.read("joined.kibitz")
    assert joined.totals["hands_read"] == kibitz.read("logs").totals["hands_read"]
    assert [LOG_REFUSAL in one.message for one in joined.problems] == [True, True]
    assert joined.problems[0].line == texts[0].count("\n") + 1


def test_a_newer_store(frozen, cli):
    Path("events/kibitz-store.json").write_text(json.dumps({"version": 3, "sources": "elsewhere", "shards": [1]}))
    Path("events/transcripts/0123.parquet").write_text("a shard")
    for call in [call.format("events") for call in READING]:
        assert_refused(cli, call, refusal="version 3, and this kibitz reads up to 2: upgrade kibitz")
    for call in ["parse logs -o events", "parse logs -o events --prune", "run logs -o .", "stats ."]:
        assert_refused(cli, call, refusal="version 3, and this kibitz reads up to 2: upgrade kibitz")


def write_newer_database(path, tables):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"PRAGMA user_version = 2; {tables}")


@pytest.mark.parametrize("tables", ["DROP TABLE terms; CREATE TABLE seasons (season)", ""], ids=["other", "more"])
def test_a_newer_tournament_record(tables, frozen, cli):
    write_newer_database("league/tournament.sqlite", tables or "ALTER TABLE results ADD seconds")
    for log in Path("league/logs").iterdir():
        log.unlink()
    Path("league/logs").rmdir()
    for call in [
        "standings league",
        "standings league -o out",
        "tournament gin baseline random -o league",
        "tournament gin baseline random -o league --amend",
        "tournament gin baseline random -o league --format ladder --rounds 1",
        "ladder join league search",
        "ladder leave league Ann",
    ]:
        assert_refused(cli, call)


def test_a_newer_tournament_file(frozen, cli, tmp_path_factory):
    Path("cup.toml").write_text('stages = ["swiss"]\nversion = 2\ngame = "bridge"\noutput = "out"\n')
    assert_refused(cli, "tournament cup.toml")
    assert_refused(cli, f"serve --port 0 --data {tmp_path_factory.mktemp('data')} --tournament cup.toml")


def test_a_newer_servers_folder(frozen, cli):
    Path("data").mkdir()
    write_newer_database("data/tables.sqlite", "CREATE TABLE halls (hall)")
    assert_refused(cli, "serve --port 0 --data data")


def test_a_newer_table_is_told_which_protocol_we_speak(cli):
    ran = cli("bot", "stdio", "baseline", stdin='{"type": "start", "protocol": 2, "tables": []}\n')
    assert (ran.status, ran.out) == (2, "")
    assert "speaks version 2 of the protocol, and this kibitz 1" in ran.err


def test_a_newer_bot_forfeits_and_is_told_why():
    bot = shlex.join(
        [sys.executable, "-S", "-c", 'input(); print(\'{"protocol": 2, "wants": []}\', flush=True); input()']
    )
    (penalty,) = kibitz.match("cribbage", [f"new=cmd:{bot}", "baseline"], games=1).penalties
    assert "speaks version 2 of the protocol, and not 1" in penalty["reason"]


@pytest.mark.parametrize("hello", [{"type": "hello", "as": "bot"}, {"type": "greeting", "as": "coach", "table": 7}])
def test_a_newer_client_is_told_which_protocol_the_server_speaks(hello, tmp_path):
    with serving(tmp_path) as server, server.socket() as socket:
        socket.send(json.dumps(hello | {"protocol": 2}))
        answer = json.loads(socket.recv(60))
    assert answer == {"type": "refused", "reason": "this server speaks version 1 of the protocol, not 2"}
