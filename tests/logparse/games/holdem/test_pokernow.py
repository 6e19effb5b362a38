"""PokerNow logs: stakes, forced bets, bounties, players' ids, old wordings and joined files."""

import random
import re
from datetime import UTC, datetime
from decimal import Decimal
from itertools import count

import pytest

import kibitz
from logparse.files import blocks
from logparse.games.holdem.accounts import latest_ids
from tests.logparse.games.holdem.hands import edited, nets, play_of, read_each, read_text

ANN, BOB, CY = "Ann @ a1", "Bob @ b2", "Cy @ c3"
START = int(datetime(2025, 3, 4, 20, tzinfo=UTC).timestamp())
BOARD = ["Flop:  [2♣, 7♦, K♠]", "Turn: 2♣, 7♦, K♠ [3♥]", "River: 2♣, 7♦, K♠, 3♥ [4♦]"]
_ids = count()


def hand(number, stacks, *entries, after=(), names=(ANN, BOB, CY)):
    """A hand's entries, in which `A`, `B` and `C` stand for the players. A deals."""
    seats = " | ".join(
        f'#{at + 1} "{name}" ({stack})' for at, (name, stack) in enumerate(zip(names, stacks, strict=True))
    )
    quoted = {letter: f'"{name}"' for letter, name in zip("ABC", names, strict=True)}
    start = f"-- starting hand #{number} (id: h{next(_ids)})  No Limit Texas Hold'em (dealer: A ) --"
    lines = [start, f"Player stacks: {seats}", *entries, f"-- ending hand #{number} --", *after]
    return [" ".join(quoted.get(word, word) for word in line.split(" ")).replace('" )', '")') for line in lines]


def walk(number, stacks, small=5, **more):
    """C wins B's small blind."""
    blinds = f"B posts a small blind of {small}", f"C posts a big blind of {2 * small}"
    ending = f"Uncalled bet of {small} returned to C", f"C collected {2 * small} from pot"
    return hand(number, stacks, *blinds, "A folds", "B folds", *ending, **more)


def bomb_pot(number, stacks, ante=0):
    """Each pays 30 and the ante, and B wins."""
    antes = [f"{who} posts an ante of {ante}" for who in "BCA" if ante]
    forced = "B posts a bet of 30 (bomb pot bet)", "C calls 30 (bomb pot bet)", "A calls 30 (bomb pot bet)"
    play = BOARD[0], "B bets 40", "C folds", "A folds", "Uncalled bet of 40 returned to B"
    return hand(number, stacks, *antes, *forced, *play, f"B collected {90 + 3 * ante} from pot")


def short_big_blind(number, stacks, small=5):
    """C is all-in for 3, and wins nothing, since B does."""
    blinds = f"B posts a small blind of {small}", "C posts a big blind of 3 and go all in"
    ending = f"Uncalled bet of {small - 3} returned to B", *BOARD, "B collected 6 from pot"
    return hand(number, stacks, *blinds, "A folds", *ending)


def log(*hands, start=START, offset=0, at="%Y-%m-%dT%H:%M:%S.000Z", order=str, newest_first=True):
    """A row a second. `offset` is added to each `order`."""
    entries = (entry.replace('"', '""') for one in hands for entry in one)
    rows = [
        f'"{entry}",{datetime.fromtimestamp(time, UTC):{at}},{order(time * 10**5 + offset)}\n'
        for time, entry in enumerate(entries, start)
    ]
    return "entry,at,order\n" + "".join(reversed(rows) if newest_first else rows)


def two_walks(**more):
    return walk(1, [100, 100, 100], **more), walk(2, [100, 95, 105], **more)


def rounded(order):
    return f"{order:.5E}"


def shuffled(text):
    header, *rows = text.splitlines(keepends=True)
    return header + "".join(random.Random(1).sample(rows, len(rows)))


def overlapping_downloads():
    first, second = two_walks()
    return log(first, second[:4]) + log(first, second)


def pages():
    header, *rows = log(*two_walks()).splitlines(keepends=True)
    return "".join([header, *rows[5:], header, *rows[:5]])


def seven_deuce():
    paid = "A paid 25 for the 7-2 bounty to C", "B paid 25 for the 7-2 bounty to C"
    return walk(1, [100] * 3, after=["C shows a 7♣, 2♥.", *paid, "C collected 50 from the 7-2 bounty"])


OLD = [
    f'-- starting hand #1 (dealer: "{ANN}") --',
    f'Players stacks: "{ANN}" (50) | "{BOB}" (100) | "{CY}" (100)',
    f'"{BOB}" posts a small blind of 5',
    f'"{CY}" posts a big blind of 10',
    f'"{ANN}" raises and all in with 50',
    f'"{BOB}" folds',
    f'"{CY}" calls with 50',
    *(street[0].lower() + street[1:] for street in BOARD),
    f'"{ANN}" wins 105 with Pair, K\'s (hand: K♦, J♠)',
    "-- ending hand #1 --",
]
OTHERS = "Di @ d4", "Ed @ e5", "Flo @ f6"
TWO_WALKS, TWO_TABLES = (
    {ANN: 0, BOB: -10, CY: 10},
    {ANN: 0, BOB: -10, CY: 10, "Di @ d4": 0, "Ed @ e5": -10, "Flo @ f6": 10},
)
SETTINGS = 'Game Config Changes\n* Bomb Pot: off » on, 2, 3\n\n"Bob @ b2" folds\n-- ending hand #9 --\n* Rabbit: on'

NETS = {
    "a bomb pot": (log(walk(1, [100] * 3), bomb_pot(2, [100, 95, 105])), {ANN: -30, BOB: 55, CY: -25}),
    "a bomb pot with antes": (log(bomb_pot(1, [100] * 3, 2), walk(2, [68, 164, 68])), {ANN: -32, BOB: 59, CY: -27}),
    "a bomb pot with a dead button": (
        edited(log(bomb_pot(1, [100] * 3)), f'(dealer: ""{ANN}"")', "(dead button)"),
        {ANN: -30, BOB: 60, CY: -30},
    ),
    "a bomb pot on top of the blinds, with a short stack": (
        log(
            hand(
                1,
                [12, 100, 100],
                *("B posts a small blind of 5", "C posts a big blind of 10"),
                *("A calls 12 (bomb pot bet) and go all in", "B posts a bet of 30 (bomb pot bet)"),
                *("C calls 30 (bomb pot bet)", BOARD[0], "B bets 10", "C folds", "Uncalled bet of 10 returned to B"),
                *(*BOARD[1:], "A shows a A♣, A♦.", "B shows a Q♣, J♦."),
                *("A collected 36 from pot", "B collected 36 from pot"),
            )
        ),
        {ANN: 24, BOB: 6, CY: -30},
    ),
    "a bounty": (log(seven_deuce(), walk(2, [75, 70, 155])), {ANN: -25, BOB: -35, CY: 60}),
    "a small blind that owes both blinds": (
        log(
            hand(
                1,
                [100] * 3,
                *("B posts a small blind of 5", "C posts a big blind of 10"),
                *("B posts a missing small blind of 5", "B posts a missed big blind of 10"),
                *("A raises to 40", "B folds", "C folds", "Uncalled bet of 30 returned to A"),
                "A collected 35 from pot",
            )
        ),
        {ANN: 25, BOB: -15, CY: -10},
    ),
    "the wording of 2020": (log(OLD, start=START - 100), {ANN: 55, BOB: -5, CY: -50}),
    "a log that lists no stacks": (log([OLD[0], *OLD[2:]], start=START - 200), {ANN: 55, BOB: -5, CY: -50}),
    "a field of several lines": (log(walk(1, [100] * 3), [SETTINGS], walk(2, [100, 95, 105])), TWO_WALKS),
    "two tables at once": (log(*two_walks()) + log(*two_walks(names=OTHERS), offset=7), TWO_TABLES),
    "two tables with the same orders and one header": (
        log(*two_walks()) + log(*two_walks(names=OTHERS)).partition("\n")[2],
        TWO_TABLES,
    ),
    "two tables with other separators": (
        log(*two_walks())
        + log(*two_walks(names=OTHERS)).replace('",', '";').replace("Z,", "Z;").replace(",at,", ";at;"),
        TWO_TABLES,
    ),
    "two tables with rounded orders": (
        log(*two_walks(), order=rounded) + log(*two_walks(names=OTHERS), order=rounded),
        TWO_TABLES,
    ),
    "capitals": (log(bomb_pot(1, [100] * 3)).upper(), {"ANN @ A1": -30, "BOB @ B2": 60, "CY @ C3": -30}),
    "small letters": (
        log(seven_deuce()).lower().replace(" @ ", " @ x"),
        {"ann @ xa1": -25, "bob @ xb2": -30, "cy @ xc3": 55},
    ),
    "tabs": (re.sub(r"(?<!@) (?!@)", "\t", log(*two_walks())), TWO_WALKS),
    "no order column": (re.sub(r",(order|\d+)\n", "\n", log(*two_walks())), TWO_WALKS),
    "overlapping downloads": (overlapping_downloads(), TWO_WALKS),
    "pages, the oldest first": (pages(), TWO_WALKS),
    "shuffled rows": (shuffled(log(*two_walks())), TWO_WALKS),
    "orders rounded to whole numbers": (log(*two_walks(), order=lambda order: round(order, -9)), TWO_WALKS),
    "rounded orders, the oldest first": (log(*two_walks(), order=rounded, newest_first=False), TWO_WALKS),
}


def announced(blind, old, new):
    return [f"The game's {blind} blind was changed from {old} to {new}."]


def raised_stakes():
    return announced("small", 5, 10) + announced("big", 10, 25)


BLINDS = {
    "from the hand before": (log(walk(1, [100] * 3, 4), bomb_pot(2, [100, 96, 104], 1)), [(4, 8)] * 2),
    "from the hand after": (log(bomb_pot(1, [100] * 3), walk(2, [70, 160, 70], 4)), [(4, 8)] * 2),
    "as announced": (log(walk(1, [100] * 3), raised_stakes(), bomb_pot(2, [100, 95, 105])), [(5, 10), (10, 25)]),
    "from before a change": (
        log(bomb_pot(1, [100] * 3), raised_stakes(), bomb_pot(2, [70, 160, 70])),
        [(5, 10), (10, 25)],
    ),
    "raised unannounced": (log(walk(1, [100] * 3), short_big_blind(2, [100, 95, 3], 20)), [(5, 10), (20, 40)]),
    "not twice the small": (log(raised_stakes(), short_big_blind(1, [100, 100, 3], 10)), [(10, 25)]),
    "from a call": (
        log(
            hand(
                1,
                [100, 100, 3],
                *("B posts a small blind of 10", "C posts a big blind of 3 and go all in", "A calls 25", "B folds"),
                *("Uncalled bet of 15 returned to A", *BOARD, "A collected 23 from pot"),
            )
        ),
        [(10, 25)],
    ),
    "not from another table": (
        log(bomb_pot(1, [100] * 3), walk(2, [70, 160, 70], 4), start=START + 100) + log(walk(1, [100] * 3, 20)),
        [(20, 40), (4, 8), (4, 8)],
    ),
}

# What lies between a hand that leaves Bob 95 and one that he starts with 200, and whether it explains that.
BETWEEN = {
    "The admin updated the player B stack from 95 to 200.": True,
    "The player B joined the game with a stack of 200.": True,
    "The player B rebought. New stack 200.": True,
    "The player A joined the game with a stack of 100.": False,
    "The player B stand up with the stack of 95.": False,
    "The player B won 105 in the high hand promotion.": False,
    "Dead Small Blind": False,
}
STACKS = {entry: log(walk(1, [100] * 3, after=[entry]), walk(2, [100, 200, 105])) for entry in BETWEEN}

TIMES = {
    "as written": log(walk(1, [100] * 3)),
    "ambiguous, but in the order too": log(walk(1, [100] * 3), at="%m/%d/%Y %H:%M"),
    "in the order alone": log(walk(1, [100] * 3), at="!").replace(",at,", ",").replace(",!,", ","),
    "in words": log(walk(1, [100] * 3), at="%d %B %Y %H:%M:%S", order=rounded),
}
OTHER = {
    "no time": log(walk(1, [100] * 3), at="some day", order=rounded),
    "a lost quote": edited(log(*two_walks()), '"-- ending hand #2 --"', '"-- ending hand #2 --'),
    "two players' own cards": "".join(
        log(walk(1, [100] * 3, names=names, after=[f"Your hand is {cards}", f"{who} shows a {cards}."]))
        for names, who, cards in [((ANN, BOB, CY), "A", "A♣, K♦"), (OTHERS, "C", "9♣, 9♦")]
    ),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    texts = {name: one[0] for name, one in (NETS | BLINDS).items()} | STACKS | TIMES | OTHER
    return read_each(tmp_path_factory.mktemp("pokernow"), texts)


@pytest.mark.parametrize("name", NETS)
def test_nets(read, name):
    assert (read[name].problems, read[name].account.stray_lines, read[name].nets) == ([], 0, NETS[name][1])


@pytest.mark.parametrize("name", BLINDS)
def test_the_blinds_are_the_tables(read, name):
    deals = read[name].tables["deals"].sort("time")
    assert deals.select("small_blind", "big_blind").rows() == BLINDS[name][1]


@pytest.mark.parametrize("name", [name for name in NETS if "bomb" in name])
def test_a_bomb_pot_has_no_move_before_the_flop(read, name):
    tables = read[name].tables
    bombs = tables["posts"].filter(kind="ante")
    assert set(tables["actions"].join(bombs, on="hand_id", how="semi")["street"]) == {"flop"}


def test_a_bounty_is_apart_from_the_pot(read):
    first = read["a bounty"].tables["results"].head(3)
    assert first.select("won", "bounty", "net").rows() == [(0, -25, -25), (0, -25, -30), (10, 50, 55)]


def test_an_old_winners_cards_are_shown(read):
    assert read["the wording of 2020"].tables["shows"]["cards"].to_list() == [["KD", "JS"]]


@pytest.mark.parametrize("entry", BETWEEN)
def test_a_stack_that_changes_with_no_buy_in_is_a_warning(read, entry):
    found = [(one.severity, one.message.partition(";")[0]) for one in read[entry].problems]
    warning = "warning", "Bob @ b2 ends this hand with 95, but starts the next with 200 and no buy-in"
    assert (found, read[entry].nets) == ([] if BETWEEN[entry] else [warning], TWO_WALKS)


@pytest.mark.parametrize("name", TIMES)
def test_times(read, name):
    assert (read[name].problems, read[name].deal["time"]) == ([], START)


def test_a_time_that_cannot_be_read_is_a_warning(read):
    assert ["'some day'" in one.message for one in read["no time"].problems] == [True]


def test_a_lost_quote_costs_one_hand(read):
    assert (read["a lost quote"].account.hands_read, read["a lost quote"].account.hands_broken) == (1, 1)


def test_each_joined_table_has_its_own_owner(read):
    seats = read["two players' own cards"].tables["seats"]
    assert sorted(seats.filter("seen_dealt")["player"]) == [ANN, "Flo @ f6"]


def id_change(name, old):
    return f'The player "{name}" changed the ID from {old} to {name.split()[-1]} because authenticated login.'


@pytest.mark.slow
def test_one_id_is_one_player_across_files_and_in_a_store(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 500)  # so that no two files are read together
    (logs := tmp_path / "logs").mkdir()
    nights = [
        log(*two_walks(names=(ANN, "Bob @ guest", CY))),
        log(walk(1, [100] * 3, names=(ANN, "tilt @ guest", CY)), [id_change("tilt @ b1", "guest")], start=START + 100),
        log([id_change("Robert @ b2", "b1")], walk(1, [100] * 3, names=(ANN, "Robert @ b2", CY)), start=START + 200),
    ]
    for number, night in enumerate(nights):
        (logs / f"{9 - number}.csv").write_text(night, encoding="utf-8")
        cli("parse", logs, "-o", tmp_path / "store")
    for path in (logs, tmp_path / "store"):
        reading = kibitz.read(path)
        assert (reading.problems, nets(reading.tables["holdem"])) == ([], {ANN: 0, BOB: -20, CY: 20})
    for old in (BOB, "tilt @ guest"):
        assert nets(kibitz.read(logs, aliases={old: "Rob"}).tables["holdem"]) == {ANN: 0, "Rob": -20, CY: 20}


def test_an_id_may_change_within_a_hand(tmp_path):
    before, after = walk(1, [100] * 3, names=(ANN, BOB, "Cy @ guest")), walk(1, [100] * 3)
    text = log(before[:5], [id_change(CY, "guest")], after[5:], walk(2, [100, 95, 105]))
    reading = read_text(tmp_path, text)
    assert (reading.problems, nets(reading.tables["holdem"])) == ([], TWO_WALKS)


def test_ids_that_change_back_and_forth():
    assert latest_ids([("a", "b"), ("b", "a"), ("c", "a"), ("a", "d")]) == dict.fromkeys("abc", "d")


def real_table():
    owing = "B posts a small blind of 5", "C posts a big blind of 10", "B posts a missed big blind of 10"
    ending = "A raises to 40", "B folds", "C folds", "Uncalled bet of 30 returned to A", "A collected 30 from pot"
    return log(seven_deuce(), bomb_pot(2, [75, 70, 155]), hand(3, [45, 130, 125], *owing, *ending))


@pytest.mark.parametrize("name", ["kibitz", "pokernow"])
def test_conversion_keeps_bounties_and_stakes(tmp_path, name):
    reading = read_text(tmp_path, real_table())
    again = kibitz.read(*kibitz.convert(reading, tmp_path / "out", to=name))
    assert (reading.problems, again.problems, play_of(again)) == ([], [], play_of(reading))
    assert again.tables["holdem"]["results"]["bounty"].max() == Decimal(50)


@pytest.mark.parametrize("name", ["pokerstars", "phh"])
def test_a_format_without_bounties_leaves_the_hand_out_and_says_so(tmp_path, cli, name):
    (tmp_path / "log.csv").write_text(log(seven_deuce(), walk(2, [75, 70, 155])), encoding="utf-8")
    ran = cli("convert", tmp_path / "log.csv", "--to", name, "-o", tmp_path / "out")
    assert "cannot hold a bounty" in ran.err
    assert nets(kibitz.read(tmp_path / "out").tables["holdem"]) == {ANN: 0, BOB: -5, CY: 5}
