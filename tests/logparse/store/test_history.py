"""What a store keeps when its logs change."""

import os
import re
from itertools import count

import polars as pl
import pytest

import kibitz
from logparse.store.history import gone_hands
from tests.logparse.logs import KINDS, figures, generated, main_file, put, quick_first

_SECONDS = count(1_800_000_000, 86_400)


@pytest.fixture
def day(cli, tmp_path):
    """Leaves just these files in the folder of logs, and parses it. Gives what the store then holds."""

    def parse(files, *flags):
        for old in tmp_path.glob("logs/*"):
            old.unlink()
        second = next(_SECONDS)
        for file in put(tmp_path / "logs", files).iterdir():
            os.utime(file, (second, second))
        parse.ran = cli("parse", tmp_path / "logs", "-o", tmp_path / "store", "--workers", 1, *flags)
        return kibitz.read(tmp_path / "store")

    return parse


def hands(reading):
    return reading.totals["hands_read"]


@pytest.fixture
def alone(tmp_path_factory):
    return lambda files: kibitz.read(put(tmp_path_factory.mktemp("alone") / "logs", files))


def under_the_same_names(kind, seed, games=1):
    return dict(zip(generated(kind), generated(kind, games, seed).values(), strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("kind", quick_first(["eaai-gin", *(kind for kind in KINDS if kind != "eaai-gin")]))
def test_a_log_that_is_written_anew_each_day_keeps_every_day(day, alone, kind):
    days = [under_the_same_names(kind, seed) for seed in (1, 2, 3)]
    assert [hands(day(files)) for files in days] == [sum(hands(alone(one)) for one in days[:n]) for n in (1, 2, 3)]
    assert "--prune drops them" in day.ran.err
    stored = day(days[2])
    assert (hands(stored), stored.problems) == (sum(hands(alone(one)) for one in days), [])
    assert "--prune" not in day.ran.err
    assert len({file.file for file in stored.files}) == 3 * len(days[0])
    assert figures(day(days[2], "--prune")) == figures(alone(days[2]))


def test_the_same_deals_played_by_another_bot_are_another_day(day, tmp_path):
    total = 0
    for bot in ("baseline", "ladder"):
        kibitz.match("gin", [f"me={bot}", "you=baseline"], games=1, logs=tmp_path / bot)
        total += hands(kibitz.read(tmp_path / bot))
        stored = day({"latest.kibitz": next((tmp_path / bot).iterdir()).read_text()})
    assert hands(stored) == total


def damaged(text):
    return text.replace("discards", "discards ~", 1)


def without_a_hand(text):
    first, second = [found.start() for found in re.finditer("Player 0 is dealt", text)][1:3]
    return text[:first] + text[second:]


def only_a_hand(text):
    return text[: text.index("Player 0 is dealt", 100)]


def misscored(text):
    return re.sub(r"(scores the [\w ]+ of )\d+", r"\g<1>99", text, count=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (damaged, str),
        (str, without_a_hand),
        (lambda text: text[: len(text) // 2], str),
        (lambda text: damaged(text[: len(text) // 2]), lambda text: text.encode("utf-16")),
        (lambda text: misscored(only_a_hand(text)), only_a_hand),
    ],
    ids=["mended", "a hand struck out", "grown", "mended, grown and saved anew", "its only hand mended"],
)
def test_a_log_that_was_corrected_or_grew_replaces_its_earlier_self(day, alone, before, after):
    name, text = main_file("eaai-gin", games=3)
    assert before(text) != after(text)
    day({name: before(text)})
    stored, right = day({name: after(text)}), alone({name: after(text)})
    assert (figures(stored), stored.totals) == (figures(right), right.totals)


def test_a_name_that_was_corrected_throughout_replaces_the_old_one(day):
    name, text = main_file("kibitz-gin")
    day({name: text})
    assert set(day({name: text.replace("ladder", "Zoë")}).tables["gin"]["seats"]["player"]) == {"Zoë", "baseline"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", quick_first(["eaai-gin", "monash-ohhell"]))
def test_a_rotated_log_counts_once(day, alone, kind):
    name = main_file(kind)[0]
    first, grown, second, third = (main_file(kind, *how)[1] for how in ((1, 1), (2, 1), (1, 2), (1, 3)))
    day({name: first})
    day({f"{name}.1": grown, name: second})
    everything = {f"{name}.2": grown, f"{name}.1": second, name: third}
    assert day(everything).totals == alone(everything).totals
    assert figures(day({f"{name}.2": second, f"{name}.1": third, name: ""})) == figures(alone(everything))


@pytest.mark.slow
def test_a_log_that_holds_only_its_latest_hands_loses_none(day, alone):
    name, text = main_file("kibitz-gin", games=6)
    opening, *games = re.split(r"(?m)^(?=game )", text)
    for window in (games[:3], games[2:5], games[2:4], games[3:], games):
        stored = day({name: opening + "".join(window)})
        assert hands(stored) <= hands(alone({name: text}))
        if window == games[3:]:
            assert figures(stored) == figures(alone({name: text}))
    assert stored.totals == alone({name: text}).totals


def test_a_log_that_was_moved_and_then_corrected_counts_once(cli, tmp_path):
    name, text = main_file("eaai-gin", games=3)
    cli("parse", put(tmp_path / "here", {name: damaged(text)}), "-o", tmp_path / "store")
    there = (tmp_path / "here").rename(tmp_path / "there")
    cli("parse", there, "-o", tmp_path / "store")
    cli("parse", put(there, {name: text}), "-o", tmp_path / "store")
    assert kibitz.read(tmp_path / "store").totals == kibitz.read(there).totals


def test_half_a_pair_does_not_cost_the_store_its_game(day):
    files = generated("monash-gin")
    whole = hands(day(files))
    assert hands(day({name: text for name, text in files.items() if "score" not in name})) == whole


@pytest.mark.parametrize(
    ("before", "after", "gone"),
    [
        ("abcd", "abcdef", ""),
        ("abcd", "Abcd", ""),
        ("abcd", "abcD", ""),
        ("abcd", "acd", ""),
        ("abcd", "ab", "cd"),
        ("abcd", "defg", "abc"),
        ("abcd", "wxyz", "abcd"),
        ("abcd", "axyz", "abcd"),
        ("abcd", "wxyd", "abcd"),
        ("abcd", "", "abcd"),
    ],
)
def test_which_hands_are_gone(before, after, gone):
    before, after = (pl.Series(list(hands), dtype=pl.String) for hands in (before, after))
    assert "".join(before.filter(gone_hands(before, after))) == gone
