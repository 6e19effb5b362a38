"""Schedules, the record, and whole tournaments."""

import os
import re
import signal
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing
from itertools import combinations
from pathlib import Path
from random import Random

import pytest

import kibitz
from benchmarks.entrants import FAULTS, misbehaving, of_known_strength, unruly
from cardtable.games.registry import GAMES
from cardtable.matches.bot_specs import load_bot
from cardtable.runtime.errors import UsageError
from cardtable.runtime.workers import Workers
from kibitz.arena import Plan, Tournament, knockout, pairings
from kibitz.arena.playing import play_out
from tests.kibitz.arena.processes import running, until
from tests.kibitz.arena.test_programs import SHORT, STATELESS
from tests.support import ROOT

FIELD = {"strong": "heuristic", "plain": "baseline", "twin": "baseline", "wild": "random", "wilder": "random"}


def query(folder, text):
    with closing(sqlite3.connect(Path(folder) / "tournament.sqlite")) as connection:
        return connection.execute(text).fetchall()


def kept(folder):
    try:
        return query(folder, "SELECT count(*) FROM legs")[0][0] if Path(folder, "tournament.sqlite").exists() else 0
    except sqlite3.OperationalError:  # it is being made
        return 0


def everything(folder):
    files = {path.name: path.read_bytes() for path in Path(folder, "logs").iterdir()}
    return query(folder, "SELECT * FROM results"), query(folder, "SELECT * FROM fixtures"), files


def pairs_in(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


@pytest.mark.parametrize("count", [2, 3, 8, 13])
def test_a_round_robin_of_pairs_has_each_once_and_keeps_the_games_level(count):
    tables, played = pairings.round_robin(count, 2, Random(0)), Counter(dict.fromkeys(range(count), 0))
    assert pairs_in(tables) == Counter(combinations(range(count), 2))
    for table in tables:
        played.update(table)
        assert max(played.values()) - min(played.values()) <= 2


@pytest.mark.parametrize(("count", "seats"), [(4, 4), (6, 4), (10, 4), (30, 7), (100, 4), (25, 10)])
def test_at_larger_tables_every_pair_meets_and_all_play_about_as_much(count, seats):
    tables = pairings.round_robin(count, seats, Random(0))
    played = Counter(one for table in tables for one in table)
    assert {len(set(table)) for table in tables} == {seats}
    assert pairs_in(tables).keys() == set(combinations(range(count), 2))
    assert max(played.values()) <= 1.25 * min(played.values())
    assert len(tables) <= max(pairings.MOST_COMBINATIONS, 1.3 * count * (count - 1) / (seats * (seats - 1)))


def test_challengers_meet_the_same_tables_and_not_each_other():
    tables = pairings.gauntlet(7, 4, challengers=2)
    assert [table[1:] for table in tables if table[0] == 0] == [table[1:] for table in tables if table[0] == 1]
    assert Counter(one for table in tables for one in table[1:]) == dict.fromkeys(range(2, 7), 6)
    assert pairings.gauntlet(4, 4, 1) == [(0, 1, 2, 3)]


def test_a_ladder_pairs_neighbours_and_shares_out_the_rests():
    rounds = [pairings.ladder([0, 1000, 5000, 10, 1010], 2, number, Random(number)) for number in range(5)]
    assert Counter(one for tables in rounds for table in tables for one in table) == dict.fromkeys(range(5), 4)
    assert sorted(map(sorted, rounds[2])) == [[0, 3], [1, 4]]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_draw_seats_everyone_once_and_gives_the_best_the_byes(seats):
    for count in range(2, 70):
        groups = knockout.draw(count, seats)
        assert sorted(one for group in groups for one in group) == list(range(count))
        assert len(groups) in [seats**power for power in range(7)]
        assert sum(1 < len(group) < seats for group in groups) <= 1
        byes = sorted(group[0] for group in groups if len(group) == 1)
        assert byes == list(range(len(byes)))
    assert knockout.draw(8, 2) == [(0, 7), (3, 4), (1, 6), (2, 5)]


def test_a_bracket_is_drawn():
    plan = Plan(game="gin", format="knockout", seeded=True, entrants=dict.fromkeys(["Ann", "卡牌", "Cy"], ""), seed=0)
    rounds = knockout.bracket(plan, lambda number, _: {"卡牌": (3, 0), "Cy": (1, 0)} if number == 1 else None, ())
    assert knockout.picture(rounds).splitlines() == [
        "Ann (bye) ─── Ann ──┐",
        "                    ├─ ?",
        "卡牌 3 ────┐        │",
        "           ├─ 卡牌 ─┘",
        "Cy 1 ──────┘",
    ]


@pytest.mark.parametrize("kind", ["round-robin", "gauntlet", "knockout", "ladder"])
@pytest.mark.parametrize("game", GAMES)
def test_every_format_in_every_game_gives_logs_that_tell_the_same(game, kind, tmp_path):
    rounds, rules = 3 if kind == "ladder" else None, "players=3" if game == "holdem" else SHORT[game]
    entrants = dict(list(FIELD.items())[1:])
    plan = Plan(game=game, format=kind, entrants=entrants, rules=rules, games=5, rounds=rounds, seed=1)
    standings = kibitz.tournament(plan, tmp_path)
    assert standings.finished
    assert standings.games == 6 * len(list((tmp_path / "logs").iterdir())) > 0
    logs = kibitz.read(tmp_path / "logs")
    assert not logs.problems
    assert logs.tables[game]["deals"]["game_id"].n_unique() == standings.games
    if kind != "knockout" or plan.seats == 2:  # the logs rate the house's bots too
        told = {one.player: (one.points, one.elo, one.rating) for one in kibitz.statistics(logs)[game].record.ratings}
        ratings = (one.rating for one in standings.players)
        assert {one.player: (one.points, one.elo, one.rating) for one in ratings} == told


@pytest.mark.slow
def test_a_knockout_sends_the_best_of_each_table_on(cli, here):
    bots = [f"{name}={bot}" for name, bot in FIELD.items()]
    arguments = ("tournament", "ohhell", *bots, "--format", "single-elimination", "--games", 8, "--workers", 1)
    result = cli(*arguments, "--seed", 2, "-o", "cup", "--json").json
    first, (final,) = result["bracket"]
    assert sorted(len(matchup["players"]) for matchup in first) == [1, 1, 1, 2]
    assert final["players"] == [matchup["winner"] for matchup in first]
    assert result["winner"] == final["winner"] == max(final["points"], key=final["points"].get) == "strong"
    assert sorted(one["name"] for one in result["players"]) == sorted(FIELD)
    assert cli("standings", "cup", "--json").json == result
    assert Path("cup/bracket.txt").read_text(encoding="utf-8") in cli("standings", "cup").out
    assert cli("report", "cup/logs", "-o", "report.html", "--review-budget", 0, "--workers", 1).status == 0
    assert "Better than next" in Path("report.html").read_text(encoding="utf-8")


def test_a_dead_heat_is_settled_by_lot(tmp_path):
    plan = Plan(game="holdem", format="knockout", entrants={"a": "baseline", "b": "baseline"}, games=4, seed=0)
    assert kibitz.tournament(plan, tmp_path).bracket[0][0].decided_by == "lot"


@pytest.mark.slow
def test_one_seed_gives_the_same_on_one_worker_on_two_and_across_kills(cli, here):
    bots = ["heuristic", "baseline", "random", f"outside={STATELESS}", f"cheat={unruly('cheats')}"]
    command = ("tournament", "cribbage", *bots, "--games", 6, "--seed", 7, "--move-seconds", 20, "--json")
    alone = cli(*command, "-o", "alone", "--workers", 1).json
    for workers, units in ((2, 4), (1, 14)):
        with running("-m", "kibitz", *command, "-o", "killed", "--workers", workers) as process:
            until(lambda units=units: kept("killed") >= units)
            os.killpg(process.pid, signal.SIGKILL)
    before = query("killed", "SELECT rowid, * FROM legs")
    assert 14 <= len(before) < 30
    assert cli(*command, "-o", "killed", "--workers", 2).json == alone
    assert everything("killed") == everything("alone")
    assert query("killed", "SELECT rowid, * FROM legs")[: len(before)] == before
    assert alone["games"] == 60


@pytest.mark.parametrize(("kind", "rounds"), [("knockout", None), ("ladder", 2), ("gauntlet", 1)])
def test_a_stop_between_any_two_legs_loses_nothing_and_repeats_nothing(kind, rounds, tmp_path):
    plan = Plan(game="gin", format=kind, entrants=FIELD, rules=SHORT["gin"], games=4, rounds=rounds)
    entrants, played = {name: kibitz.Entrant(name, load_bot("gin", bot).new_bot) for name, bot in FIELD.items()}, []
    while True:
        with Tournament(tmp_path / "stopped", plan) as tournament:
            if not (units := tournament.due()):
                standings, secret = tournament.standings(), tournament.plan
                break
            played.append(units[-1].key)
            for _ in range(2):
                tournament.keep(units[-1], units[-1].play(entrants))
        for log in tournament.logs.iterdir():  # as if the kill came just before they were in place
            log.unlink()
    assert len(played) == len(set(played)) == 8
    assert kibitz.tournament(secret, tmp_path / "whole") == standings
    assert everything(tmp_path / "stopped") == everything(tmp_path / "whole")
    assert str(secret.seed) not in str(standings.as_json()) + str(everything(tmp_path / "whole")[2])


@pytest.mark.slow
def test_entrants_join_and_leave_a_ladder_while_it_runs(cli, here):
    def games():
        return {one["name"]: one["games"] for one in cli("standings", "ladder", "--json").json["players"]}

    command = ("tournament", "cribbage", "a=baseline", "b=random", "--format", "ladder", "--games", 2, "-o", "ladder")
    with running("-m", "kibitz", *command, "--workers", 1, stdout=subprocess.PIPE) as process:
        until(lambda: kept("ladder"))
        assert "already running" in cli(*command).err
        assert cli("ladder", "leave", "ladder", "b").status == 0
        assert cli("ladder", "join", "ladder", "c=heuristic").status == 0
        until(lambda: games()["c"])
        left_with = games()["b"]
        until(lambda: games()["c"] > 10)
        process.send_signal(signal.SIGINT)
        assert "b (left)" in process.communicate(timeout=60)[0]
    assert process.returncode == 130
    assert "there is no entrant 'z'" in cli("ladder", "leave", "ladder", "z").err
    rounds = cli("standings", "ladder", "--json").json["rounds"] + 3
    result = cli(*command, "d=random", "--rounds", rounds, "--workers", 1, "--json").json
    assert {one["name"] for one in result["players"] if one["active"]} == {"a", "c", "d"}
    assert (games()["b"], games()["d"], result["finished"]) == (left_with, 4, True)


def test_a_ladders_entrants_come_and_go_between_runs(cli, here):
    command = ("tournament", "holdem", "a=baseline", "b=random", "--format", "ladder", "--games", 2, "-o", "ladder")
    cli(*command, "--rounds", 1, "--workers", 1)
    cli("ladder", "leave", "ladder", "b")
    cli("ladder", "join", "ladder", "c=raiser")
    players = cli(*command, "--rounds", 3, "--workers", 1, "--json").json["players"]
    played = {one["name"]: (one["games"], one["active"]) for one in players}
    assert played == {"a": (6, True), "b": (2, False), "c": (4, True)}


def test_a_bot_whose_file_has_gone_forfeits_and_the_rest_play_on(tmp_path):
    plan = Plan(game="gin", entrants={"gone": "gone.py", "here": "baseline"}, games=2, home=tmp_path)
    with Tournament(tmp_path / "out", plan) as tournament:
        standings = play_out(tournament, Workers(1))
    assert standings.winner == "here"
    assert "gone.py: there is no such file" in standings.penalties[0]["reason"]


@pytest.mark.slow
def test_a_hundred_entrants_a_tenth_of_them_misbehaving(tmp_path):
    """A short ladder, which tells the tiers apart. benchmarks/arena.py plays a longer one, to order each entrant."""
    tiers = [
        {f"best/{number}": "heuristic" for number in range(40)},
        of_known_strength(tmp_path, 0.3, 10),
        {f"worst/{number}": "random" for number in range(40)},
    ]
    plan = Plan(
        game="gin",
        format="ladder",
        rules="eaai,target=1,most_turns=40,most_hands=1",
        entrants={name: bot for tier in tiers for name, bot in tier.items()} | misbehaving(FAULTS),
        games=2,
        rounds=5,
        seed=1,
        limits=kibitz.Limits(move_seconds=1, start_seconds=2, memory_mb=64),
    )
    standings = kibitz.tournament(plan, tmp_path / "out", workers=2)
    assert (standings.finished, standings.games, len(standings.players)) == (True, 500, 100)
    assert {one["player"]: (one["fault"], one["games"]) for one in standings.penalties} == {
        habit: (fault, 10) for habit, fault in FAULTS.items()
    }
    ratings = {one.rating.player: one.rating.rating for one in standings.players}
    means = [sum(ratings[name] for name in tier) / len(tier) for tier in [*tiers, FAULTS]]
    assert means == sorted(means, reverse=True)


PLAN = """\
game = "gin"
rules = "most_hands=1"
games = 2
output = "out"
[entrants]
"Zoë" = "mine.py"
rival = "baseline"
"""


@pytest.mark.slow
def test_a_plan_is_read_from_its_own_folder_and_can_be_given_more_rounds(cli, here):
    Path("course").mkdir()
    Path("course/plan.toml").write_text(PLAN, encoding="utf-8-sig", newline="\r\n")
    assert "entrant Zoë: course/mine.py: there is no such file" in cli("tournament", "course/plan.toml").err
    assert not Path("course/out").exists()
    cli("bot", "new", "gin", "-o", "course/mine.py")
    command = ("tournament", "course/plan.toml", "--workers", 1, "--json")
    first = cli(*command).json
    assert (first["games"], first["penalties"]) == (2, [])
    assert cli(*command).json == first
    assert cli(*command, "--rounds", 3).json["games"] == 6
    for change, complaint in {("--games", 4): "games = 2, not 4", ("--seed", 1): "another seed"}.items():
        ran = cli(*command, *change)
        assert ran.status == 2
        assert complaint in ran.err
    assert "only a ladder's entrants" in cli("ladder", "join", "course/out", "random").err


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("games =", "gmaes =", "gmaes: unknown key (did you mean 'games'?)"),
        ("games = 2", 'games = "2"', "games: expected a whole number"),
        ("games = 2", "games = 0", "games must be from 1"),
        ("games = 2", "games 2", "line 3"),
        ("games = 2", "version = 2", "upgrade kibitz"),
        ("games = 2", "table_size = 3", "players must be 2"),
        ("games = 2", 'format = "swiss"', "choose from round-robin"),
        ("games = 2", "seeded = true", "seeded is for a knockout"),
        ("games = 2", "limits.move_seconds = -1", "move_seconds must be above 0"),
        ("games = 2", "limits.seconds = 1", "limits.seconds: unknown key"),
        ('game = "gin"', "", "names no game"),
        ('rival = "baseline"', "", "needs 2 entrants, and has 1"),
        ('rival = "baseline"', "rival = 3", "entrants.rival: expected text"),
        ("rival", '"a\\nb"', "cannot be a name"),
    ],
)
def test_a_wrong_plan_is_refused_with_its_place(old, new, complaint, tmp_path):
    (tmp_path / "plan.toml").write_text(PLAN.replace(old, new), encoding="utf-8")
    with pytest.raises(UsageError, match=r"plan\.toml: ") as refusal:
        Plan.load(tmp_path / "plan.toml")
    assert complaint in str(refusal.value)


def test_a_record_that_is_not_ours_to_change_is_left_alone(cli, here):
    command = ("tournament", "gin", "baseline", "random", "--games", 2, "--workers", 1, "-o", "out")
    cli(*command)
    query("out", "PRAGMA user_version = 2")
    assert "upgrade kibitz" in cli(*command).err
    Path("out/tournament.sqlite").write_text("my notes, which are long enough to be taken for a header" * 9)
    assert "tournament.sqlite: file is not a database" in cli(*command).err
    assert Path("out/tournament.sqlite").read_text().startswith("my notes")
    Path("newer").mkdir()
    query("newer", "PRAGMA user_version = 2")
    assert "upgrade kibitz" in cli(*command[:-1], "newer").err
    assert ([one.name for one in Path("newer").iterdir()], query("newer", "SELECT * FROM sqlite_master")) == (
        ["tournament.sqlite"],
        [],
    )
    assert "holds no tournament" in cli("standings", "elsewhere").err


@pytest.mark.slow
def test_the_manuals_plan_runs(cli, here):
    plan = re.search(r"```toml\n(.*?)```", (ROOT / "docs" / "tournaments.md").read_text(encoding="utf-8"), re.DOTALL)
    Path("cup.toml").write_text(plan[1].replace("entries/bob.js", "random"))
    cli("bot", "new", "ohhell", "-o", "entries/alice.py")
    assert cli("tournament", "cup.toml", "--rules", "sizes=3", "--workers", 1, "--json").json["games"] == 8
    assert cli("stats", "cup", "--strict", "--workers", 1).status == 0
