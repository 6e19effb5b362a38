"""A real Dask scheduler and two workers, on loopback."""

import json
import socket
import subprocess
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from threading import Thread

import pytest

import kibitz
from benchmarks.entrants import unruly
from cardtable.runtime import cluster as clustering
from logparse.pipeline import corpus
from tests.kibitz.arena.processes import running, until
from tests.kibitz.arena.test_programs import STATELESS
from tests.kibitz.arena.test_tournaments import everything, kept
from tests.support import SAMPLES, oracle

pytestmark = pytest.mark.slow

# Dask looks for its own address by aiming a socket at a public one, unless every host is given. This would stop that.
GUARD = """
import runpy, sys
def guard(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.sendto") and isinstance(arguments[1], tuple):
        if arguments[1][0] != "127.0.0.1":
            print(event, arguments[1], file=open(strays, "a"), flush=True)
            raise PermissionError(arguments[1])
strays = sys.argv.pop(1)
sys.addaudithook(guard)
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Dask:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.strays = folder, stack, folder / "strays"
        listening = ("--port", 0, "--scheduler-file", folder / "address")
        self.scheduler = self.start("distributed.cli.dask_scheduler", *LOOPBACK, *listening)
        until(lambda: (folder / "address").exists() and (folder / "address").read_text().endswith("}"))
        self.address = json.loads((folder / "address").read_text())["address"]
        self.client = stack.enter_context(oracle("distributed").Client(self.address, set_as_default=False))
        self.workers = [self.worker() for _ in range(2)]
        self.client.wait_for_workers(2, 120)

    def start(self, module, *arguments, **options):
        options = {"cwd": self.folder, "stderr": subprocess.DEVNULL} | options
        return self.stack.enter_context(running("-c", GUARD, self.strays, module, *arguments, **options))

    def worker(self):
        options = ("--nthreads", 1, "--no-nanny", "--local-directory", self.folder)
        return self.start("distributed.cli.dask_worker", self.address, *LOOPBACK, *options)

    def tasks_done(self):
        return sum(self.client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@contextmanager
def dask_in(folder):
    oracle("distributed")
    with ExitStack() as stack:
        yield (started := Dask(folder, stack))
    assert not started.strays.exists(), started.strays.read_text()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with dask_in(tmp_path_factory.mktemp("dask")) as started:
        yield started


def test_a_match_gives_the_same_on_the_cluster(dask, cli):
    command, before = ("match", "gin", "heuristic", "baseline", "--games", 2500, "--json"), dask.tasks_done()
    client = dask.start("kibitz", *command, "--cluster", dask.address, stdout=subprocess.PIPE)
    assert json.loads(client.communicate(timeout=300)[0]) == cli(*command, "--workers", 1).json
    assert dask.tasks_done() >= before + 3


def test_parsing_and_tuning_give_the_same_on_the_cluster(dask, cli, here, monkeypatch):
    for threshold in ("_WORTH_SHARING_BYTES", "_WORTH_SHARING_HANDS"):
        monkeypatch.setattr(corpus, threshold, 0)
    Path("logs").symlink_to(SAMPLES / "ohhell-kibitz")
    for command in (("parse", "logs", "-o"), ("tune", "logs", "--budget", 0.2, "-o")):
        before, name = dask.tasks_done(), f"{command[0]}.toml"
        there = cli(*command, f"there-{name}", "--cluster", dask.address)
        assert there.status == cli(*command, name, "--workers", 1).status == 0
        assert dask.tasks_done() >= before + 2
    assert Path("there-tune.toml").read_text() == Path("tune.toml").read_text()
    theirs, ours = (kibitz.read(store).tables["ohhell"] for store in ("there-parse.toml", "parse.toml"))
    assert len(ours["plays"]) > 1000
    assert all(theirs[name].rows() == ours[name].rows() for name in ours)


def test_a_workers_own_error_is_not_blamed_on_the_scheduler(dask, tmp_path):
    with clustering.Cluster(dask.address) as cluster, pytest.raises(FileNotFoundError):
        list(cluster.map(Path.read_text, [tmp_path / "missing"]))


def test_a_worker_with_another_version_is_refused(dask, cli, monkeypatch):
    monkeypatch.setattr(clustering, "_version", lambda: "0.0.0")
    ran = cli("stats", SAMPLES / "gin-kibitz", "--cluster", dask.address)
    assert ran.status == 2
    assert "install the same on every machine" in ran.err


def test_a_worker_that_cannot_see_our_files_is_refused(dask, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("cardtable.runtime.cluster.scratch_folder", lambda: nullcontext(tmp_path / "unseen"))
    ran = cli("stats", SAMPLES / "gin-kibitz", "--cluster", dask.address)
    assert ran.status == 2
    assert f"cannot see our temporary folder {tmp_path}" in ran.err


def test_a_tournament_gives_the_same_though_a_worker_is_killed(dask, cli, here):
    bots = ("heuristic", "baseline", "random", f"outside={STATELESS}", f"cheat={unruly('cheats')}")
    command = ("tournament", "cribbage", *bots, "--games", 8, "--seed", 7, "--move-seconds", 20, "--json")
    kept_at_the_kill = []

    def kill():
        until(lambda: kept(here / "there") >= 8)
        dask.workers[0].kill()
        kept_at_the_kill.append(kept(here / "there"))

    (killer := Thread(target=kill)).start()
    there = cli(*command, "-o", "there", "--cluster", dask.address)
    killer.join()
    assert kept_at_the_kill[0] < 30 < kept("there")
    assert len(dask.client.nthreads()) == 1
    assert there.json == cli(*command, "-o", "here", "--workers", 1).json
    assert everything("there") == everything("here")


def test_a_lost_scheduler_is_named_and_the_tournament_resumes_without_it(dask, cli, here, monkeypatch):
    monkeypatch.setattr(clustering, "_CONNECT_SECONDS", 3)
    command = ("tournament", "cribbage", "baseline", "random", "--games", 200, "-o", "out", "--json")
    dask.client.close()
    (killer := Thread(target=lambda: until(lambda: kept(here / "out")) and dask.scheduler.kill())).start()
    lost = cli(*command, "--cluster", dask.address)
    killer.join()
    assert (lost.status, f"{dask.address} was lost" in lost.err) == (1, True)
    assert cli(*command, "--workers", 1).json["games"] == 200


@pytest.mark.parametrize("noticed", ["running", "connecting", "closed"])
@pytest.mark.parametrize("more", [[], [-2]], ids=["before an answer is fetched", "before a chunk is sent"])
def test_a_lost_scheduler_is_named_whenever_it_goes(noticed, more, tmp_path, monkeypatch):
    monkeypatch.setattr(clustering, "_CONNECT_SECONDS", 3)

    def chunks():
        yield -1
        until(lambda: [one.status for one in cluster._client.futures.values()] == ["finished"])
        doomed.scheduler.kill()
        until(lambda: noticed == "running" or cluster._client.status in (noticed, "closed"))
        yield from more

    with dask_in(tmp_path) as doomed, clustering.Cluster(doomed.address) as cluster:
        doomed.client.close()
        with pytest.raises(OSError, match=f"{doomed.address} was lost"):
            list(cluster.map(abs, chunks()))


def test_a_scheduler_that_is_not_there_is_named(cli, monkeypatch):
    oracle("distributed")
    monkeypatch.setattr(clustering, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        ran = cli("match", "gin", "random", "random", "--cluster", address)
    assert ran.status == 1
    assert f"no Dask scheduler answers at {address}" in ran.err
