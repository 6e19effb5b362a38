"""What a match writes reads back as what was played."""

import random
import re
from dataclasses import replace

import pytest

import kibitz
from cardtable.games.gin.events import Discard, Draw, Result
from cardtable.games.ohhell.events import Deal, Play, Score, Trick
from cardtable.players.entrants import entrant
from logparse.formats.interface import each
from tests.logparse.logs import KINDS, PLAYERS, facts, figures, generated, played, put, quick_first
from tests.support import ROOT

AWKWARD = ["</script><b>", ' =1+1 "q" ', "a_vs_b/..\\%41", "12", "Zoë\u00a0\n李", ".hidden", "x" * 60]


@pytest.mark.parametrize(
    ("game", "players", "rules"),
    quick_first(
        [
            ("gin", ["baseline", "ladder"], "eaai"),
            ("gin", ["random", "random"], "eaai,most_hands=3"),
            ("gin", ["random", "random"], "eaai,most_turns=5,most_hands=3"),
            ("gin", ["groups", "baseline"], "oklahoma"),
            ("gin", ["baseline", "random"], "monash"),
            ("gin", ["random", "random"], "monash,most_turns=7,most_hands=3"),
            ("gin", ["random", "baseline"], "eaai,knock_limit=100,gin_bonus=0,undercut_bonus=0"),
            ("gin", ["random", "random"], "eaai,drop=on,longest_run=5,stock_floor=30"),
            ("ohhell", ["baseline", "random", "random", "random"], "monash"),
            ("ohhell", ["random"] * 3, "players=3,sizes=17-1-1,hook=off"),
            ("ohhell", ["random"] * 4, "sizes=1-1-5-2,squared=on"),
            ("ohhell", ["random"] * 7, "trick_points=on"),
        ]
    ),
)
def test_our_format_gives_back_the_tables_events(tmp_path, game, players, rules):
    kibitz.match(game, players, games=4, seed=1, rules=rules, logs=tmp_path)
    reading = kibitz.read(tmp_path)
    assert facts(reading.events()) == facts(played(game, players, 4, rules))
    assert not reading.problems


@pytest.mark.parametrize(("log_format", "rules"), quick_first([("eaai-gin", "eaai"), ("monash-gin", "monash")]))
@pytest.mark.parametrize("players", [["baseline", "ladder"], ["random", "groups"]])
def test_other_gin_formats_give_back_the_moves_and_results(tmp_path, log_format, rules, players):
    def moves(events):
        return [
            (event.points, event.ending, event.undercut) if isinstance(event, Result) else (type(event), event.card)
            for event in events
            if isinstance(event, Draw | Discard | Result)
        ]

    kibitz.match("gin", players, games=6, seed=1, logs=tmp_path, log_format=log_format)
    reading = kibitz.read(tmp_path)
    assert moves(reading.events()) == moves(played("gin", players, 6, rules))
    assert len(reading.tables["gin"]["game_ends"]) == reading.tables["gin"]["deals"]["game_id"].n_unique() == 6
    assert not reading.problems


@pytest.mark.slow
@pytest.mark.parametrize("kind", quick_first(["monash-ohhell", "kibitz-ohhell", "eaai-gin", "kibitz-gin"]))
def test_awkward_names_come_back_with_their_figures(tmp_path, kind):
    game, log_format = KINDS[kind]
    seats = len(PLAYERS[game])
    for first in range(0, len(AWKWARD), seats):
        names = (AWKWARD * 2)[first : first + seats]
        players = [replace(entrant(game, "baseline"), name=name) for name in names]
        for folder in {log_format, "kibitz"}:
            kibitz.match(game, players, games=1, logs=tmp_path / str(first) / folder, log_format=folder)
        found = figures(kibitz.read(tmp_path / str(first) / log_format))
        assert set(found[game]) == {"hands", *names}
        assert found == figures(kibitz.read(tmp_path / str(first) / "kibitz"))


@pytest.mark.slow
def test_what_is_inferred_from_shuffled_columns_is_never_wrong(tmp_path):
    """A server's log: the columns in any order, and `first` saying nothing."""
    games, chance = 16, random.Random(1)
    header, *lines = next(iter(generated("monash-ohhell", games).values())).splitlines()
    seats_by_column = [chance.sample(range(4), 4) for _ in range(games)]
    for number, line in enumerate(lines):
        seats = seats_by_column[number // 19]
        time, pos, bid, score, _, trump, tricks = line.split(",", 6)
        tricks = ";".join(",".join(trick.split(",")[seat] for seat in seats) for trick in tricks.strip('"').split(";"))
        lines[number] = f'{time},{seats.index(int(pos))},{bid},{score},0,{trump},"{tricks}"'
    read = list(kibitz.read(put(tmp_path, {"ann.csv": "\n".join([header, *lines])})).events())
    truth = played("ohhell", PLAYERS["ohhell"], games)

    proved = 0
    for kind, field in ((Deal, "leader"), (Trick, "leader"), (Trick, "winner")):
        for found, true in zip(each(kind, read), each(kind, truth), strict=True):
            if (column := getattr(found, field)) is not None:
                assert seats_by_column[found.hand_id // 19][column] == getattr(true, field)
                proved += 1
    assert proved > 0.8 * 2 * len(each(Trick, truth))
    assert any(deal.leader is None for deal in each(Deal, read))

    plays, scores = each(Play, truth), each(Score, truth)
    for number, play in enumerate(each(Play, read)):
        assert play.position is None or plays[number - number % 4 + play.position].card == play.card
    for score in each(Score, read):
        seat = seats_by_column[score.hand_id // 19][score.seat]
        assert score.tricks in (None, scores[4 * score.hand_id + seat].tricks)


def test_the_manuals_examples_of_our_format_are_sound(tmp_path):
    examples = re.findall(r"```text\n(kibitz 1\n[^`]+)", (ROOT / "docs/formats.md").read_text())
    reading = kibitz.read(put(tmp_path, {f"{number}.kibitz": text for number, text in enumerate(examples)}))
    assert {game: len(tables["deals"]) for game, tables in reading.tables.items()} == dict.fromkeys(
        ("ohhell", "gin", "cribbage"), 1
    )
    assert not reading.problems
