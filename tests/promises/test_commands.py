"""The promised commands, flags and JSON keys, and the names that commands take."""

import re
import shlex
from pathlib import Path

import pytest

import kibitz
from cardtable.games.registry import GAMES as RULES
from cardtable.players.entrants import entrant
from tests.commands import COMMANDS
from tests.promises.checks import FIRST, broken
from tests.promises.promised import COUNTS, FLAGS, GAMES, JSON, MEASURES, NAMES
from tests.support import SAMPLES

# Logs with a fault in them, and with a player whose mistakes are easily found.
LOGS = "{first}/events {samples}/cribbage-melbourne --workers 1"
FEW = "{samples}/cribbage-console {damaged} --workers 1"
KNOCKOUT = "tournament cribbage baseline random cmd:false --games 2 --format knockout -o cup --workers 1"
CALLS = {
    "run": [f"run {FEW} -o out --budget 0 --review-budget 0.1 --anonymise"],
    "parse": [f"parse {FEW} -o events"],
    "stats": [f"stats {FEW}"],
    "report": [f"report {FEW} -o report.html --review-budget 0.1 --anonymise"],
    "tune": [f"tune {FEW} -o strategy.toml --budget 0"],
    "evaluate": ["evaluate bundled {first}/events --workers 1"],
    "review": [
        f"review {LOGS} --game cribbage --player random --budget 0.3",
        "review {samples}/gin-monash --budget 0.1 --workers 1",
    ],
    "audit": [f"audit {FEW} {{stacked}} --budget 0.1"],
    "sql": [f"sql 'select * from seats' {FEW}"],
    "convert": [f"convert {FEW} -o converted"],
    "hands": [f"hands {FEW}"],
    "diff": ["diff {samples}/cribbage-kibitz {samples}/cribbage-melbourne --workers 1"],
    "export": ["export bundled --game gin -o bot.py"],
    "formats": ["formats"],
    "match": ["match cribbage baseline cmd:false --games 2 --sprt --workers 1"],
    "tournament": [KNOCKOUT],
    "standings": [KNOCKOUT, "standings cup"],
    "bot check": ["bot check baseline --game cribbage --games 1"],
}
SERVED = {"serve", "advise", "join"}  # in test_wire.py
SLOW = {"run", "report", "tune"}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A log with a problem, and one in which the same player is always dealt the fives."""
    folder = tmp_path_factory.mktemp("logs")
    (folder / "damaged.kibitz").write_text("kibitz 1\ngame cribbage nonsense\n")
    return {"first": FIRST, "samples": SAMPLES, "damaged": folder / "damaged.kibitz", "stacked": _stacked(folder)}


def _stacked(folder):
    lines = ["kibitz 1", "game cribbage short,pegging=off", "seat 0 Ann", "seat 1 Bob"]
    others = [rank + suit for rank in "A2346789TJQK" for suit in "CDHS"]
    for hand in range(40):
        a, b, *theirs, starter = others[hand : hand + 9]
        lines += [
            "hand dealer 1 score 0 0",
            f"deal 0 5C 5D 5H 5S {a} {b}",
            f"deal 1 {' '.join(theirs)}",
            f"0 discards {a} {b}",
            f"1 discards {' '.join(theirs[:2])}",
            f"starter {starter}",
            "0 shows hand 5C 5D 5H 5S",
            f"1 shows hand {' '.join(theirs[2:])}",
            f"1 shows crib {a} {b} {' '.join(theirs[:2])}",
        ]
    (folder / "stacked.kibitz").write_text("\n".join(lines) + "\n")
    return folder / "stacked.kibitz"


def test_the_commands_have_the_promised_flags_and_no_others(cli):
    assert {name: set(flags) for name, flags in FLAGS.items()} == {
        name: {flag for one in command.params for flag in one.opts if flag.startswith("-")}
        for name, command in COMMANDS.items()
    }
    assert re.fullmatch(r"kibitz \d\S+\n", cli("--version").out)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [pytest.param(one, marks=[pytest.mark.slow] * (one in SLOW)) for one in sorted(JSON.keys() - SERVED)]
)
def test_a_command_prints_the_promised_keys(command, cli, files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = []
    for call in CALLS[command]:
        words = [word.format(**files) for word in shlex.split(call)]
        ran = cli(*words, "--json")
        assert ran.status == 0, ran.err
        printed += [ran.json] if call.startswith(command) else []
    assert broken(JSON[command], *printed) == {}
    if command == "evaluate":
        assert set(NAMES["scores"]) <= {score for game in GAMES for score in printed[0][game]}


@pytest.mark.parametrize("game", GAMES)
def test_every_count_and_measure_is_given(game, cli, tmp_path):
    if game == "holdem":  # the samples have no all-in
        kibitz.match(game, ["raiser", "baseline"], games=2, rules="stack=4", logs=tmp_path)
    printed = cli("stats", SAMPLES / f"{game}-kibitz", tmp_path, "--workers", 1, "--json").json["games"][game]
    assert broken([f"NAME.{count}" for count in COUNTS[game]], printed["players"]) == {}
    found = {
        measure
        for one in [*printed["players"].values(), printed["everyone"]]
        for measures in [one["measures"], *one["by"].values()]
        for measure in measures
    }
    assert set(MEASURES[game]) - found == set()


def test_the_spreadsheets_have_the_promised_columns(cli, frozen):
    def columns(text):
        return set(text.removeprefix("\ufeff").splitlines()[0].split(","))

    figures = {f"points.{part}" for part in ("value", "low", "high", "n")}
    stats = ("stats", "logs", "--game", "cribbage", "--csv", "--workers", 1)
    assert columns(cli(*stats).out) >= {"game", "player", *COUNTS["cribbage"], *figures}
    assert columns(cli(*stats, "--by", "role").out) >= {"game", "player", "by", "level", *figures}
    player = cli("standings", "league", "-o", "out", "--json").json["players"][0]
    assert columns(Path("out/standings.csv").read_text(encoding="utf-8")) >= {"place", *player}
    results = {"fixture", "round", "log", "opponents", "game", "seat", "score", "wins", "fault", "reason"}
    assert columns(Path("out/entrants/Ann/results.csv").read_text(encoding="utf-8")) >= results
    assert "Ann" in Path("out/standings.html").read_text(encoding="utf-8")
    assert kibitz.read("out/entrants/Ann").totals["hands_read"]


def test_a_match_gives_every_rate():
    seats = {game: ["baseline"] * RULES[game].rules().players for game in GAMES}
    printed = [kibitz.match(game, bots, games=1).as_json() for game, bots in seats.items()]
    assert broken([f"players[].{rate}" for rate in NAMES["rates"]], *printed) == {}


def test_the_promised_names_are_taken(cli, tmp_path):
    assert set(NAMES["formats"]) <= {one["name"] for one in cli("formats", "--json").json["formats"]}
    assert set(NAMES["options"]) <= {option for game in GAMES for option in RULES[game].rules().options()}
    for player in NAMES["players"]:
        assert any(_plays(game, player.replace("PLAYER", "(field)")) for game in GAMES), player
    for key in NAMES["plan"]:
        (tmp_path / "cup.toml").write_text(f"{key} = 1979-05-27")  # no key takes a date
        with pytest.raises(kibitz.UsageError, match=r"expected|names no game"):
            kibitz.Plan.load(tmp_path / "cup.toml")


def _plays(game, player):
    try:
        return entrant(game, player)
    except kibitz.UsageError:
        return None
