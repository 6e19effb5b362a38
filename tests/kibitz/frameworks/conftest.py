import shutil
from pathlib import Path

import pytest

from tests.support import unavailable


def _project(name, compiler, tmp_path):
    if not shutil.which(compiler):
        unavailable(f"{compiler} is not installed")
    return Path(shutil.copytree(Path(__file__).with_name(name), tmp_path / name))


@pytest.fixture
def course(tmp_path):
    """A student's project, with the entry in staticgame/Player.hs."""
    return _project("course", "ghc", tmp_path)


@pytest.fixture
def contest(tmp_path):
    """A folder with the engine in its package, and no entry."""
    return _project("contest", "javac", tmp_path)
