"""An organiser's work: a folder of submissions, entries that change, and results to hand out."""

import csv
import json
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

import kibitz
from cardtable.matches.bot_specs import load_bot
from cardtable.runtime.errors import UsageError
from kibitz.arena import Plan, knockout
from tests.kibitz.arena.test_programs import EXAMPLES, SHORT
from tests.kibitz.arena.test_tournaments import everything, pairs_in, query
from tests.promises.checks import FIRST

SPEAKS = (EXAMPLES / "stateless.py").read_text()
SHELL = """while read -r line; do case $line in
*'"start"'*) echo '{"protocol": 1}';;
*'"legal"'*) move=${line#*'"legal":['}; echo "{\\"move\\": ${move%%[],]*}}";;
esac; done
"""


def bot(place="0", before=""):
    return f"{before}\nclass Bot:\n    def choose(self, view):\n        return view.legal[{place}]\n"


def hand_in(files, folder="entries"):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, encoding="utf-8")


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_submissions_as_students_hand_them_in_are_checked_in_one_go(cli, here):
    hand_in(
        {
            "Jose\u0301 Garci\u0301a.py": bot(),
            "me@uni.edu=1.py": bot(),
            "random/bot.py": bot("stats.PLACE", "import stats"),
            "random/stats.py": "PLACE = 0",
            "Ann Ng/src/player.py": bot("PLACE", "PLACE = int(open('weights.txt').read())"),
            "Ann Ng/src/weights.txt": "0",
            "Ann Ng/train.py": "class Trainer: pass",
            "Ann Ng/__MACOSX/bot.py": "",
            "speaks.py": SPEAKS,
            "shell/run.sh": SHELL,
            "shell/bot.py": "not the one",
            "compiled/bot": f"#!/bin/sh\n{SHELL}",
            "prints.py": bot("0", "print('hello')"),
            "typo.py": bot("0", "def ("),
            "twins/a.py": bot(),
            "twins/b.py": bot(),
            "uncompiled/bot.c": "",
            "late.zip": "",
            "helper.py": "PLACE = 0",
            "report.pdf": "",
            ".DS_Store": "",
        }
    )
    Path("entries/compiled/bot").chmod(0o755)
    options = ("--game", "holdem", "--games", 1, "--move-seconds", 20)
    ran = cli("bot", "check", "--submissions", "entries", "lost=lost.py", *options, "--json")
    passed = {one["name"] for one in ran.json["bots"] if one["passed"]}
    assert passed == {"José García", "me@uni.edu=1", "random", "Ann Ng", "speaks", "shell", "compiled"}
    assert (ran.status, {one["name"] for one in ran.json["bots"]} - passed) == (1, {"prints", "typo", "lost"})
    reasons = {"twins": "a.py or b.py", "uncompiled": "no bot", "late": "unpack", "helper": "no class", "report": ".py"}
    assert {name: reasons[name] in told for name, told in ran.json["left_out"].items()} == dict.fromkeys(reasons, True)
    assert (
        "1 of 2 passed. Failed: entries/typo.py."
        in cli("bot", "check", "entries/typo.py", "entries/shell", *options).out
    )
    assert "give it as --submissions" in cli("match", "gin", "entries/twins", "random").err


def test_a_path_may_have_an_at_sign_and_a_bundled_name_goes_before_a_folders(here):
    hand_in({"a@b/bot.py": bot(), "a@b.py": bot(), "baseline/bot.py": bot()}, ".")
    for spelling, arguments in {"a@b": ("bot.py", ""), "a@b.py:Bot": ("a@b.py", "Bot")}.items():
        plain, given = (load_bot("gin", spelling + ending).new_bot for ending in ("", "@untuned"))
        assert (plain.arguments, given.arguments, plain.parameters) == (arguments, arguments, None)
        assert "policy" in given.parameters
    assert load_bot("gin", "baseline").new_bot.kind == "baseline"
    assert load_bot("gin", "./baseline").new_bot.python


def test_a_bots_digest_follows_its_code_and_parameter_file_and_not_its_data(here):
    hand_in(
        {
            "ann/bot.py": bot(),
            "ann/aid.py": "",
            "ann/notes.txt": "",
            "ann/Aid.class": "",
            "weights.toml": "version = 1\n[gin]",
        },
        ".",
    )
    digests = []
    for changed in ("ann/notes.txt", "ann/Aid.class", "ann/aid.py", "weights.toml"):
        Path(changed).write_text(Path(changed).read_text() + "\n# more")
        digests.append(load_bot("gin", "ann@weights.toml").new_bot.digest())
    assert [digests.index(one) for one in digests] == [0, 0, 2, 3]


def test_a_plans_submissions_come_from_its_folder_and_a_listed_entrant_takes_ones_place(here):
    hand_in({"ann.py": bot(), "ann/bot.py": bot(), "bob/bot.c": "", "cy.py": bot(), "cy.pdf": ""}, "course/in")
    Path("course/cup.toml").write_text('game = "gin"\nsubmissions = "in"\n[entrants]\nbob = "random"')
    plan = Plan.load("course/cup.toml")
    assert plan.entrants == {"bob": "random", "ann": "in/ann", "ann.py": "in/ann.py", "cy": "in/cy.py"}
    assert list(plan.left_out) == ["cy.pdf"]


def tables_in(folder):
    return [json.loads(players) for (players,) in query(folder, "SELECT players FROM fixtures WHERE NOT void")]


@pytest.mark.slow
def test_a_late_a_corrected_and_a_withdrawn_entry_are_taken_and_published(cli, here):
    hand_in({"=Zoë <b>.py": bot(), "typo.py": bot("1 // 0"), "gone.py": bot("None")})
    command = (
        "tournament",
        "cribbage",
        "house=random",
        "--rules",
        "target=9",
        "--games",
        2,
        "-o",
        "cup",
        "--workers",
        1,
    )
    first = cli(*command, "--submissions", "entries", "--json").json
    assert [one["win_rate"] for one in first["players"] if one["forfeits"]] == [0, 0]  # even against each other
    assert cli("standings", "cup", "-o", "site").status == 0
    assert {"ZeroDivisionError" in row["reason"] for row in rows_of("site/entrants/typo/results.csv")} == {True}
    page = Path("site/standings.html").read_text(encoding="utf-8")
    assert ("=Zoë &lt;b&gt;" in page, "6 crash" in page, "ZeroDivision" in page) == (True, True, False)
    before = everything("cup")

    hand_in({"typo.py": bot(), "late.py": bot()})
    Path("entries/gone.py").unlink()
    shutil.move("entries", "moved")
    command += ("--submissions", "moved", "--json")
    assert "(new: late; changed: typo; gone: gone)" in cli(*command).err
    assert everything("cup") == before
    result = cli(*command, "--amend").json
    assert cli(*command).json == result
    names = ["=Zoë <b>", "house", "late", "typo"]
    assert (result["finished"], result["games"], result["penalties"]) == (True, 12, [])
    assert pairs_in(tables_in("cup")) == Counter(combinations(names, 2))
    logs = everything("cup")[2]
    assert (len(logs), len(logs.items() & before[2].items())) == (6, 1)

    cli("standings", "cup", "-o", "site")
    published = [(row["name"], float(row["rating"])) for row in rows_of("site/standings.csv")]
    assert published == [(one["name"].replace("=", "'="), one["rating"]) for one in result["players"]]
    assert len(list(Path("site/entrants").iterdir())) == 4
    own = {path.name: path.read_bytes() for path in Path("site/entrants/typo").glob("*.kibitz")}
    assert own == {name: log for name, log in logs.items() if b'"typo"' in log}
    assert {row["log"] for row in rows_of("site/entrants/typo/results.csv")} == own.keys()
    assert "secret seed" in cli("standings", "cup", "-o", "cup").err


@pytest.mark.parametrize("count", [5, 12])
def test_after_an_amendment_every_pair_has_met_in_each_round_at_larger_tables(count, tmp_path):
    entrants = dict.fromkeys("abcdefghijkl"[:count], "random")
    plan = Plan(game="ohhell", entrants=entrants, rules="sizes=1,players=3", games=1, rounds=2, seed=1)
    kibitz.tournament(plan, tmp_path)
    untouched = [table for table in tables_in(tmp_path) if not {"a", "b"} & set(table)]
    entrants = {"late": "random"} | entrants | {"a": "baseline"}
    del entrants["b"]
    standings = kibitz.tournament(replace(plan, entrants=entrants), tmp_path, amend=True)
    assert (standings.finished, standings.rounds, {one.name for one in standings.players}) == (True, 2, set(entrants))
    assert tables_in(tmp_path)[: len(untouched)] == untouched
    met = pairs_in(tables_in(tmp_path))
    assert (met.keys(), min(met.values()) >= 2) == (set(combinations(sorted(entrants), 2)), True)


@pytest.mark.parametrize("kind", ["knockout", "gauntlet"])
def test_an_amendment_cannot_change_a_draw_or_a_challenger(kind, tmp_path):
    plan = Plan(game="gin", format=kind, entrants=dict.fromkeys("abc", "random"), rules=SHORT["gin"], games=2)
    kibitz.tournament(plan, tmp_path)
    with pytest.raises(UsageError, match=f"a {kind} with other"):
        kibitz.tournament(replace(plan, entrants=dict.fromkeys("zbc", "random")), tmp_path, amend=True)
    assert kibitz.tournament(replace(plan, entrants=plan.entrants | {"c": "baseline"}), tmp_path, amend=True).games == 4
    assert query(tmp_path, "SELECT sum(void) FROM fixtures") == [(kind == "gauntlet",)]


@pytest.mark.slow
def test_a_crash_message_is_published_to_its_owner_alone_and_without_folders(cli, here):
    hand_in({"ann.py": bot("open('/home/my course/ann/ann-weights.txt')"), 'b"ob.py': bot("{}['bob-secret']")})
    rules = ("--rules", "sizes=1", "--table-size", 3, "--games", 3, "--workers", 1)
    cli("tournament", "ohhell", "house=random", "--submissions", "entries", *rules, "-o", "cup")
    cli("standings", "cup", "-o", "site")
    assert cli("report", "cup/logs", "-o", "site/report.html", "--review-budget", 0.1).status == 0
    texts = {path.relative_to("site"): path.read_text(encoding="utf-8") for path in Path("site").rglob("[!.]*.*")}

    def telling(words):
        return sorted(f"{path.parent.name[:1]}/{path.name}" for path, text in texts.items() if words in text)

    assert telling("ann-weights.txt") == ["a/0000001.kibitz", "a/results.csv", "a/traceback.txt"]
    assert telling("bob-secret") == ["b/0000001.kibitz", "b/results.csv", "b/traceback.txt"]
    assert telling("my course") == []
    assert "/home/my course" in Path("cup/logs/0000001.kibitz").read_text(encoding="utf-8")  # the organiser's copy
    seen = kibitz.read("site/entrants/house")
    assert (seen.problems, len(seen.tables["ohhell"]["penalties"])) == ([], 6)

    rows = [(row["place"], row["name"], float(row["points"])) for row in rows_of("site/standings.csv")]
    assert rows == [("1", "house", 3), ("2", "ann", 0), ("2", 'b"ob', 0)]
    assert texts[Path("standings.html")].count("<tr><td>2</td>") == 2


def test_the_reasons_that_release_0_1_0_recorded_are_not_published_to_opponents(cli, here):
    shutil.copytree(FIRST / "league", "league")
    assert cli("standings", "league", "-o", "site").status == 0
    telling = [path for path in Path("site").rglob("*.*") if "exited with status" in path.read_text(encoding="utf-8")]
    assert {path.parent.name for path in telling} == {"Cy"}


def test_the_rules_are_checked_for_the_players_who_were_given(cli, here):
    bots, rules = ("random", "baseline", "random"), ("--rules", "monash,sizes=17", "--games", 3, "--json")
    assert cli("match", "ohhell", *bots, *rules).json["rules"] == "monash,players=3,sizes=17"
    assert "4 players can be dealt from 1 to 12" in cli("match", "ohhell", *bots, "random", *rules).err
    assert Plan(game="ohhell", entrants=dict.fromkeys("abc", "random"), rules="sizes=17").seats == 3
    assert cli("bot", "check", EXAMPLES / "stateless.py", "--game", "ohhell", *rules, "--move-seconds", 20).status == 0


def test_a_bot_is_not_called_better_for_what_its_stand_in_won(cli, here):
    hand_in({"crashes.py": bot("1 // 0"), "folds.py": bot()}, ".")
    ran = cli("match", "holdem", "crashes.py", "folds.py", "--games", 200, "--workers", 1, "--move-seconds", 20)
    assert "is better" not in ran.out
    assert "No verdict: crashes.py forfeited" in ran.out


@pytest.mark.slow
@pytest.mark.parametrize("command", ["tournament", "serve"])
def test_a_database_that_cannot_grow_is_named(command, here):
    """The limit on a file's size fails SQLite's writes as a full disk does."""
    limited = "import resource, runpy; resource.setrlimit(resource.RLIMIT_FSIZE, (150_000,) * 2); "
    limited += "runpy.run_module('kibitz', run_name='__main__')"
    words, named = {
        "tournament": ("gin random baseline --games 400 --workers 1 -o cup", "cup/tournament.sqlite"),
        "serve": ("--port 0 --data club --table 'holdem random raiser'", "club/tables.sqlite"),
    }[command]
    cli_words = [sys.executable, "-c", limited, command, *shlex.split(words)]
    with subprocess.Popen(cli_words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        told = next((line for line in process.stderr if not line.startswith(("Playing", "Compiling"))), "")
        process.kill()
    assert f"{named}: disk I/O error" in told


@pytest.mark.parametrize(
    ("line", "cause"),
    [(".".join("a" * 45_000) + " = 1", "line 2: a key is over the limit"), ("a = " + "[" * 45_000, "line 2: brackets")],
    ids=["dots", "brackets"],
)
def test_a_plan_that_is_past_the_limits_is_refused(line, cause, cli, here):
    Path("cup.toml").write_text(f'game = "gin"\n{line}\n')
    ran = cli("tournament", "cup.toml", "-o", "cup")
    assert (ran.status, f"cup.toml: {cause}" in ran.err) == (2, True)


def test_one_who_has_gone_on_in_a_knockout_stays_the_winner_however_points_are_now_counted():
    plan = Plan(game="gin", format="knockout", entrants=dict.fromkeys("abcd", "random"), seeded=True, seed=1)
    scores_at = {"a": (3, 0), "b": (3, 0), "c": (1, 0), "d": (1, 0)}
    first_round, final = knockout.bracket(plan, lambda number, _: scores_at if number == 1 else None, {(2, "d")})
    assert ([matchup.players for matchup in first_round], final[0].players) == ([("a", "d"), ("b", "c")], ("d", "b"))
