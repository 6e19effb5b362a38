"""The wheel works by itself: in a clean environment, outside the checkout, and without writing to its install."""

import json
import os
import subprocess
import sys
import venv
import zipfile

import pytest

from tests.support import ROOT, SAMPLES

pytestmark = pytest.mark.slow

PACKAGES = ("cardtable", "logparse", "stats", "reports", "kibitz")


def run(*command, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    ran = subprocess.run(list(map(str, command)), cwd=folder, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, so that both are tried."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--installer", "pip", "--outdir", folder, ROOT, folder=folder)
    return next(folder.glob("*.whl"))


def test_it_holds_every_file_of_the_packages_and_the_samples(wheel):
    wanted = {path.relative_to(ROOT).as_posix() for package in PACKAGES for path in files_in(ROOT / package)}
    wanted |= {
        f"kibitz/{path.relative_to(ROOT).as_posix()}" for path in files_in(SAMPLES) + files_in(ROOT / "examples")
    }
    with zipfile.ZipFile(wheel) as held:
        assert {name for name in held.namelist() if ".dist-info/" not in name} == wanted


def test_installed_it_does_the_main_job_and_plays_a_match(wheel, tmp_path):
    home, work = tmp_path / "environment", tmp_path / "work"
    venv.create(home, symlinks=os.name != "nt")
    programs = home / ("Scripts" if os.name == "nt" else "bin")
    work.mkdir()
    run(sys.executable, "-m", "pip", "--python", home, "install", "--no-compile", wheel, folder=work)
    installed = {path: path.stat().st_mtime_ns for path in files_in(home)}

    def kibitz(command):
        return run(programs / "kibitz", *command.split(), folder=work)

    kibitz("samples")
    job = json.loads(kibitz("run sample_logs/gin-eaai -o out --budget 0.2 --review-budget 0.2 --json"))
    assert job["games"]["gin"]["hands"] == job["totals"]["hands_read"] > 0
    assert "vegaEmbed" in (work / "out" / "report.html").read_text(encoding="utf-8")
    kibitz("bot new gin -o mine.py")
    match = json.loads(kibitz("match gin heuristic@out/strategy.toml mine.py --games 4 --json"))
    assert (match["games"], match["penalties"]) == (4, [])
    # Every module, so that a library that only the tests' environment has cannot go unnoticed.
    every_module = f"""
import importlib, pkgutil, re
for package in {PACKAGES}:
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, package + ".", lambda _: None):
        if not re.match(r"kibitz\\.(__main__|.*openspiel)", module.name):
            importlib.import_module(module.name)
"""
    run(programs / "python", "-c", every_module, folder=work)
    assert {path: path.stat().st_mtime_ns for path in files_in(home)} == installed
