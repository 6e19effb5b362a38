"""Compiled code is kept between processes, and is never stale."""

import os
import pickle
import subprocess
import sys

import numba
import pytest

from cardtable import deadwood
from cardtable.games.gin.arrange import arrange
from cardtable.games.holdem.ranking import describe
from cardtable.runtime import compiling
from cardtable.runtime.jit.folders import source_hash
from cardtable.runtime.workers import Workers

SCRIPT = """
from typing import NamedTuple
from numba.core import event
from cardtable.runtime.jit import kernel

class Box(NamedTuple):
    width: int
    height: int

class Flipped(NamedTuple):
    height: int
    width: int

Flipped.__name__ = "Box"

@kernel
def width(box):
    return box.width

@kernel
def double(box):
    return 2 * width(box)

with event.install_recorder("numba:compile") as recorder:
    print(double(Box(1, 5)), double(Flipped(1, 5)), width(Box(3, 4)))
print(len(recorder.buffer) // 2)
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)

    def started(cache="cache"):
        environment = os.environ | {"KIBITZ_CACHE": str(tmp_path / cache), "TMPDIR": str(tmp_path)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-c", "import script"], cwd=tmp_path, env=environment, **pipes)

    return started


def compiled_by(process, warning=""):
    out, err = process.communicate()
    assert out.startswith("2 10 3\n"), err
    assert err.count("Set KIBITZ_CACHE") == bool(warning)
    assert warning in err
    return int(out.split()[-1])


@pytest.mark.slow
def test_each_kernel_is_compiled_once_by_all_processes_together(start):
    assert sum(map(compiled_by, [start(), start()])) == 5
    assert compiled_by(start()) == 0


@pytest.mark.slow
def test_a_damaged_file_is_made_again(start, tmp_path):
    compiled_by(start())
    for path in (tmp_path / "cache").glob("*/*.kernel"):
        path.write_bytes(path.read_bytes()[:100])
    assert compiled_by(start()) == 3


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="each user has their own temporary folder")
def test_a_spare_folder_stands_in_for_the_cache_unless_others_could_write_to_it(start, tmp_path):
    assert compiled_by(start("script.py/cache")) == 5
    assert compiled_by(start("script.py/cache")) == 0
    next(tmp_path.glob("kibitz-cache-*")).chmod(0o777)
    assert compiled_by(start("script.py/cache"), warning=str(tmp_path / "script.py" / "cache")) == 5


@pytest.mark.slow
def test_a_numba_that_is_not_known_compiles_and_caches_through_its_public_interface(start, tmp_path):
    script = SCRIPT.replace('Flipped.__name__ = "Box"', "")
    (tmp_path / "script.py").write_text(f"import numba\nnumba.__version__ = '0.99.0'\n{script}")
    assert compiled_by(start()) > compiled_by(start()) == 0
    assert {path.suffix for path in (tmp_path / "cache").rglob("*") if path.is_file()} == {".nbi", ".nbc"}


@pytest.mark.slow
def test_a_worker_that_compiles_is_heard_by_its_parent(tmp_path, monkeypatch):
    monkeypatch.setenv("KIBITZ_CACHE", str(tmp_path))
    heard = []
    with compiling.listening(lambda: heard.append(True)), Workers(2) as pool:
        assert list(pool.map(describe, [1 << 25])) == ["ace high"]
        assert not heard
        assert list(pool.map(arrange, [0])) == [[]]
    assert heard


def test_a_bot_can_pickle_a_kernel_or_call_it_from_numba():
    assert pickle.loads(pickle.dumps(deadwood)) is deadwood
    assert numba.njit(lambda hand: 2 * deadwood(hand))(0b1011) == 2 * (1 + 2 + 4)


def test_a_promised_kernel_takes_its_arguments_by_name():
    assert deadwood(hand=0b1011) == 1 + 2 + 4


def test_the_key_follows_what_a_module_imports_and_not_where_it_lies(tmp_path):
    sources = {
        "top": "from cardtable import (\n    middle,\n)",
        "middle": "from cardtable import X",
        "__init__": "from cardtable.leaf import X",
        "leaf": "X = 1",
        "other": "",
    }

    def key(changed, remarks=""):
        (folder := tmp_path / f"{changed}{len(remarks)}" / "cardtable").mkdir(parents=True)
        for name, text in sources.items():
            (folder / f"{name}.py").write_text(text + "\nY = 2" * (name == changed) + remarks)
        return source_hash(folder / "top.py", folder.parent)

    assert key("nothing") == key("other") != key("leaf")
    assert key("leaf", '  # why\n\n"""What it\nis."""\n') == key("leaf", "\n") != key("leaf", "\nZ = '# no comment'")
