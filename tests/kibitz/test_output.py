"""What the commands print: JSON, and tables in a narrow terminal."""

import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.cli.json_text import pieces
from kibitz.cli.text_tables import print_table
from tests.support import SAMPLES

TEXT = st.text(st.characters(exclude_categories=()), max_size=4)
VALUES = st.recursive(
    st.none() | st.integers(-(2**70), 2**70) | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=12,
)


@given(st.dictionaries(TEXT, VALUES, max_size=3))
def test_json_is_ascii_and_reads_back_as_the_standard_librarys_does(value):
    text = "".join(pieces(value))
    assert text.isascii()
    assert json.loads(text) == json.loads(json.dumps(value))


def test_json_takes_pairs_for_an_object_and_is_indented():
    value = {"a": {"b": {"c": iter([("d", [Path("x"), Decimal("1.50")])]), "e": iter([])}}}
    assert "".join(pieces(value)) == json.dumps({"a": {"b": {"c": {"d": ["x", "1.50"]}, "e": {}}}}, indent=2)


@pytest.mark.slow
def test_the_same_logs_give_the_same_bytes(cli):
    logs = [SAMPLES / name for name in ("ohhell-monash", "gin-eaai", "cribbage-kibitz", "holdem-pokerstars")]
    first, second = (cli("stats", *logs, "--json", "--workers", 1).out for _ in range(2))
    assert first == second != ""


def test_a_wide_table_goes_on_below_and_breaks_no_figure(capsys):
    figures = [f"{place}0.5% to {place}9.5%" for place in range(1, 9)]
    print_table("", ["Player", *(f"A long heading, number {place}" for place in range(8))], [["Ann", *figures]], 1, 60)
    text = capsys.readouterr().out
    assert max(map(len, text.splitlines())) <= 60
    assert all(figure in text for figure in figures)
    assert text.count("Ann") == 3
