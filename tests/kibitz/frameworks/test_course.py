"""Entries of the Oh Hell course, built by the real GHC against a stand-in for the course's framework."""

import os
import shutil

import pytest

import kibitz
from cardtable.matches.bot_specs import load_bot

pytestmark = pytest.mark.slow


def played(entry, games=4, **options):
    result = kibitz.match("ohhell", [f"entry={entry}", *["baseline"] * 3], games=games, **options)
    assert result.penalties == []
    return result.players["entry"]["mean_score"].value


def test_an_entry_plays_unchanged_however_it_is_handed_in(course, cli, tmp_path):
    entry = course / "staticgame/Player.hs"
    before = sorted(course.rglob("*"))
    score = played(entry)
    assert sorted(course.rglob("*")) == before
    assert played(course) == played(shutil.make_archive(tmp_path / "alice", "zip", course)) == score
    assert cli("bot", "check", entry, "--games", 2).out.startswith("ohhell: passed")
    assert cli("review", "--compare", entry, "baseline", "--game", "ohhell", "--budget", 0.2).status == 0
    older = shutil.copy(entry, course / "staticgame/old version.hs")
    assert played(older) == score


def test_knobs_are_set_in_a_copy_and_numbers_share_one_build(course):
    entry = course / "staticgame/Player.hs"
    text = entry.read_text()
    assert played(f"{entry}:lean=0") > played(f"{entry}:lean=2") > played(f"{entry}:lean=6")
    assert len({load_bot("ohhell", f"{entry}:lean={lean}").new_bot.arguments[0] for lean in (-1, 3)}) == 1
    assert played(f"{entry}:lean=0,style=Low,unused=1e-7") != played(f"{entry}:lean=0")
    assert entry.read_text() == text
    with pytest.raises(kibitz.UsageError, match="has no constant named leen"):
        played(f"{entry}:leen=0")


def test_what_keeps_it_from_playing_is_said_plainly(course, cli, tmp_path, monkeypatch):
    entry, others = course / "staticgame/Player.hs", ["baseline"] * 3
    assert "plays ohhell and not gin" in cli("match", "gin", entry, "baseline").err
    assert "without trumps" in cli("match", "ohhell", entry, *others, "--rules", "trumps=off").err
    alone = shutil.copy(entry, tmp_path / "Player.hs")
    assert "there is no OhTypes.hs in its project" in cli("bot", "check", alone).err
    monkeypatch.setenv("KIBITZ_FRAMEWORK", str(course))
    assert played(alone) == played(entry)
    entry.write_text(entry.read_text().replace("lean + length", "lean + lenth"))
    broken = cli("bot", "check", entry)
    assert broken.status == 2
    assert "does not compile" in broken.err
    assert "Player.hs:22" in broken.err
    monkeypatch.setenv("PATH", "")
    assert "there is no program ghc" in cli("match", "ohhell", entry, *others).err


def test_an_exception_forfeits_with_its_message(course):
    entry = course / "staticgame/Player.hs"
    entry.write_text(entry.read_text().replace("= head allowed", '= error ("no card in " ++ show trump)'))
    (penalty,) = kibitz.match("ohhell", [str(entry), *["baseline"] * 3], games=1).penalties
    assert penalty["fault"] == "crash"
    assert "no card in" in penalty["reason"]


def test_a_project_with_stack_is_built_through_it(course, tmp_path, monkeypatch):
    (course / "stack.yaml").write_text("resolver: none\n")
    (stack := tmp_path / "stack").write_text(
        f'#!/bin/sh\necho $3 >>{tmp_path}/calls\n[ $3 = build ] || {{ shift 4; ghc "$@"; }}\n'
    )
    stack.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    played(course, games=1)
    played(course, games=1)
    assert (tmp_path / "calls").read_text().split() == ["build", "ghc"]


def test_a_tournament_goes_on_without_an_entry_that_does_not_compile(course, cli, tmp_path, monkeypatch):
    (handed_in := tmp_path / "handed-in").mkdir()
    shutil.make_archive(handed_in / "alice", "zip", course)
    (handed_in / "bob.hs").write_text("module Player where\nmakeBid = (\n")
    monkeypatch.setenv("KIBITZ_FRAMEWORK", str(course))
    options = "--submissions", handed_in, "--games", 4, "--workers", 1, "-o", tmp_path / "out", "--json"
    ran = cli("tournament", "ohhell", "baseline", "random", *options)
    assert "bob will forfeit its games" in ran.err
    assert {one["player"] for one in ran.json["penalties"]} == {"bob"}


def test_the_starter_plays(course, cli):
    assert cli("bot", "new", "ohhell", "-o", starter := course / "Mine.hs").status == 0
    assert played(f"{starter}:lean=-0.6") > played(f"{starter}:lean=3")
