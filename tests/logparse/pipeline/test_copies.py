"""Copies of a log count once, and do not change its players' names."""

from pathlib import PurePath

import pytest

import kibitz
from logparse.files.blocks import Block
from logparse.pipeline import names
from tests.logparse.logs import KINDS, figures, generated, main_file, put, quick_first, resaved


@pytest.mark.parametrize("kind", quick_first(["eaai-gin", *(kind for kind in KINDS if kind != "eaai-gin")]))
def test_a_copy_counts_once_however_it_was_saved(tmp_path, kind):
    right = figures(kibitz.read(put(tmp_path, generated(kind))))
    for name, text in generated(kind).items():
        other = resaved(text, delimiter=";") if name.endswith(".csv") else f"\n{text}".encode("utf-16")
        copy = PurePath(name).with_stem(f"{PurePath(name).stem} (1)")
        put(tmp_path, {copy: other, f"windows/{name}": text.replace("\n", "\r\n")})
    reading = kibitz.read(tmp_path)
    assert (figures(reading), reading.problems) == (right, [])


@pytest.mark.parametrize("kind", ["eaai-gin", "kibitz-gin"])
@pytest.mark.parametrize("share", [0.3, 0.6, 0.999])
def test_an_earlier_self_counts_once_wherever_it_was_cut_off(tmp_path, kind, share):
    name, text = main_file(kind, games=2)
    right = figures(kibitz.read(put(tmp_path, {name: text})))
    reading = kibitz.read(put(tmp_path, {f"A backup/{name}": text[: int(share * len(text))]}))
    assert (figures(reading), reading.problems) == (right, [])
    assert [file.status for file in reading.files] == ["read", "duplicate"]


def test_runs_of_two_programs_with_one_seed_are_no_copies(tmp_path, cli):
    text = main_file("melbourne-cribbage")[1]
    put(tmp_path / "logs", {"ann.log": text, "bob.log": text.replace("pair2", "pair"), "cy.log": text + "\n"})
    assert [file.status for file in kibitz.read(tmp_path / "logs").files] == ["read", "read", "duplicate"]
    cli("parse", tmp_path / "logs", "-o", tmp_path / "store")
    assert kibitz.read(tmp_path / "store").totals["hands_read"] == 2 * text.count("seed,")


def test_the_same_play_by_other_players_is_no_copy(tmp_path):
    name, text = main_file("kibitz-gin")
    once = kibitz.read(put(tmp_path, {name: text})).totals["hands_read"]
    assert kibitz.read(put(tmp_path, {"b.kibitz": text.replace("ladder", "Zoë")})).totals["hands_read"] == 2 * once


def test_logs_that_start_alike_and_then_part_both_count(tmp_path):
    first, second, third = (main_file("eaai-gin", seed=seed)[1] for seed in (1, 2, 3))
    reading = kibitz.read(put(tmp_path, {"a.log": first + second, "b.log": first + third}))
    assert reading.totals["hands_read"] == (2 * first + second + third).count("Player 0 is dealt")


@pytest.mark.parametrize(
    "ending",
    [
        *(".log", ".log.1", ".log.txt", ".LOG.12.TXT", ".log.2026-12-30", ".log-20261230", ".log.bak", ".log~", ""),
        *(
            " (1).log",
            "(2).log",
            " - Copy.log",
            " - Copy (2).log",
            " copy 2.log",
            " (copy).log",
            ".log (1).txt",
            ".dat",
        ),
    ],
)
def test_what_is_added_to_a_files_name_is_no_part_of_a_players(ending):
    assert names.pair(PurePath(f"Ann_vs_Bob{ending}")) == ("Ann", "Bob")


def test_decomposed_accents_in_a_files_name():
    assert names.owner(PurePath("Zoe\u0308.csv")) == "Zoë"


@pytest.mark.parametrize("name", ["Bob (2)", "bot.v1.2", "my copy", "a.log", "a.txt.1", "(1)", "7", "Player2"])
def test_any_players_name_comes_back_from_a_files(name):
    assert names.owner(PurePath(f"{names.file_stem(name)}.csv")) == name
    assert names.pair(PurePath(f"Ann_vs_{names.file_stem(name)} (2).log")) == ("Ann", name)


def test_logs_that_play_alike_are_each_read_once_to_be_compared(tmp_path, monkeypatch):
    text, read, reads = main_file("eaai-gin", games=1)[1], Block.text, []
    put(tmp_path, {f"{run}.log": f"Run {run:02} of the seeded match\n{text}" for run in range(12)})
    monkeypatch.setattr(Block, "text", lambda block: reads.append(block.data) or read(block))
    assert kibitz.read(tmp_path).totals["files_read"] == 12
    assert len(reads) == 2 * 12  # once to be parsed
