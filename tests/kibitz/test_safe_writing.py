"""Commands destroy only what kibitz wrote and can make again, and publish nothing of the machine."""

import base64
import json
import os
import re
import signal
import subprocess
import sys
import time
import tomllib
import zlib
from pathlib import Path

import polars as pl
import pytest

import kibitz
from cardtable.players import parameters
from tests.logparse.logs import figures, generated, main_file, put
from tests.promises.checks import contents

QUICK = ("--workers", 1)
NO_REVIEW = ("--review-budget", 0, *QUICK)
FIRST_MOVE = "class Bot:\n    def choose(self, view):\n        return view.legal[0]\n"
NO_SEARCH = ("--budget", 0, *QUICK)
ONE_HAND = ("--rules", "most_hands=1", "--games", 2, *QUICK)


@pytest.fixture(autouse=True)
def _in_a_folder_with_logs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put(Path("gin"), generated("kibitz-gin", games=2))
    put(Path("cribbage"), generated("kibitz-cribbage", games=2))


def stored(name):
    return (json if name.endswith(".json") else tomllib).loads(Path(name).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("call", "name", "content"),
    [
        ("report", "ann.csv", "time,pos,bid\n"),
        ("report", "index.html", "<title>Ann's page</title>"),
        ("review", "notes.txt", "Lead trumps."),
        ("tune", "pyproject.toml", '[project]\nname = "bot"\nversion = "1"\n'),
        ("tune", "package.json", '{"version": 1, "name": "bot"}'),
        ("tune", "later.toml", f"version = {parameters.VERSION + 1}\n"),
        ("run", "report.html", "<title>Ann's report</title>"),
        ("run", "strategy.toml", "# To do\n"),
    ],
)
def test_a_file_of_another_kind_is_refused(cli, call, name, content):
    put(Path(), {name: content})
    before = contents(Path())
    ran = cli(call, "gin", "-o", "." if call == "run" else name, *QUICK)
    assert (ran.status, name in ran.err, contents(Path())) == (2, True, before)


def test_python_refuses_them_too():
    put(Path(), {"mine.toml": "x = 1"})
    with pytest.raises(kibitz.UsageError, match="would be written over"):
        kibitz.save(kibitz.Parameters.load(), "mine.toml")
    with pytest.raises(kibitz.UsageError, match="is not a kibitz report"):
        kibitz.report(kibitz.read("gin"), "mine.toml")
    assert Path("mine.toml").read_text() == "x = 1"


@pytest.mark.slow
def test_run_replaces_its_own_files_and_keeps_edited_ones(cli):
    def run(*logs):
        ran = cli("run", *logs, "-o", "out", "--review-budget", 0, *NO_SEARCH)
        assert ran.status == 0, ran.err
        return ran.err, sorted(path.name for path in Path("out").iterdir())

    run("gin")
    put(Path("more"), generated("kibitz-gin", seed=2))
    assert run("gin", "more")[1] == ["events", "report.html", "strategy.toml"]
    edited = {name: Path("out", name).read_text("utf-8") + "\n# Mine\n" for name in ("report.html", "strategy.toml")}
    said, names = run("gin", put(Path("out"), edited) / ".." / "more")
    for name, text in edited.items():
        kept = name.replace(".", ".old-1.")
        assert (kept in said, Path("out", kept).read_text("utf-8")) == (True, text)
    assert len(names) == 5


@pytest.mark.slow
def test_only_prune_drops_the_hands_of_logs_that_are_gone(cli):
    def hands(*arguments):
        ran = cli("run", *arguments, "-o", "out", "--review-budget", 0, *NO_SEARCH, "--json")
        return ran.json["totals"]["hands_read"]

    put(Path("more"), generated("kibitz-gin", seed=2))
    both = hands("gin", "more")
    assert hands("more") == both
    assert hands("more", "--prune") == kibitz.read("more").totals["hands_read"] < both


@pytest.mark.slow
@pytest.mark.parametrize("name", ["strategy.toml", "strategy.json"])
def test_tuning_one_game_keeps_the_others_in_the_file(cli, name):
    cli("tune", "gin", "-o", name, *NO_SEARCH)
    gin = stored(name)["gin"]
    assert "keeps its earlier values for gin" in cli("tune", "cribbage", "-o", name, *NO_SEARCH).err
    assert stored(name)["gin"] == gin
    assert stored(name)["cribbage"]["source"]["logs"][0]["name"].startswith("cribbage")
    assert list(Path().glob("strategy*")) == [Path(name)]


@pytest.mark.slow
def test_values_fitted_to_other_logs_are_kept_aside(cli):
    cli("tune", "gin", "-o", "strategy.toml", *NO_SEARCH)
    first = stored("strategy.toml")
    cli("tune", put(Path("more"), generated("kibitz-gin", seed=2)), "-o", "strategy.toml", *NO_SEARCH)
    assert stored("strategy.old-1.toml") == first != stored("strategy.toml")


@pytest.mark.slow
@pytest.mark.parametrize("log_format", ["kibitz", "eaai-gin", "monash-gin"])
def test_a_second_match_or_conversion_adds_to_a_folder(cli, log_format):
    for seed in (1, 2, 2):
        match = "match", "gin", "baseline", "ladder", "--games", 1, "--seed", seed, "--log-format", log_format, *QUICK
        cli(*match, "--logs", "played")
        cli(*match, "--logs", f"apart/{seed}/played")
        cli("convert", f"apart/{seed}", "-o", "converted", "--to", log_format, *QUICK)
    right = figures(kibitz.read("apart"))
    assert figures(kibitz.read("played")) == right
    assert kibitz.read("converted").totals["hands_read"] == right["gin"]["hands"]


def test_publishing_leaves_the_organisers_own_files(cli):
    cli("tournament", "gin", "Ann=baseline", "Bob=random", "--games", 2, "-o", "cup", *QUICK)
    own = {"entrants/Ann/0000099.kibitz": "mine", "entrants/Cy/results.csv": "mine", "standings.csv": "mine"}
    put(Path("out"), own)
    for _ in range(2):
        assert cli("standings", "cup", "-o", "out").status == 0
    kept = {path.as_posix() for path, content in contents(Path("out")).items() if content == b"mine"}
    assert kept == {*own, "standings.old-1.csv"} - {"standings.csv"}


def unpacked(page):
    """The page's text, with that of the replays which are packed into it."""
    return page + "".join(zlib.decompress(base64.b64decode(one), 47).decode() for one in PACKED.findall(page))


PACKED = re.compile(r"H4sI[\w+/=]{40,}")


@pytest.mark.slow
def test_no_output_holds_an_absolute_path(cli, tmp_path):
    text = main_file("kibitz-gin", games=2)[1]
    put(Path("gin"), {"copy.kibitz": text, "cut.kibitz": main_file("kibitz-gin", seed=3)[1][:-40] + "~", "notes": "?"})
    kibitz.save(kibitz.Parameters.load(), start := tmp_path / "start.toml")
    cli("run", tmp_path / "gin", "-o", tmp_path / "out", "--start", start, "--review-budget", 0.2, *NO_SEARCH)
    page = unpacked(Path("out/report.html").read_text("utf-8"))
    assert re.search(r'"gin/(copy|cut).kibitz, from line', page)
    tables = [str(pl.read_parquet(path).rows()) for path in Path("out").rglob("*.parquet")]
    texts = [Path("out", file).read_text("utf-8") for file in ("strategy.toml", "events/kibitz-store.json")]
    assert [tmp_path.name in text for text in (page, *tables, *texts)].count(True) == 0


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="it runs bots in their own processes")
def test_no_output_holds_the_folder_of_a_bot(cli, tmp_path):
    bot, tuned = put(tmp_path / "ann", {"bot.py": FIRST_MOVE}) / "bot.py", tmp_path / "start.toml"
    kibitz.save(kibitz.Parameters.load(), tuned)
    Path("knobs.toml").write_text("lean = { start = 0, choices = [0, 1] }")
    bots = ["gin", bot, f"heuristic@{tuned}", *ONE_HAND]
    played = cli("match", *bots, "--logs", "out/logs", "--json").json
    assert [one["name"] for one in played["players"]] == [str(bot), f"heuristic@{tuned}"]
    cli("tournament", *bots, "-o", "cup")
    cli("standings", "cup", "-o", "out/site")
    cli("report", "cup/logs", "-o", "out/report.html", *NO_REVIEW)
    cli("tune", "out/logs", "--bot", bot, "--knobs", "knobs.toml", "--budget", 0.01, "-o", "out/knobs.toml", *QUICK)
    written = {path.as_posix(): unpacked(text.decode()) for path, text in contents(Path("out")).items() if text}
    assert {"knobs.toml", "report.html", "site/entrants/bot.py/results.csv"} <= set(written)
    assert [name for name, text in written.items() if tmp_path.name in name + text] == []


@pytest.mark.skipif(os.name != "posix", reason="it runs bots in their own processes")
def test_bots_whose_files_have_one_name_stay_apart_as_a_tournament_grows(cli, tmp_path):
    ann, bob, cy = (put(tmp_path / name, {"bot.py": FIRST_MOVE}) / "bot.py" for name in ("ann", "bob", "cy"))

    def games(*arguments):
        ran = cli("tournament", "gin", "baseline", *arguments, *ONE_HAND, "--json")
        return {one["name"]: one["games"] for one in ran.json["players"]}

    assert games(ann, "-o", "cup") == {"baseline": 2, "bot.py": 2}
    assert games(ann, bob, "-o", "cup", "--amend") == {"baseline": 4, "bot.py": 4, "bob/bot.py": 4}
    earlier = games(f"{ann.name}={ann}", "-o", "ladder", "--format", "ladder", "--rounds", 1)
    assert "round: cy/bot.py, bot.py." in cli("ladder", "join", "ladder", cy, ann).err
    assert {one.name for one in kibitz.standings("ladder").players} == {*earlier, "cy/bot.py"}
    ann.unlink()  # the ladder goes on without it, but takes no new entrant for it
    ran = cli(
        "tournament",
        "gin",
        "baseline",
        ann,
        f"New={ann}",
        "-o",
        "ladder",
        "--format",
        "ladder",
        *ONE_HAND,
        "--rounds",
        1,
    )
    assert (ran.status, "entrant New" in ran.err) == (2, True)


@pytest.mark.skipif(os.name != "posix", reason="it runs bots in their own processes")
def test_a_tournament_that_has_a_path_for_a_name_resumes_under_it(cli, tmp_path):
    bot = str(put(tmp_path, {"bot.py": FIRST_MOVE}) / "bot.py")
    plan = kibitz.Plan(game="gin", entrants={bot: bot, "random": "random"}, rules="most_hands=1", games=2)
    kibitz.tournament(plan, "cup", workers=1)
    options = "--rounds", 2, "-o", "cup", "--json", *ONE_HAND
    resumed = cli("tournament", "gin", bot, "random", *options).json
    assert {one["name"]: one["games"] for one in resumed["players"]} == {bot: 4, "random": 4}


@pytest.mark.parametrize("call", [["stats"], ["sql", "select player as \x1b from gin_seats".replace("\x1b", '"\x1b"')]])
def test_csv_passes_no_terminal_escape_through(cli, call):
    text = main_file("kibitz-gin")[1].replace('"ladder"', r'"\u001b]0;title\u0007\u009b2J"')
    ran = cli(*call, put(Path("odd"), {"odd.kibitz": text}), "--csv", *QUICK)
    assert r"\x1b]0;title\x07\x9b2J" in ran.out
    assert not re.search("[\x1b\x07\x9b]", ran.out)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="it needs signals")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_a_killed_command_leaves_no_temporary_folder_for_long(cli, tmp_path, monkeypatch, ending):
    (temporary := tmp_path / "temporary").mkdir()
    command = [sys.executable, "-m", "kibitz", "stats", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=os.environ | {"TMPDIR": str(temporary)}) as waiting:
        while not any(temporary.iterdir()):
            assert waiting.poll() is None
            time.sleep(0.05)
        monkeypatch.setattr("tempfile.tempdir", str(temporary))
        cli("stats", "gin", *QUICK)
        assert len(list(temporary.iterdir())) == 1
        waiting.send_signal(getattr(signal, ending))
        waiting.wait()
    if ending == "SIGKILL":
        cli("stats", "gin", *QUICK)
    assert list(temporary.iterdir()) == []


@pytest.mark.skipif(os.name != "posix", reason="it needs a limit on the size of files")
def test_a_write_that_fails_names_its_file_and_keeps_the_old_one():
    import resource

    kibitz.save(kibitz.Parameters.load("untuned"), "strategy.toml")
    before, limits = contents(Path()), resource.getrlimit(resource.RLIMIT_FSIZE)
    bundled = kibitz.Parameters.load()
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"'strategy\.toml'"):
            kibitz.save(bundled, "strategy.toml")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(Path()) == before
