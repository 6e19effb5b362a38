"""PokerStars text: its dialects, what it may be asked to skip, and what is wrong with it."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest

import kibitz
from logparse.games.holdem.formats.others import NOT_ENGLISH
from tests.logparse.games.holdem.hands import HEADER, NETS, STARS, edited, nets, read_each, read_text

# Each is the same hand, with the same nets.
ALIKE = {
    "plain": STARS,
    "no uncalled line": edited(STARS, "Uncalled bet ($6) returned to Ann\n", ""),
    "uncalled bet counted as won": edited(STARS, "Uncalled bet ($6) returned to Ann\n", "", "$78", "$84", "$81", "$87"),
    "a wrong raise by": edited(STARS, "raises $4 to", "raises $6 to"),
    "raises to": edited(STARS, "raises $4 to", "raises to"),
    "pot after rake": edited(STARS, "Total pot $81", "Total pot $78"),
    "winnings before rake": edited(STARS, "PokerStars", "MPLPoker", "$78", "$81"),
    "no rake given": edited(STARS, "PokerStars Hand #", "Poker Hand #RC", " | Rake $3", ""),
    "jackpot": edited(STARS, "Rake $3", "Rake $2 | Jackpot $1 | Bingo $0 | Fortune $0 | Tax $0"),
    "side pots": edited(
        STARS,
        "$81 |",
        "$81 Main pot $70. Side pot $8. |",
        "$78 from pot",
        "$8 from side pot-2\nAnn collected $70 from main pot",
    ),
    "winner in the summary alone": edited(STARS, "Ann collected $78 from pot\n", ""),
    "upper case": edited(STARS, HEADER, HEADER.upper().replace("HAND", "GAME")),
    "indented archive": "*********** # 1 **************\n" + STARS.replace("\n", "\n "),
    "quoted in an email": "> " + STARS.replace("\n", "\n> "),
    "no table": edited(STARS, "Table 'Vesta' 6-max Seat #1 is the button\n", ""),
    "button at an empty seat": edited(STARS, "Seat #1", "Seat #2"),
    "no date": edited(STARS, HEADER, HEADER.partition(" - ")[0]),
    "club with a game's name": edited(STARS, "Hand #1001: ", "Home Game Hand #1001: {Omaha fans (1/2)}"),
    "mixed game": edited(STARS, "Hold'em No Limit", "Mixed NLH/PLO (Hold'em No Limit)"),
    "no symbol in the header": edited(STARS, "($1/$2 USD)", "(1/2)"),
    "space round a name": edited(STARS, "Ann", " Ann "),
    "bounty": edited(STARS, "$40 in chips", "$40 in chips, $5 bounty"),
    "cents": edited(STARS, "$100 in", "$100.00 in", "$10\n", "$10.0\n"),
    "decimal commas": edited(STARS, "$100 in", "$1.000,00 in", "$10\n", "$10,00\n"),
    "thousands": edited(STARS, "Ann ($100", "Ann ($1'000", "Bob ($100", "Bob ($1,00,000.50"),
    "tens and capitals": edited(STARS, "9h", "10H"),
    "add-on": edited(STARS, "Ann ($100", "Ann ($20"),
    "chat": edited(STARS, "Bob: folds\n", f'Bob: folds\nBob said, "Cy: bets $5"\nEd [observer] said, "{HEADER}"\n'),
    "comings and goings": edited(
        STARS, "Bob: folds\n", "Bob has timed out\nBob: folds\nEd joins the table at seat #2\nDi: sits out\n"
    ),
    "folds face up": edited(STARS, "Bob: folds", "Bob: folds [4d 4h]"),
    "mucked": edited(
        STARS, "Cy: shows [Kc Qc] (a pair of Kings)", "Cy: mucks hand", "showed [Kc Qc]", "mucked [Kc Qc]"
    ),
    "tabs": STARS.replace(" ", "\t"),
    "lower case": STARS.lower().replace("ann", "Ann").replace("bob", "Bob").replace("cy", "Cy"),
    "capitals": STARS.upper().replace("ANN", "Ann").replace("BOB", "Bob").replace("CY", "Cy"),
    "two spaces": edited(STARS, ": ", ":  ", "*** [", "***  [ "),
    "a converter's words": edited(
        STARS,
        *("small blind $", "a small blind of $", "Total pot", "Total Pot:", " and is all-in", " and go all in"),
        *("Uncalled bet ($6)", "Uncalled bet of $6", "'Vesta'", "Vesta", "Hold'em No Limit", "No-Limit Holdem"),
    ),
    "an abbreviated game": edited(STARS, "Hold'em No Limit", "NLHE"),
    "an all-in that is a call": edited(STARS, "calls $24 and is all-in", "ALLIN $24"),
    "an all-in that is a bet": edited(STARS, "Ann ($100", "Ann ($46", "bets $30", "ALLIN $30"),
    "a room that is not known": edited(STARS, "PokerStars", "Kitchen Poker"),
    "no last newline": STARS.rstrip(),
}
NAMES = [
    "wo_olly :D",
    "a: folds",
    "Small Blind",
    "Seat 2",
    "$5.00 (big) [Ah]",
    "Ann collected",
    "身轻如燕",
    "Game #7",
    ">>me<<",
    "x\\/y",
    "Board 1",
]
RENAMED = {name: STARS.replace("Cy", name) for name in NAMES}

NEWCOMER = (
    "is sitting out",
    "",
    "Ann: raises",
    "Di: checks\nAnn: raises",
    "Cy: calls $4\n",
    "Cy: calls $4\nDi: folds\n",
)
TWICE = """\
*** FIRST RIVER *** [2c 7d Ks 9h] [3s]
*** SECOND RIVER *** [2c 7d Ks 9h] [Qd]
*** FIRST SHOW DOWN ***
Cy: shows [Kc Qc] (a pair of Kings)
Ann: shows [Ah Kd] (a pair of Kings - Ace kicker)
Ann collected $39 from pot
*** SECOND SHOW DOWN ***
Cy collected $39 from pot
"""


def posting(line, pot):
    return edited(STARS, *NEWCOMER, "*** HOLE", f"{line}\n*** HOLE", "$81", f"${pot}", "$78", f"${pot - 3}")


OTHER_MONEY = {
    "newcomer": (posting("Di: posts big blind $2", 83), {"Ann": 40, "Di": -2}),
    "both blinds": (posting("Di: posts small & big blinds $3", 84), {"Ann": 41, "Di": -3}),
    "straddle": (edited(posting("Di: posts big blind $4", 85), "Di: checks\n", ""), {"Ann": 42, "Di": -4}),
    "dead small blind": (
        edited(posting("Di: posts small blind $1", 84), "Di: checks", "Di: calls $2"),
        {"Ann": 41, "Di": -3},
    ),
    "run twice": (
        edited(STARS, STARS[STARS.index("*** RIVER") : STARS.index("*** SUMMARY")], TWICE),
        {"Ann": -1, "Cy": -1},
    ),
    "cash-out": (
        edited(STARS, "Ann collected $78 from pot", "Ann cashed out the hand for $70 | Cash Out Fee $1"),
        {"Ann": 30},
    ),
    "loser's cash-out": (edited(STARS, "*** SUMMARY", "Cy cashed out the hand for $5\n*** SUMMARY"), {"Cy": -35}),
    "cash-out risk": (
        edited(
            STARS,
            "*** RIVER",
            "Ann: Chooses to EV Cashout\n*** RIVER",
            "*** SHOW",
            "Ann: Pays Cashout Risk ($8)\n*** SHOW",
        ),
        {"Ann": 30},
    ),
    "insurance paid out": (
        edited(STARS, "*** SHOW", "Cy: get compensation of all-in insurance ($21)\n*** SHOW"),
        {"Cy": -19},
    ),
    "house money": (edited(STARS, "Dealt to", "STP added: $5\nDealt to", "$78", "$83", "$81", "$86"), {"Ann": 43}),
}
UNITS = {
    "USD": STARS,
    "CAD": edited(STARS, "USD", "CAD"),
    "EUR": edited(STARS, "$", "€", " USD", ""),
    "INR": edited(STARS, "$", "Rs. ", "USD", "INR"),
    "play_chips": edited(STARS, "$", "", " USD", ""),
    "tournament_chips": edited(
        STARS, "$", "", ":  Hold", ": Tournament #7, $5+$1 USD Hold", "(1/2 USD)", "- Level I (1/2)"
    ),
}
SKIPPED = {
    "Omaha": edited(STARS, "Hold'em No Limit", "Mixed Hold'em/Omaha (Omaha Hi/Lo Pot Limit)"),
    "a hand from Kitchen Poker": edited(STARS, "PokerStars", "Kitchen Poker", "calls $4", "sees the $4"),
    "short-deck hold'em": edited(STARS, "Hold'em", "6+ Hold'em"),
    "Split hold'em": edited(STARS, "Hold'em", "Split Hold'em"),
    "stud": edited(STARS, "Hold'em No Limit", "HORSE (Razz Limit)"),
    "a game that is not known": edited(STARS, "Hold'em", "Pineapple"),
    "a cancelled hand": STARS[: STARS.index("*** HOLE")] + "Hand cancelled\n*** SUMMARY ***\n",
    "a hand from Ongame": "***** History for hand R5-1001-1 *****\nSeat 1: Ann ($100)\n",
    "a hand from Full Tilt Poker": edited(
        STARS, "PokerStars Hand", "Full Tilt Poker Game", "Table 'Vesta' 6-max Seat #1 is the button\n", ""
    ),
    NOT_ENGLISH: "Mano n.º 1001 de PokerStars:  Hold'em sin límite (1 €/2 €)\n",
    "a tournament summary": "PokerStars Tournament #7, No Limit Hold'em\nBuy-In: $5/$1 USD\n9 players\n",
}
# The line and the words of the error.
BROKEN = {
    "a line lost": (edited(STARS, "Cy: calls $10\n", ""), 28, "71 was paid in, and 81 paid out with the rake"),
    "money missing": (edited(STARS, "collected $78", "collected $70"), 29, "8 is missing"),
    "wrong pot": (edited(STARS, "pot $81", "pot $99"), 29, "the pot is given as 99, but 81 was paid in"),
    "a card twice": (edited(STARS, "2c 7d", "Ah 7d"), 14, "the Ah is in play twice"),
    "a garbled amount": (edited(STARS, "bets $10", "bets $1O"), 16, "found 'O'"),
    "too much": (edited(STARS, "bets $10", f"bets ${'9' * 30}"), 16, "not a number from 0 to"),
    "acts after folding": (edited(STARS, "Cy: calls $10", "Bob: calls $10"), 17, "Bob puts in 10 after folding"),
    "a stranger": (edited(STARS, "Cy: calls $10", "Zed: calls $10"), 17, "Zed has no seat"),
    "one name twice": (edited(STARS, "Seat 6: Di", "Seat 6: Ann"), 1, "two seats have the name Ann"),
    "cut off": (STARS[: STARS.index("*** TURN")], 17, "the hand is cut off"),
    "no header": (edited(STARS, "Hand #", "Hnad #"), 1, "expected a header"),
}
ODD = {
    "folded winner": (edited(STARS, "Ann collected", "Bob collected"), 4, "Bob gets 78 after folding"),
    "shows other cards": (edited(STARS, "shows [Ah Kd]", "shows [Ah Kh]"), 26, "Ann cannot hold the Kh"),
    "unknown line": (
        edited(STARS, "Bob: folds\n", "Bob: folds\nBob orders a drink\n"),
        13,
        "balances without this line",
    ),
    "out of turn": (edited(STARS, "Bob: folds\nCy: calls $4", "Cy: calls $4\nBob: folds"), 12, "Cy acts out of turn"),
    "the worse hand wins": (
        edited(STARS, "Ann collected", "Cy collected"),
        5,
        "Cy is paid 78, where the cards give them 0",
    ),
    "shows a board card": (edited(STARS, "Kc Qc", "Ks Qc"), 25, "Cy cannot hold the Ks"),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    firsts = {name: one[0] for cases in (OTHER_MONEY, BROKEN, ODD) for name, one in cases.items()}
    return read_each(tmp_path_factory.mktemp("stars"), ALIKE | RENAMED | UNITS | SKIPPED | firsts)


@pytest.mark.parametrize("name", ALIKE)
def test_dialects(read, name):
    assert read[name].nets == NETS
    assert (read[name].deal["button"], read[name].deal["big_blind"], read[name].deal["unit"]) == (0, 2, "USD")
    assert (read[name].deal["limit"], read[name].tables["actions"]["kind"][-1]) == ("no limit", "call")
    assert [one.severity for one in read[name].problems] == ["warning"] * (name == "add-on")


@pytest.mark.parametrize(
    "stamp",
    [
        "2024/07/21 2:00:00 PM ET",
        "2024-07-21 - 14:00:00 (ET)",
        "21/07/2024 20:00:00 CET",
        "21.07.2024 18:00",
        "7/21/24 11:00 AM PT [7/21/24 2:00 PM ET]",
        "21 Jul 2024 20:00:00 +02:00",
    ],
)
def test_a_time_is_read_however_it_is_spelled(tmp_path, stamp):
    log = read_text(tmp_path, edited(STARS, HEADER.partition(" - ")[2], stamp))
    assert log.tables["holdem"]["deals"]["time"].to_list() == [datetime(2024, 7, 21, 18, tzinfo=UTC).timestamp()]
    assert not log.problems


@pytest.mark.parametrize(
    ("stamp", "cause"), [("2024/13/45 14:00:00 ET", "cannot read"), ("01/07/2024 14:00", "ambiguous")]
)
def test_a_time_that_cannot_be_read_is_a_warning(tmp_path, stamp, cause):
    log = read_text(tmp_path, edited(STARS, HEADER.partition(" - ")[2], stamp))
    assert log.tables["holdem"]["deals"]["time"].to_list() == [None]
    (problem,) = log.problems
    assert (problem.severity, problem.line, cause in problem.message) == ("warning", 1, True)


def test_what_a_hand_gives(read):
    tables, deal = read["plain"].tables, read["plain"].deal
    assert (deal["site"], deal["table"], deal["limit"], deal["players"]) == ("PokerStars", "Vesta", "no limit", 3)
    assert deal["time"] == datetime(2024, 7, 1, 18, tzinfo=UTC).timestamp()
    assert tables["seats"].select("cards", "seen_dealt").rows() == [
        (["AH", "KD"], True),
        (None, False),
        (["KC", "QC"], False),
    ]
    assert tables["actions"].select("line", "kind", "amount", "to_call", "pot", "all_in").row(-1) == (
        21,
        "call",
        24,
        24,
        63,
        True,
    )
    assert tables["pots"].select("total", "rake").row(0) == (81, 3)
    assert read["mucked"].tables["seats"]["cards"][2].to_list() == ["KC", "QC"]
    assert read["mucked"].tables["shows"]["seat"].to_list() == [0]
    assert read["thousands"].tables["seats"]["stack"].to_list() == [1000, Decimal("100000.5"), 40]
    assert read["decimal commas"].tables["seats"]["stack"][0] == 1000


@pytest.mark.parametrize("name", NAMES)
def test_names_that_look_like_anything_else(read, name):
    assert (read[name].nets, read[name].problems) == ({"Ann": 38, "Bob": -1, name: -40}, [])


@pytest.mark.parametrize("name", OTHER_MONEY)
def test_other_money(read, name):
    assert (read[name].nets, read[name].problems) == (NETS | OTHER_MONEY[name][1], [])


def test_posts_are_told_apart(read):
    def later(name):
        return read[name].tables["posts"].select("kind", "amount").rows()[2:]

    assert later("newcomer") == [("entry blind", 2)]
    assert later("both blinds") == [("dead blind", 1), ("entry blind", 2)]
    assert later("straddle") == [("straddle", 4)]
    assert later("dead small blind") == [("dead blind", 1)]


def test_units_are_never_added_together(tmp_path, cli):
    read_each(tmp_path, UNITS)
    assert cli("stats", tmp_path, "--json").json["games"]["holdem"]["players"]["Ann"]["net"] == dict.fromkeys(
        UNITS, "38"
    )
    assert "+38 EUR" in cli("stats", tmp_path).out


@pytest.mark.parametrize("reason", SKIPPED)
def test_what_is_not_for_us_is_named(read, reason):
    assert (read[reason].account.skipped, read[reason].problems, read[reason].nets) == ({reason: 1}, [], {})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (edited(STARS, "PokerStars Hand", "Poker Hand", "Hold'em No Limit", "PLO-5"), "Omaha"),
        ("Раздача PokerStars №1001: Холдем безлимитный ($1/$2) - 01.07.2024 20:00:00\n", NOT_ENGLISH),
        ("Mão PokerStars #1001: Hold'em No Limit ($1/$2)\n", NOT_ENGLISH),
        (f"{HEADER}\nTafel 'Vesta'\nStoel 1: Ann ($100 in fiches)\nStoel 3: Bob ($100 in fiches)\n", NOT_ENGLISH),
    ],
)
def test_other_games_and_languages_are_skipped_alone_or_among_our_hands(tmp_path, text, reason):
    for whole in (text, STARS + text):
        reading = read_text(tmp_path, whole)
        assert (reading.files[0].skipped, reading.problems) == ({reason: 1}, [])


def test_a_hand_with_another_hands_id_but_other_players_counts(tmp_path):
    others = edited(STARS, "Ann", "Eve", "Bob", "Fay", "Cy", "Gus")
    reading = read_text(tmp_path, STARS + others + others + STARS)
    assert (reading.totals["hands_read"], reading.totals["hands_duplicate"], reading.problems) == (2, 2, [])


def test_skipped_hands_are_named_in_the_terminal(tmp_path, cli):
    (tmp_path / "log.txt").write_text("\n".join([STARS, *SKIPPED.values()]), encoding="utf-8")
    ran = cli("stats", tmp_path)
    assert "Read 1 hand" in ran.err
    assert all(f"{reason}: 1" in " ".join(ran.err.split()) for reason in SKIPPED)


@pytest.mark.parametrize("name", [*BROKEN, *ODD])
def test_problems_have_a_place_and_a_cause(read, name):
    _, line, words = (BROKEN | ODD)[name]
    (problem,) = read[name].problems
    assert (problem.line, problem.severity) == (line, "error" if name in BROKEN else "warning")
    assert words in problem.message
    assert (read[name].account.hands_read, read[name].account.hands_broken) == (name in ODD, name in BROKEN)


def test_a_header_in_the_middle_of_a_cut_line(tmp_path):
    reading = read_text(tmp_path, STARS[: STARS.index("Ks] [9h]")] + STARS.replace("#1001", "#1002"))
    assert reading.tables["holdem"]["deals"].select("site", "number").rows() == [("PokerStars", "1002")]
    assert [one.message[:19] for one in reading.problems] == ["the hand is cut off"]


def test_two_players_copies_of_a_hand_count_once_and_are_merged(tmp_path):
    (tmp_path / "bob.txt").write_text(edited(STARS, "Dealt to Ann [Ah Kd]", "Dealt to Bob [5c 6c]"))
    (tmp_path / "ann.txt").write_text(STARS * 2)
    reading = kibitz.read(tmp_path)
    assert (reading.ledger.totals()["hands_duplicate"], nets(reading.tables["holdem"])) == (2, NETS)
    assert reading.tables["holdem"]["seats"]["cards"].to_list() == [["AH", "KD"], ["5C", "6C"], ["KC", "QC"]]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_encodings(tmp_path, encoding):
    reading = read_text(tmp_path, UNITS["EUR"].replace("\n", " \r").replace("Ann", "Zoë").encode(encoding))
    assert (nets(reading.tables["holdem"])["Zoë"], reading.tables["holdem"]["deals"]["unit"][0]) == (38, "EUR")
