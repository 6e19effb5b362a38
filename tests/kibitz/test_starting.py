"""The commands for a new install."""

import os
import subprocess
import sys
import time
from multiprocessing import active_children

import pytest

from kibitz.jobs.warm_up import compiling_ahead
from tests.support import ROOT, SAMPLES


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_samples_are_written_whole_and_may_be_written_again(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "kibitz run sample_logs" in cli("samples").out
    assert cli("samples", "--json").json["files"] == len(contents(SAMPLES))
    assert contents(tmp_path / "sample_logs") == contents(SAMPLES)
    cli("samples", "--examples")
    assert contents(tmp_path / "examples") == contents(ROOT / "examples")


def test_samples_never_replace_a_users_file(cli, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    ran = cli("samples", "-o", tmp_path)
    assert ran.status == 2
    assert "README.md is there already" in ran.err
    assert list(contents(tmp_path).values()) == [b"mine"]


def test_compile_refuses_a_wrong_game_or_a_folder_that_cannot_keep_it(cli, tmp_path, monkeypatch):
    assert "did you mean 'gin'" in cli("compile", "ginn").err
    (tmp_path / "file").touch()
    monkeypatch.setenv("KIBITZ_CACHE", str(tmp_path / "file" / "cache"))
    ran = cli("compile", "gin")
    assert ran.status == 2
    assert "set KIBITZ_CACHE" in ran.err


@pytest.mark.slow
def test_a_first_run_explains_its_wait_and_after_compile_there_is_none(tmp_path):
    def compiles(command):
        environment = os.environ | {"KIBITZ_CACHE": str(tmp_path / "cache")}
        call = [sys.executable, "-m", "kibitz", *command.split()]
        ran = subprocess.run(call, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
        return ran.stderr.count("Compiling for this machine")

    assert compiles("match ohhell heuristic baseline baseline --games 1") == 1
    compiles("compile ohhell")
    compiles("samples")
    assert compiles("run sample_logs/ohhell-monash -o out --budget 0.2 --review-budget 0.2") == 0
    assert compiles("match ohhell search random baseline --games 1 --logs logs") == 0


@pytest.mark.slow
def test_compiling_ahead_fills_an_empty_cache_and_leaves_nothing_running(tmp_path, monkeypatch):
    monkeypatch.setenv("KIBITZ_CACHE", str(tmp_path))
    monkeypatch.setattr("cardtable.runtime.jit.Kernel.is_cached", property(lambda _: False))
    before = set(active_children())
    with compiling_ahead(["ohhell"]):
        (helper,) = set(active_children()) - before
        while not any(tmp_path.glob("*/*.callee")):
            assert helper.is_alive()
            time.sleep(0.2)
    assert set(active_children()) == before
