"""The promises only grow, and their checks can fail."""

from types import SimpleNamespace

import pytest

from tests.promises import promised
from tests.promises.checks import FROZEN, broken


@pytest.mark.parametrize("release", sorted(FROZEN.glob("*/promised.txt")), ids=lambda path: path.parent.name)
def test_all_that_a_release_promised_is_still_promised(release):
    assert set(release.read_text(encoding="utf-8").splitlines()) - set(promised.every_promise()) == set()


@pytest.mark.parametrize(
    ("path", "changed"),
    [
        ("NAME.rows[].n", {"a": {"rows": [{"n": 1}, {"count": 2}]}}),
        ("NAME.rows[].n", {"a": {"rows": []}}),
        ("f(a, *, b=1)", SimpleNamespace(f=lambda a: 0)),
        ("f(a, *, b=1)", SimpleNamespace(f=lambda a, b: 0)),
        ("f(a, *, b=1)", SimpleNamespace(f=lambda a, b=2: 0)),
        ("f(a, *, b=1)", SimpleNamespace(f=lambda b=1, a=0: 0)),
        ("f(a, *, b=1)", SimpleNamespace(f=lambda a, c, b=1: 0)),
    ],
)
def test_a_loss_is_noticed_and_an_addition_is_not(path, changed):
    grown = SimpleNamespace(f=lambda a, b=1, c=0: 0) if "(" in path else {"a": {"rows": [{"n": 1, "more": 2}]}}
    assert not broken([path], grown)
    assert broken([path], changed)
