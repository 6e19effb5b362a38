import pytest

from tests.kibitz.live.servers import serving


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), seed=1) as running:
        yield running


@pytest.fixture(autouse=True)
def no_error_is_logged(caplog):
    yield
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelname == "ERROR"] == []
