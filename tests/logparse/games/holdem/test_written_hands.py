"""Hands that our own table has played, written in each format: read back whole, and read after damage."""

import random
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import pytest

import kibitz
from cardtable.runtime.errors import UsageError
from logparse.files import blocks
from logparse.files.log_text import LogText, lines_of
from logparse.formats.registry import Formats
from tests.logparse.games.holdem.hands import STARS, edited, nets, play_of, read_text
from tests.logparse.logs import facts, played, quick_first
from tests.support import ROOT

FORMATS = ["kibitz", "pokerstars", "phh", "acpc", "pokernow", "poki"]
TABLES = {"heads-up": (2, "limit"), "five": (5, "limit,players=5"), "all-ins": (4, "limit,players=4,ante=1,stack=15")}


@cache
def written(name, table="five", games=60):
    players, rules = TABLES[table]
    with TemporaryDirectory() as folder:
        kibitz.match("holdem", ["random"] * players, games=games, seed=1, rules=rules, logs=folder, log_format=name)
        (file,) = Path(folder).iterdir()
        return file.read_text(encoding="utf-8")


@pytest.mark.parametrize("table", quick_first(TABLES))
def test_our_own_format_keeps_every_event(tmp_path, table):
    players, rules = TABLES[table]
    reading = read_text(tmp_path, written("kibitz", table))
    assert facts(reading.events()) == facts(played("holdem", ["random"] * players, 60, rules))


@pytest.mark.parametrize("table", quick_first(TABLES))
@pytest.mark.parametrize("name", FORMATS[1:])
def test_the_others_keep_the_play_or_refuse_it(tmp_path, name, table):
    if table == "all-ins" and name in ("acpc", "poki"):
        with pytest.raises(UsageError, match=f"the {name} format cannot hold"):
            written(name, table)
        return
    reading = read_text(tmp_path, written(name, table))
    assert (reading.files[0].format, reading.problems) == (name, [])
    assert play_of(reading) == play_of(read_text(tmp_path, written("kibitz", table)))


@pytest.mark.slow
@pytest.mark.parametrize("name", quick_first(FORMATS, 2))
def test_a_long_file_is_cut_between_hands(tmp_path, monkeypatch, name):
    whole = play_of(read_text(tmp_path, written(name)))
    monkeypatch.setattr(blocks, "BLOCK_SIZE", len(written(name)) // 3)
    monkeypatch.setattr(blocks, "_WINDOW", len(written(name)) // 10)
    reading = read_text(tmp_path, written(name))
    assert (reading.problems, play_of(reading)) == ([], whole)


@pytest.mark.parametrize("name", quick_first(FORMATS, 2))
def test_every_line_is_read_in_bulk_and_as_parsy_reads_it(name):
    lines = lines_of([LogText(0, Path(), written(name, games=5))])
    if name in ("phh", "pokernow"):
        quoted = pl.col("text").str.extract_all('"(?:[^"]|"")*"')
        lines = lines.with_columns(quoted).explode("text").with_columns(pl.col("text").str.slice(1).str.head(-1))
        lines = lines.with_columns(pl.col("text").str.replace_all('""', '"'))
    grammar = Formats()[name].grammars("")[-1]
    assert "parsy" not in grammar.explain()
    fast, slow = grammar.read(lines), grammar.read(lines, in_bulk=False)
    assert len(fast.rejected) < len(lines)
    assert all(fast[kind].equals(slow[kind].select(fast[kind].columns)) for kind in fast.records)


def damaged(text, chance):
    lines = text.split("\n")
    at = chance.choice([at for at, line in enumerate(lines) if line.strip()])
    line, cut = lines[at], chance.randrange(len(lines[at]))
    lines[at : at + 1] = chance.choice(
        [
            [],
            [line, line],
            [line[:cut]],
            [line[:cut] + "~" + line[cut + 1 :]],
            [line[:cut] + chance.choice("0189") + line[cut + 1 :]],
            [line[:cut] + "9" * 25 + line[cut:]],
        ]
    )
    return "\n".join(lines)


@pytest.mark.slow
@pytest.mark.parametrize("name", quick_first(FORMATS, 2))
def test_damage_to_a_line_costs_little_and_makes_no_money(tmp_path, name):
    text, chance = written(name, games=5), random.Random(1)
    for number in range(150):
        own = text.replace("Hand #1", f"Hand #{number}").replace("(id: 1", f"(id: {number}")
        (tmp_path / str(number)).write_text(damaged(own, chance) + f"\n# copy {number} ends", encoding="utf-8")
    reading = kibitz.read(tmp_path)
    assert reading.ledger.totals()["hands_broken"] > 10
    for account in reading.files:
        # One line may hold the end of a hand and the start of the next.
        assert account.hands_read >= 3, account
        assert account.hands_read <= 5 + (name == "acpc"), account
    tables = reading.tables["holdem"]
    kept = tables["results"].group_by("hand_id").agg(pl.col("net").sum()).join(tables["pots"], on="hand_id")
    assert (kept["net"] + kept["rake"] == 0).all()


def test_the_manuals_example_is_sound(tmp_path):
    example = (ROOT / "docs/holdem-logs.md").read_text(encoding="utf-8").split("```text\n")[1].split("```")[0]
    reading = read_text(tmp_path, example)
    assert (reading.problems, nets(reading.tables["holdem"])) == ([], {"Ann": 37, "Bob": -40})


@pytest.mark.slow
@pytest.mark.parametrize("name", FORMATS)
def test_a_file_can_be_checked_line_by_line(tmp_path, cli, name):
    (file := tmp_path / "log").write_text(written(name, games=5), encoding="utf-8")
    (checked,) = cli("formats", "--check", file, "--json").json["files"]
    assert checked["hands_read"] == 5
    assert any("Passes(" in line["read_as"] or "State(" in line["read_as"] for line in checked["lines"])


@pytest.mark.parametrize("to", quick_first(["parquet", "csv", "jsonl"]))
def test_a_store_keeps_exact_money(tmp_path, cli, to):
    (tmp_path / "log.txt").write_text(edited(STARS, "$78", "$78.07", "Rake $3", "Rake $2.93"))
    cli("parse", tmp_path / "log.txt", "-o", tmp_path / "store", "--to", to)
    assert cli("stats", tmp_path / "store", "--json").json["games"]["holdem"]["players"]["Ann"]["net"] == {
        "USD": "38.07"
    }
    assert cli("sql", "select max(net) as most from results", tmp_path / "store", "--json").json["rows"] == [
        {"most": "38.070000"}
    ]
