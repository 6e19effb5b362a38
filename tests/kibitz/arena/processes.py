"""Real processes, for the tests that kill them."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil

from tests.support import ROOT

ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return found


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def noted(file):
    return list(map(int, file.read_text().split())) if file.exists() else []


@contextmanager
def running(*arguments, **options):
    """Python, in a process group of its own."""
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, env=ENVIRONMENT, start_new_session=True, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()
