import shutil

import pytest

from tests.promises.checks import FIRST


@pytest.fixture
def frozen(tmp_path, monkeypatch):
    """A copy of the first release's files, as the current folder. Opening a database would touch the real one."""
    shutil.copytree(FIRST, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path
