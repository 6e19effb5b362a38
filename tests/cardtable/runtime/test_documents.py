"""A parameter file, or a bot's options, past a stated limit is refused before it is parsed."""

import json
import tomllib
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardtable.players.entrants import entrant
from cardtable.players.parameters import Parameters
from cardtable.runtime.documents import MOST_BYTES, MOST_LEVELS, LimitError, check_limits
from cardtable.runtime.errors import UsageError

KEY = ".".join(["a"] * 45_000)
PAST_A_LIMIT = {
    "key.toml": (f"version = 1\n{KEY} = 1", "line 2: a key is over the limit of 16 dotted parts"),
    "heading.toml": (f"version = 1\n\n[{KEY}]", "line 3: a key is over"),
    "quoted.toml": ("version = 1\n" + " . ".join(['"=,"', "'#'"] * 9000) + " = 1", "line 2: a key is over"),
    "inline.toml": (f"version = 1\nx = '''\n\"'''\ny = {{{KEY} = 1}}", "line 4: a key is over"),
    "arrays.toml": ("version = 1\nx = " + "[" * 50_000, "line 2: brackets are nested past the limit of 16"),
    "objects.json": ('{"a":' * 50_000, "line 1: brackets are nested"),
    "values.json": ('{"version": 1, "gin": [' + "0," * 600_000 + "0]}", "limit of about 500,000 values"),
    "large.toml": ("version = 1\n#" + "x" * MOST_BYTES, "limit of 16 MB"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_in_little_memory(tmp_path, name):
    text, message = PAST_A_LIMIT[name]
    (tmp_path / name).write_text(text)
    tracemalloc.start()
    try:
        with pytest.raises(UsageError, match=f"{name}: .*{message}"):
            Parameters.load(tmp_path / name)
        assert tracemalloc.get_traced_memory()[1] < 2 * MOST_BYTES
    finally:
        tracemalloc.stop()


def test_the_limit_is_exact():
    check_limits(".".join("a" * MOST_LEVELS) + " = " + "[" * MOST_LEVELS + "1.5, " * 99 + "]" * MOST_LEVELS)
    for text in (".".join("a" * (MOST_LEVELS + 1)) + " = 1", "[" * (MOST_LEVELS + 1)):
        with pytest.raises(LimitError):
            check_limits(text)


@pytest.mark.slow
@given(st.text("\"'\\#.[{\n=a", max_size=8))
def test_marks_in_strings_and_comments_do_not_count_and_hide_nothing(awkward):
    name = json.dumps(awkward + ".[" * 40)
    text = f"{name} = {name} # {name}\n"
    assert len(tomllib.loads(text)) == 1
    check_limits(text)
    with pytest.raises(LimitError, match="line 2"):
        check_limits(f"{text}{KEY[:99]} = 1")


def test_a_huge_unknown_key_or_very_many_give_a_short_message(tmp_path):
    keys = "".join(f"k{number} = 1\n" for number in range(20_000))
    (tmp_path / "s.toml").write_text(f"version = 2\n{'x' * 100_000} = 1\n[gin.policy]\n{keys}")
    with pytest.raises(UsageError, match="and 19996 more") as refusal:
        Parameters.load(tmp_path / "s.toml")
    assert len(str(refusal.value).replace(str(tmp_path), "")) < 500


@pytest.mark.parametrize("bot", [f"heuristic:{KEY}=1", "heuristic:" + "knock.base=1," * 9000, f"search:{KEY}"], ids=len)
def test_a_bots_options_have_limits_too(bot):
    with pytest.raises(UsageError, match="over the limit of 200 characters each") as refusal:
        entrant("gin", bot)
    assert len(str(refusal.value)) < 200


def test_a_checksum_is_ignored(tmp_path):
    (tmp_path / "s.toml").write_text('version = 2\nchecksum = "anything"\n[gin]')
    assert Parameters.load(tmp_path / "s.toml")["gin"] == Parameters.load("untuned")["gin"]
