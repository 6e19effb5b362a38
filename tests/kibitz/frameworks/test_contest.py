"""Entries of the gin contest, built by the real javac, and checked against a stand-in for the contest's engine."""

import re
import shutil
import subprocess
from itertools import accumulate

import pytest

import kibitz
from cardtable.games.gin.events import Deal, Result
from cardtable.matches.match import Match
from cardtable.matches.seating import deal_seed
from cardtable.rules.cards import CARDS
from cardtable.runtime.seeds import derive, shuffled_deck
from logparse.formats.interface import each

pytestmark = pytest.mark.slow

# Keeps its first meld out as a defender, prints a great deal, and writes down each call.
CARELESS = """
import ginrummy.*;
import java.util.*;
import java.nio.file.*;

public class Careless extends MyPlayer {
    boolean defends;
    int seat;

    void note(Object... words) {
        System.out.println(Arrays.toString(words).repeat(9000));
        try {
            List<String> line = List.of(Arrays.toString(words));
            Files.write(Path.of("calls.txt"), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (Exception error) { throw new RuntimeException(error); }
    }
    static Object sorted(List<Card> cards) { return new TreeSet<>(Arrays.asList(cards.toString().split("\\\\W+"))); }

    public void startGame(int me, int starter, Card[] hand) {
        note("start", seat = me, starter, sorted(List.of(hand))); defends = false; super.startGame(me, starter, hand);
    }
    public boolean willDrawFaceUpCard(Card card) { note("offer", card); return super.willDrawFaceUpCard(card); }
    public void reportDraw(int who, Card card) { note("draw", who, card); super.reportDraw(who, card); }
    public Card getDiscard() { note("discard?"); return super.getDiscard(); }
    public void reportDiscard(int who, Card card) { note("discard", who, card); super.reportDiscard(who, card); }
    public void reportFinalMelds(int who, ArrayList<ArrayList<Card>> melds) {
        note("melds", who, melds.size()); defends |= who != seat; super.reportFinalMelds(who, melds);
    }
    public void reportLayoff(int who, Card card, ArrayList<Card> meld) { note("layoff", who, card, sorted(meld)); }
    public void reportFinalHand(int who, ArrayList<Card> hand) { note("hand", who, sorted(hand)); }
    public void reportScores(int[] scores) { note("scores", scores[0], scores[1]); }
    public ArrayList<ArrayList<Card>> getFinalMelds() {
        note("melds?");
        ArrayList<ArrayList<Card>> melds = super.getFinalMelds();
        if (defends && !melds.isEmpty()) melds.remove(0);
        return melds;
    }
}
"""


@pytest.fixture
def starter(contest, cli):
    assert cli("bot", "new", "gin", "--language", "java", "-o", contest).status == 0
    return contest / "MyPlayer.java"


def played(entry, games=2):
    result = kibitz.match("gin", [f"entry={entry}", "baseline"], games=games)
    assert result.penalties == []
    return result.outcome["score"].tolist()


def totals_after_each_hand(table):
    gains = [[one.points * (one.winner == seat) for one in each(Result, table.events)] for seat in range(2)]
    return list(zip(*map(accumulate, gains), strict=True))


def in_the_engine(contest, classes, table, seed):
    """The totals after each hand when the engine deals what that table did."""
    lines = []
    for deal in each(Deal, table.events):
        deck = [str(CARDS[card]) for card in shuffled_deck(derive(deal_seed(seed, 0, 2), deal.hand_id))]
        lines.append(" ".join([str(deal.starter), *deck[:21], *deck[:20:-1]]) + "\n")
    if not (contest / "classes").exists():
        subprocess.run(["javac", "-d", "classes", *map(str, contest.rglob("*.java"))], cwd=contest, check=True)
    command = ["java", "-cp", "classes", "ginrummy.Engine", *classes]
    ran = subprocess.run(command, cwd=contest, input="".join(lines), text=True, capture_output=True, timeout=300)
    assert not ran.returncode, ran.stderr[-2000:]
    return [tuple(map(int, line.split())) for line in ran.stdout.splitlines()]


def test_an_entry_is_told_and_scored_as_by_the_engine(contest, starter):
    (careless := contest / "Careless.java").write_text(CARELESS)
    told, layoffs = contest / "calls.txt", 0
    for seed in range(4):
        table = Match.between("gin", [str(careless), str(starter)], seed=seed).play_game(0)
        assert table.penalties == []
        by_kibitz = told.read_text()
        told.unlink()
        assert in_the_engine(contest, ["Careless", "MyPlayer"], table, seed) == totals_after_each_hand(table)
        assert by_kibitz == told.read_text()
        told.unlink()
        layoffs += by_kibitz.count("layoff")
    assert layoffs


def test_poor_melds_stand_in_the_log(contest, starter, tmp_path):
    (careless := contest / "Careless.java").write_text(CARELESS)
    result = kibitz.match("gin", [f"careless={careless}", "baseline"], games=2, logs=tmp_path / "logs")
    logs = kibitz.read(tmp_path / "logs")
    assert list(logs.problems) == []
    assert logs.tables["gin"]["results"]["points"].sum() == result.outcome["score"].sum()
    assert played(careless) != played(starter)


def test_a_kibitz_bot_plays_in_the_engine_as_at_our_table(contest, starter, cli):
    assert cli("bot", "seat", "heuristic", "-o", contest / "Kibitz.java").status == 0
    for seed, bots, classes in (
        (1, ["heuristic", str(starter)], ["Kibitz", "MyPlayer"]),
        (2, ["heuristic", "heuristic"], ["Kibitz", "Kibitz"]),
    ):
        table = Match.between("gin", bots, seed=seed).play_game(0)
        assert in_the_engine(contest, classes, table, seed) == totals_after_each_hand(table)


def test_the_package_and_the_files_name_do_not_matter(contest, starter, tmp_path, monkeypatch):
    scores, text = played(starter), starter.read_text()
    assert played(contest) == played(shutil.make_archive(tmp_path / "entry", "zip", contest)) == scores
    (inside := contest / "ginrummy/version 2.java").write_text(text.replace("import ginrummy.*;", "package ginrummy;"))
    assert played(inside) == scores
    (elsewhere := tmp_path / "Bare.java").write_bytes(b"// caf\xe9\n" + text.replace("import ginrummy.*;", "").encode())
    with pytest.raises(kibitz.UsageError, match=r"there is no GinRummyPlayer\.java"):
        played(elsewhere)
    monkeypatch.setenv("KIBITZ_FRAMEWORK", str(contest))
    assert played(elsewhere) == scores


def test_knobs(starter):
    assert played(f"{starter}:KNOCK_AT=10") == played(starter) != played(f"{starter}:KNOCK_AT=0")
    with pytest.raises(kibitz.UsageError, match=r"KNOCK_AT is declared as int, so it cannot be 0\.5"):
        played(f"{starter}:KNOCK_AT=0.5")


@pytest.mark.parametrize(
    ("old", "new", "fault", "reason"),
    [
        ("KNOCK_AT = 10", "KNOCK_AT = 90", "illegal", r"it knocked with \d+ deadwood"),
        ("return card(best);", "return card(best / 0);", "crash", "ArithmeticException"),
        ("return card(best);", "return null;", "illegal", "it played 'null'"),
    ],
)
def test_a_fault_forfeits(starter, old, new, fault, reason):
    starter.write_text(starter.read_text().replace(old, new))
    (penalty,) = kibitz.match("gin", [str(starter), "baseline"], games=2).penalties
    assert penalty["fault"] == fault
    assert re.search(reason, penalty["reason"])


def test_it_is_checked_and_compared_like_any_bot(starter, cli):
    assert cli("bot", "check", starter, "--games", 2).out.startswith("gin: passed")
    assert cli("review", "--compare", starter, "baseline", "--game", "gin", "--budget", 0.05).status == 0
    starter.write_text(starter.read_text().replace("int best = -1;", "int best = -1"))
    assert re.search(r"does not compile:\n  MyPlayer\.java:\d+: error: ';' expected", cli("bot", "check", starter).err)
