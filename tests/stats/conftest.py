import pytest

import kibitz


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """Logs of matches between bundled players, read back."""
    folder = tmp_path_factory.mktemp("played")
    kibitz.match("ohhell", ["heuristic", "baseline", "random", "baseline"], games=24, seed=11, logs=folder)
    kibitz.match("gin", ["ladder", "baseline"], games=24, seed=12, logs=folder)
    return kibitz.read(folder)
